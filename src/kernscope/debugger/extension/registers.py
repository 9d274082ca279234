"""The 950's registers and masks, which abi/reg/registers.h lays out among a function's locals."""

from __future__ import annotations

import itertools
import re
import struct

import gdb

from . import machine

MASK = "kernscope::reg::Mask"
REGISTER = re.compile(r"(AscendC::Reg::RegTensor|kernscope::reg::Vector)<.*>$")
_LANE_BYTES = (4, 2, 1)


class Register(machine.Memory):
    """A copy of one, or of a pair that holds each element's low half and its high half."""

    def __init__(self, value: gdb.Value, element_bytes: int) -> None:
        is_tensor = (value.type.strip_typedefs().tag or "").startswith("AscendC::")
        parts = [value["reg"][index] for index in range(value["reg"].type.range()[1] + 1)] if is_tensor else [value]
        step = element_bytes // len(parts)
        contents = [_contents(part) for part in parts]
        cells = [cell for at in range(0, len(contents[0]), step) for part in contents for cell in part[at : at + step]]
        self._data = bytes(byte for byte, _ in cells)
        self._undefined = [undefined for _, undefined in cells]
        self.space, self.size, self.base, self.core = "a register", len(cells), 0, ""
        self._name = "two registers" if len(parts) > 1 else self.space

    def span(self, begin: int, end: int) -> str:
        return self._name if (begin, end) == (0, self.size) else f"bytes {begin}..{end} of {self._name}"

    def read(self, offset: int, size: int) -> bytes:
        return self._data[offset : offset + size]

    def undefined(self, offset: int, size: int) -> list[int]:
        return self._undefined[offset : offset + size]


def mask_text(mask: gdb.Value) -> str:
    """A mask does not know its element size, so it is read for the widest that explains its bits."""
    content = machine.enum_name(mask["content"])
    if content not in ("Defined", "PartlyDefined"):
        return "mask that nothing has written"
    bits = 8 * mask["on"].type.sizeof
    undefined = int.from_bytes(_bytes_of(mask["undefined"]), "little") if content == "PartlyDefined" else 0
    on = int.from_bytes(_bytes_of(mask["on"]), "little") & ~undefined
    step = next(size for size in _LANE_BYTES if all(bit % size == 0 for bit in range(bits) if on >> bit & 1))

    def lanes(chosen: int) -> str:
        return _ranges([lane for lane in range(bits // step) if chosen >> lane * step & 1])

    doubt = f"; undefined: {lanes(undefined)}" if undefined else ""
    return f"mask of {bits // step} {8 * step}-bit lanes; on: {lanes(on)}{doubt}"


def _ranges(numbers: list[int]) -> str:
    runs = [[number for _, number in run] for _, run in itertools.groupby(enumerate(numbers), lambda at: at[1] - at[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs) or "none"


def _contents(register: gdb.Value) -> list[tuple[int, int]]:
    """Each byte, and a number that is 0 if it is defined."""
    data, content = _bytes_of(register["bytes"]), machine.enum_name(register["content"])
    if content == "PartlyDefined":
        return list(zip(data, struct.unpack(f"<{len(data)}H", _bytes_of(register["origins"]))))
    return [(byte, content != "Defined") for byte in data]


def _bytes_of(value: gdb.Value) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(machine.address_of(value), value.type.sizeof))
