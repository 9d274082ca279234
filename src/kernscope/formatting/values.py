"""Bytes of device memory as numbers, text and .npy files."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence

UNDEFINED = "?"
_CODES = {
    **{"float16": "e", "bfloat16": "H", "float32": "f", "float64": "d", "bool": "?"},
    **{"int8": "b", "int16": "h", "int32": "i", "int64": "q"},
    **{"uint8": "B", "uint16": "H", "uint32": "I", "uint64": "Q"},
}
DTYPES = tuple(_CODES)
_ALIASES = {"half": "float16", "float": "float32", "double": "float64", "int": "int32"}
_DIGITS = {"float16": 5, "bfloat16": 4, "float32": 9, "float64": 17}


def dtype_named(name: str) -> str:
    """Takes NumPy's, C's and msDebug's spellings: `float16`, `half`, `int32_t[]`."""
    plain = name.replace("[]", "").replace("_t", "")
    if (dtype := _ALIASES.get(plain, plain)) not in _CODES:
        raise ValueError(f"`{name}` is not an element type; use one of {', '.join(DTYPES)}")
    return dtype


def size_of(dtype: str) -> int:
    return struct.calcsize(_CODES[dtype])


def decoded(data: bytes, dtype: str) -> list[float]:
    if dtype == "bfloat16":
        return [struct.unpack("<f", b"\0\0" + data[at : at + 2])[0] for at in range(0, len(data) - 1, 2)]
    return list(struct.unpack_from(f"<{len(data) // size_of(dtype)}{_CODES[dtype]}", data))


def shown(value: float | None, dtype: str) -> str:
    """With the fewest digits that tell it from its neighbours in its type."""
    if value is None:
        return UNDEFINED
    if dtype not in _DIGITS:
        return str(int(value))
    most = _DIGITS[dtype]
    texts = (f"{value:.{digits}g}" for digits in range(1, most + 1))
    exact = next((text for text in texts if _rounded(float(text), dtype) == value), f"{value:.{most}g}")
    return f"{float(exact):.17g}" if "e+0" in exact else exact


def memory_lines(address: int, values: Sequence[float | None], dtype: str, per_line: int) -> Iterator[str]:
    for first in range(0, len(values), per_line):
        row = " ".join(shown(value, dtype) for value in values[first : first + per_line])
        yield f"{address + first * size_of(dtype):#010x}: {{{row}}}"


def npy_bytes(data: bytes, dtype: str, shape: tuple[int, ...]) -> bytes:
    """The format has no bfloat16, so that is widened to float32, which loses nothing."""
    if dtype == "bfloat16":
        data, dtype = b"".join(b"\0\0" + data[at : at + 2] for at in range(0, len(data), 2)), "float32"
    header = f"{{'descr': '<{dtype[0]}{size_of(dtype)}', 'fortran_order': False, 'shape': {shape}}}"
    header += " " * (-(len(header) + 11) % 64) + "\n"
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode() + data


def _rounded(value: float, dtype: str) -> float | None:
    try:
        if dtype != "bfloat16":
            return decoded(struct.pack(f"<{_CODES[dtype]}", value), dtype)[0]
        bits = struct.unpack("<I", struct.pack("<f", value))[0]
    except OverflowError:
        return None
    return decoded(struct.pack("<H", (bits + 0x7FFF + (bits >> 16 & 1)) >> 16 & 0xFFFF), dtype)[0]
