"""NumPy's dtypes for the device's element types, and conversions between them and ordinary numbers.

A type that NumPy lacks is a structured dtype whose one field has the type's name, so that an array still says what it
holds.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernscope.formatting.small_floats import SMALL_FLOATS, values_by_code

_TAGGED = {"hifloat8": "u1", "float4_e1m2": "u1", "complex32": "(2,)f2"}


@cache
def numpy_dtype(name: str) -> np.dtype[Any]:
    if name in _TAGGED:
        return np.dtype([(name, _TAGGED[name])])
    if name not in np.sctypeDict:
        import ml_dtypes  # noqa: F401  # slow to load; it adds its names to NumPy

    return np.dtype(name)


def name_of(dtype: np.dtype[Any]) -> str:
    (field, *others) = dtype.names or ("",)
    is_tag = not others and (field in SMALL_FLOATS or field in _TAGGED)
    return field if is_tag and dtype.itemsize == np.dtype(_TAGGED.get(field, "u1")).itemsize else dtype.name


def storable(array: NDArray[Any]) -> NDArray[Any]:
    """For a .npy file, which has no names for ml_dtypes' small floats."""
    name = name_of(array.dtype)
    return array.view([(name, "u1")]) if name in SMALL_FLOATS else array


def numbers_in(array: NDArray[Any]) -> NDArray[Any]:
    """The same values in a type that NumPy computes with."""
    name = name_of(array.dtype)
    if name in SMALL_FLOATS:
        return np.asarray(np.take(np.array(values_by_code(name), np.float32), array.view(np.uint8), mode="wrap"))
    if name == "complex32":
        parts = array.view(numpy_dtype(name))[name].astype(np.float32, order="C")
        return parts.view(np.complex64)[..., 0]
    return array


def converted(values: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    """`astype`, for tagged types too."""
    name = name_of(dtype)
    if name_of(values.dtype) == name and values.dtype.isnative:
        return values.copy().view(dtype)
    numbers = numbers_in(values)
    if not dtype.names:
        return numbers.astype(dtype)
    result = np.empty(numbers.shape, dtype)
    if name == "complex32":
        result[name] = np.stack([numbers.real, numbers.imag], axis=-1)
    else:
        result[name] = _nearest_codes(numbers.astype(np.float64), name)
    return result


def _nearest_codes(numbers: NDArray[np.float64], name: str) -> NDArray[Any]:
    """As the chip's casts round: ties go away from zero in hifloat8, and else to the even code. Both saturate."""
    table = np.array(values_by_code(name))
    sign = len(table) // 2
    codes = np.argsort(table[:sign])[: np.count_nonzero(np.isfinite(table[:sign]))]
    middles = (table[codes][1:] + table[codes][:-1]) / 2
    inner, outer = (codes[np.searchsorted(middles, abs(numbers), side)] for side in ("left", "right"))
    if name != "hifloat8":
        return np.where(np.isnan(numbers), 0, np.where(inner % 2, outer, inner) + sign * np.signbit(numbers))
    outer = np.where(np.isinf(numbers), np.argmax(table[:sign]), outer)
    return np.where(np.isnan(numbers), sign, outer + sign * ((numbers < 0) & (outer > 0)))
