"""Element types under their three names, and Python numbers as their bytes."""

import math
import numbers
from dataclasses import dataclass
from typing import Any

import numpy as np

from kernscope.chips.hardware import rows_of
from kernscope.errors import UsageError
from kernscope.formatting.small_floats import SMALL_FLOATS, values_by_code
from kernscope.hosting.headers import framework_numbers
from kernscope.launching.dtypes import converted, name_of, numbers_in, numpy_dtype


@dataclass(frozen=True)
class ElementType:
    cpp: str
    numpy: str
    macro: str
    """The framework's name for it, which kernel_type.h gives a number."""
    stand_ins: tuple[str, ...] = ()
    """Other dtypes that commonly carry its bits."""

    @property
    def number(self) -> int:
        return framework_numbers()[self.macro]

    def accepts(self, dtype: str) -> bool:
        return dtype == self.numpy or dtype in self.stand_ins


_STAND_INS = {
    "bool": ("int8", "uint8"),
    "int4": ("int8", "uint8", "int32"),
    "int8": ("bool",),
    "uint8": ("bool",),
    "bfloat16": ("uint16", "void16"),
    **{name: ("uint8", "int8", *["void8"] * ("float8" in name)) for name in SMALL_FLOATS},
    "complex32": ("uint32", "void32"),
}
ELEMENT_TYPES = tuple(
    ElementType(cpp, numpy, macro, _STAND_INS.get(numpy, ())) for _, cpp, numpy, macro, *_ in rows_of("element_types")
)
_ALIASES = {"float16_t": "half", "float32_t": "float", "int": "int32_t", "unsigned": "uint32_t"}
_BY_CPP_NAME = {element.cpp: element for element in ELEMENT_TYPES}


def element_named(cpp: str) -> ElementType | None:
    name = cpp.strip().rpartition("::")[2]
    return _BY_CPP_NAME.get(_ALIASES.get(name, name))


def float_type_of(dtype: str) -> str:
    """The C++ name of a NumPy float type; empty for any other type."""
    return next((element.cpp for element in ELEMENT_TYPES if element.numpy == dtype and "float" in dtype), "")


def element_numbered(number: int) -> ElementType | None:
    return next((element for element in ELEMENT_TYPES if element.number == number), None)


def is_number(value: object) -> bool:
    if isinstance(value, np.generic):
        return value.dtype.kind in "biufV" and not isinstance(value, np.void)
    return isinstance(value, numbers.Real)


def number_bytes(value: Any, dtype: str, what: str) -> bytes:
    """A value that the type cannot hold is refused, where C++ would wrap or truncate it."""
    if isinstance(value, np.ndarray | np.void) and value.shape == ():
        value = numbers_in(np.asarray(value))
    if getattr(value, "shape", None) == () and hasattr(value, "item"):
        value = value.item()
    if not is_number(value) and not (isinstance(value, complex) and "complex" in dtype):
        raise UsageError(f"{what} takes a number, not {described(value)}")
    if dtype in SMALL_FLOATS and not _is_in_range(value, values_by_code(dtype)):
        raise UsageError(f"{what} is {dtype}, which cannot hold {value}")
    kind = numpy_dtype(dtype)
    if kind.kind in "biu":
        low, high = (0, 1) if kind.kind == "b" else (np.iinfo(kind).min, np.iinfo(kind).max)
        if not low <= value <= high or value != int(value):
            raise UsageError(f"{what} is {dtype}, which cannot hold {value}")
        value = int(value)
    try:
        with np.errstate(over="raise"):
            if kind.kind not in "biu":
                return converted(np.array(value if isinstance(value, complex) else float(value)), kind).tobytes()
            return np.array(value, kind).tobytes()
    except (FloatingPointError, OverflowError):
        raise UsageError(f"{what} is {dtype}, which cannot hold {value}") from None


def _is_in_range(value: float, held: tuple[float, ...]) -> bool:
    finite = list(filter(math.isfinite, held))
    return min(finite) <= value <= max(finite) or str(value) in map(str, held)


def described(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f"an array of {name_of(value.dtype)}"
    return f"`{value}`" if value is None or is_number(value) else f"a value of type `{type(value).__name__}`"
