"""Bytes of device memory as numbers, text and .npy files."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from typing import Union

from kernscope.formatting.small_floats import values_by_code

UNDEFINED = "?"
_CODES = {
    **{"float16": "e", "bfloat16": "H", "float32": "f", "float64": "d", "bool": "?"},
    **{"int8": "b", "int16": "h", "int32": "i", "int64": "q"},
    **{"uint8": "B", "uint16": "H", "uint32": "I", "uint64": "Q"},
}
_BYTE_FLOATS = ("float8_e4m3fn", "float8_e5m2", "float8_e8m0fnu", "hifloat8")
# An element of these is two numbers: the halves of a byte, low one first, or a real and an imaginary part.
_NIBBLE_PAIRS = {"float4_e2m1fn_x2": "float4_e2m1fn", "float4_e1m2_x2": "float4_e1m2"}
_COMPLEX = {"complex32": "float16", "complex64": "float32"}
DTYPES = (*_CODES, *_BYTE_FLOATS, *_NIBBLE_PAIRS, *_COMPLEX)
_ALIASES = {
    **{"half": "float16", "float": "float32", "double": "float64", "int": "int32"},
    **{"fp8_e4m3fn": "float8_e4m3fn", "fp8_e5m2": "float8_e5m2", "fp8_e8m0": "float8_e8m0fnu"},
    **{"fp4x2_e2m1": "float4_e2m1fn_x2", "fp4x2_e1m2": "float4_e1m2_x2"},
    **{one: pair for pair, one in _NIBBLE_PAIRS.items()},
}
_DIGITS = {"float16": 5, "bfloat16": 4, "float32": 9, "float64": 17}

Element = Union[float, tuple[float, float]]


def dtype_named(name: str) -> str:
    """Takes NumPy's, C's and msDebug's spellings: `float16`, `half`, `int32_t[]`."""
    plain = name.replace("[]", "").replace("_t", "")
    if (dtype := _ALIASES.get(plain, plain)) not in DTYPES:
        raise ValueError(f"`{name}` is not an element type; use one of {', '.join(DTYPES)}")
    return dtype


def size_of(dtype: str) -> int:
    return 2 * size_of(_COMPLEX[dtype]) if dtype in _COMPLEX else struct.calcsize(_CODES.get(dtype, "B"))


def decoded(data: bytes, dtype: str) -> Sequence[Element]:
    numbers = _numbers(data, dtype)
    return list(zip(numbers[::2], numbers[1::2])) if dtype in _COMPLEX or dtype in _NIBBLE_PAIRS else numbers


def _numbers(data: bytes, dtype: str) -> list[float]:
    if dtype in _COMPLEX:
        return _numbers(data, _COMPLEX[dtype])
    if dtype in _NIBBLE_PAIRS:
        values = values_by_code(_NIBBLE_PAIRS[dtype])
        return [values[code] for byte in data for code in (byte & 0xF, byte >> 4)]
    if dtype in _BYTE_FLOATS:
        values = values_by_code(dtype)
        return [values[code] for code in data]
    if dtype == "bfloat16":
        return [struct.unpack("<f", b"\0\0" + data[at : at + 2])[0] for at in range(0, len(data) - 1, 2)]
    return list(struct.unpack_from(f"<{len(data) // size_of(dtype)}{_CODES[dtype]}", data))


def shown(value: Element | None, dtype: str) -> str:
    """With the fewest digits that tell it from its neighbours in its type."""
    if value is None:
        return UNDEFINED
    if isinstance(value, tuple):
        first, second = (shown(part, _COMPLEX.get(dtype, dtype)) for part in value)
        return f"{first}{second if second[0] == '-' else '+' + second}j" if dtype in _COMPLEX else f"{first}|{second}"
    if dtype not in _DIGITS:
        return str(int(value)) if dtype in _CODES else f"{value:g}"
    most = _DIGITS[dtype]
    texts = (f"{value:.{digits}g}" for digits in range(1, most + 1))
    exact = next((text for text in texts if _rounded(float(text), dtype) == value), f"{value:.{most}g}")
    return f"{float(exact):.17g}" if "e+0" in exact else exact


def memory_lines(address: int, values: Sequence[Element | None], dtype: str, per_line: int) -> Iterator[str]:
    for first in range(0, len(values), per_line):
        row = " ".join(shown(value, dtype) for value in values[first : first + per_line])
        yield f"{address + first * size_of(dtype):#010x}: {{{row}}}"


def npy_bytes(data: bytes, dtype: str, shape: tuple[int, ...]) -> bytes:
    """A type that the format lacks is widened to float32 or complex64, which loses nothing."""
    if dtype == "bfloat16":
        data, dtype = b"".join(b"\0\0" + data[at : at + 2] for at in range(0, len(data), 2)), "float32"
    elif dtype not in _CODES:
        numbers = _numbers(data, dtype)
        shape = (*shape[:-1], 2 * shape[-1]) if dtype in _NIBBLE_PAIRS else shape
        data, dtype = struct.pack(f"<{len(numbers)}f", *numbers), "complex64" if dtype in _COMPLEX else "float32"
    header = f"{{'descr': '<{dtype[0]}{size_of(dtype)}', 'fortran_order': False, 'shape': {shape}}}"
    header += " " * (-(len(header) + 11) % 64) + "\n"
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode() + data


def _rounded(value: float, dtype: str) -> float | None:
    try:
        if dtype != "bfloat16":
            return _numbers(struct.pack(f"<{_CODES[dtype]}", value), dtype)[0]
        bits = struct.unpack("<I", struct.pack("<f", value))[0]
    except OverflowError:
        return None
    return _numbers(struct.pack("<H", (bits + 0x7FFF + (bits >> 16 & 1)) >> 16 & 0xFFFF), dtype)[0]
