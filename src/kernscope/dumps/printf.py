"""A kernel's printf: the argument block that the device writes, and what the host makes of it."""

import math
import re
from collections.abc import Sequence
from ctypes import c_float
from struct import Struct

from kernscope.dumps.layouts import padded

Argument = int | float | str | bytes

_SLOT = Struct("<Q")
_SIGNED = Struct("<q")
_FLOAT = Struct("<f4x")
_CONVERSION = re.compile(r"%(?:l{0,2}([diuxX])|([fFps])|(.?))", re.DOTALL)
_C_CONVERSION = re.compile(r"%[-+ #0-9.*]*[hlLzjt]*[a-zA-Z%]?")


def pack_arguments(format: str, arguments: Sequence[Argument]) -> bytes:
    """Eight-byte slots, then the strings. A string's slot holds the distance from itself to its text."""
    slots, strings = b"", b""
    for argument in (format, *arguments):
        if isinstance(argument, str | bytes):
            slots += _SLOT.pack(_SLOT.size * (1 + len(arguments)) - len(slots) + len(strings))
            strings += (argument.encode(errors="surrogateescape") if isinstance(argument, str) else argument) + b"\0"
        elif isinstance(argument, float):
            slots += _FLOAT.pack(c_float(argument).value)
        else:
            slots += _SLOT.pack(argument % 2**64)
    return padded(slots + strings, _SLOT.size)


def render(block: bytes, fifo: bool) -> str:
    """The text that the host prints for an argument block. Raises ValueError if there is no format in it."""
    format = _string_at(block, 0)
    if format is None:
        raise ValueError("its format lies outside it")
    slots = iter(range(_SLOT.size, _SLOT.unpack_from(block)[0] - _SLOT.size + 1, _SLOT.size))
    pieces, done = [], 0
    for match in _CONVERSION.finditer(format):
        pieces.append(format[done : match.start()])
        done = match.end()
        if letter := match[1] or match[2]:
            slot = next(slots, None)
            pieces.append(match[0] if slot is None else _convert(letter, block, slot))
        elif fifo and match[3] == "%":
            pieces.append("%")
        else:
            pieces.append(match[0])
            if fifo:
                return "".join(pieces)
    return "".join(pieces) + format[done:]


def unsupported_conversion(format: str, fifo: bool) -> str | None:
    """The first conversion that a board does not know, as C would read it: `%.2f`."""
    for match in _CONVERSION.finditer(format):
        if match[3] is not None and not (fifo and match[3] == "%"):
            return (_C_CONVERSION.match(format, match.start()) or match)[0]
    return None


def mismatched_argument(format: str, arguments: Sequence[Argument]) -> str | None:
    """What is wrong with the first conversion whose argument is missing or of another sort."""
    conversions = (match[0] for match in _CONVERSION.finditer(format) if match[3] is None)
    for index, conversion in enumerate(conversions):
        if index == len(arguments):
            return f"`{conversion}` has no argument"
        given = {float: "a float", int: "an integer"}.get(type(arguments[index]), "a string")
        wanted = {"f": "a float", "F": "a float", "s": "a string"}.get(conversion[-1], "an integer")
        if given != wanted and (conversion, given) != ("%p", "a string"):
            return f"`{conversion}` is given {given}"
    return None


def six_decimals(value: float) -> str:
    return "-nan" if math.isnan(value) and math.copysign(1, value) < 0 else f"{value:f}"


def _convert(letter: str, block: bytes, slot: int) -> str:
    """The conversion alone decides how a slot is read, so a mismatched argument prints its bits."""
    if letter in "di":
        return str(_SIGNED.unpack_from(block, slot)[0])
    if letter in "fF":
        return six_decimals(_FLOAT.unpack_from(block, slot)[0])
    if letter == "s":
        text = _string_at(block, slot)
        return "%s" if text is None else text
    return format(_SLOT.unpack_from(block, slot)[0], {"u": "d", "p": "#x"}.get(letter, letter))


def _string_at(block: bytes, slot: int) -> str | None:
    if slot + _SLOT.size > len(block):
        return None
    start = slot + _SLOT.unpack_from(block, slot)[0]
    end = block.find(b"\0", start) if slot < start < len(block) else -1
    return None if end < 0 else block[start:end].decode(errors="replace")
