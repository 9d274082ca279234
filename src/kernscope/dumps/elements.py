"""The element types of a dump: their codes, their names in text, and how closely two runs should agree."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class ElementType:
    code: int
    printed: str
    legacy: str
    """The name that CANN 8.0 prints."""
    held_as: type
    rtol: float = 0.0
    atol: float = 0.0

    @property
    def name(self) -> str:
        """NumPy's name, where it has one."""
        return self.printed if self.code == _HIFLOAT8 else np.dtype(self.held_as).name

    @property
    def size(self) -> int:
        return 1 if self.code == _HIFLOAT8 else np.dtype(self.held_as).itemsize

    def decode(self, data: bytes | memoryview) -> Array:
        if self.code == _HIFLOAT8:
            return _hifloat8_values()[np.frombuffer(data, np.uint8)]
        return np.frombuffer(data, self.held_as)

    def encode(self, values: Array) -> bytes:
        if self.code == _HIFLOAT8:
            codes = {str(value): code for code, value in enumerate(_hifloat8_values().tolist())}
            return bytes(codes[str(value)] for value in values.tolist())
        return values.tobytes()


_HIFLOAT8 = 34

# Tolerances: two units in the last place for 16-bit floats, one for 8-bit floats, none for integers.
ELEMENT_TYPES = (
    ElementType(0, "float32", "DT_FLOAT", np.float32, 1e-4, 1e-6),
    ElementType(1, "float16", "DT_FLOAT16", np.float16, 2**-9, 2**-14),
    ElementType(2, "int8", "DT_INT8", np.int8),
    ElementType(3, "int32", "DT_INT32", np.int32),
    ElementType(4, "uint8", "DT_UINT8", np.uint8),
    ElementType(6, "int16", "DT_INT16", np.int16),
    ElementType(7, "uint16", "DT_UINT16", np.uint16),
    ElementType(8, "uint32", "DT_UINT32", np.uint32),
    ElementType(9, "int64", "DT_INT64", np.int64),
    ElementType(10, "uint64", "DT_UINT64", np.uint64),
    ElementType(11, "double", "DT_DOUBLE", np.float64, 1e-7, 1e-12),
    ElementType(12, "bool", "DT_BOOL", np.bool_),
    ElementType(27, "bfloat16", "DT_BF16", ml_dtypes.bfloat16, 2**-6, 2**-14),
    ElementType(_HIFLOAT8, "hifloat8", "DT_HIFLOAT8", np.float32, 2**-3),
    ElementType(35, "float8_e5m2", "DT_FLOAT8_E5M2", ml_dtypes.float8_e5m2, 2**-2),
    ElementType(36, "float8_e4m3fn", "DT_FLOAT8_E4M3FN", ml_dtypes.float8_e4m3fn, 2**-3),
    ElementType(37, "float8_e8m0", "DT_FLOAT8_E8M0", ml_dtypes.float8_e8m0fnu),
)
BY_CODE = {element.code: element for element in ELEMENT_TYPES}
_BY_NAME = {
    name.lower(): element for element in ELEMENT_TYPES for name in (element.name, element.printed, element.legacy)
}
_SYNONYMS = {"half": "float16", "fp16": "float16", "float": "float32", "fp32": "float32", "bf16": "bfloat16"}


def element_named(name: str) -> ElementType | None:
    name = name.lower().removesuffix("_t")
    return _BY_NAME.get(_SYNONYMS.get(name, name)) or _BY_NAME.get(name.removeprefix("dt_"))


def is_integer(values: Array) -> bool:
    return values.dtype.kind in "iub"


def widened(values: Array) -> Array:
    """The same numbers in a type that NumPy computes with quickly and that Python prints as numbers."""
    if values.dtype.kind == "b":
        return values.view(np.uint8)
    if is_integer(values) or values.dtype.itemsize >= 4:
        return values
    with np.errstate(invalid="ignore"):  # signalling NaNs
        return values.astype(np.float32)


@cache
def _hifloat8_values() -> Array:
    """HiFloat8 is tapered: after the sign, a prefix code says how many bits the exponent takes from the fraction."""
    values = []
    for code in range(128):
        bits = f"{code:07b}"
        if bits.startswith("0000"):
            values.append(2.0 ** (code - 23) if code else 0.0)
            continue
        prefix, width = next(
            pair for pair in (("11", 4), ("10", 3), ("01", 2), ("001", 1), ("0001", 0)) if bits.startswith(pair[0])
        )
        exponent, fraction = bits[len(prefix) :][:width], bits[len(prefix) + width :]
        power = int("1" + exponent[1:], 2) * (-1 if exponent[0] == "1" else 1) if width else 0
        values.append(2.0**power * (1 + int(fraction, 2) / 2 ** len(fraction)))
    values[values.index(max(values))] = np.inf
    return np.array([*values, np.nan, *(-value for value in values[1:])], np.float32)
