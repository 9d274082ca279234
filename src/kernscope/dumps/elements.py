"""The element types of a dump: their codes, their names in text, and how closely two runs should agree."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernscope.formatting.small_floats import values_by_code

Array = NDArray[Any]


@dataclass(frozen=True)
class ElementType:
    code: int
    name: str
    """NumPy's name, where it has one."""
    legacy: str
    """The name that CANN 8.0 prints."""
    rtol: float = 0.0
    atol: float = 0.0
    printed_as: str = ""

    @property
    def printed(self) -> str:
        return self.printed_as or self.name

    @cached_property
    def held_as(self) -> np.dtype[Any]:
        if "float8" in self.name or self.name == "bfloat16":
            import ml_dtypes  # slow to load, and most dumps do without it

            return np.dtype(np.float32 if self.code == _HIFLOAT8 else getattr(ml_dtypes, self.name))
        return np.dtype(self.name)

    @cached_property
    def size(self) -> int:
        return 1 if self.code == _HIFLOAT8 else self.held_as.itemsize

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
    ElementType(0, "float32", "DT_FLOAT", 1e-4, 1e-6),
    ElementType(1, "float16", "DT_FLOAT16", 2**-9, 2**-14),
    ElementType(2, "int8", "DT_INT8"),
    ElementType(3, "int32", "DT_INT32"),
    ElementType(4, "uint8", "DT_UINT8"),
    ElementType(6, "int16", "DT_INT16"),
    ElementType(7, "uint16", "DT_UINT16"),
    ElementType(8, "uint32", "DT_UINT32"),
    ElementType(9, "int64", "DT_INT64"),
    ElementType(10, "uint64", "DT_UINT64"),
    ElementType(11, "float64", "DT_DOUBLE", 1e-7, 1e-12, printed_as="double"),
    ElementType(12, "bool", "DT_BOOL"),
    ElementType(27, "bfloat16", "DT_BF16", 2**-6, 2**-14),
    ElementType(_HIFLOAT8, "hifloat8", "DT_HIFLOAT8", 2**-3),
    ElementType(35, "float8_e5m2", "DT_FLOAT8_E5M2", 2**-2),
    ElementType(36, "float8_e4m3fn", "DT_FLOAT8_E4M3FN", 2**-3),
    ElementType(37, "float8_e8m0fnu", "DT_FLOAT8_E8M0", printed_as="float8_e8m0"),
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
    return np.array(values_by_code("hifloat8"), np.float32)
