"""An operator's outputs against a reference."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from kernscope.errors import UsageError
from kernscope.formatting.small_floats import SMALL_FLOATS
from kernscope.launching.arrays import Array
from kernscope.launching.dtypes import converted, name_of, numbers_in
from kernscope.report import Finding
from kernscope.sweeping.data import Arrays

# A few units in the last place; for float, what an operator's own approximations leave.
_TOLERANCES = {"float16": 4e-3, "bfloat16": 3e-2, "float32": 1e-4, "float64": 1e-4, "complex64": 1e-4}
_TOLERANCES |= dict.fromkeys(("complex32", *SMALL_FLOATS), _TOLERANCES["float16"])


def differences(outputs: Arrays, expected: Any, tolerance: float | None) -> Iterator[Finding]:
    """`expected` is one output, a tuple of them in order, or a dict. Those that it leaves out are not compared."""
    if not isinstance(expected, dict):
        expected = dict(zip(outputs, expected if isinstance(expected, tuple) else (expected,), strict=False))
    expected = {name: value for name, value in expected.items() if value is not None}
    if not expected or not expected.keys() <= outputs.keys():
        advice = f"return an array, a tuple, or a dict with keys among {', '.join(outputs)}"
        raise UsageError("the reference does not return the operator's outputs", help=advice)
    for name, right in expected.items():
        got = outputs[name]
        if isinstance(got, list) and len(got) != len(right):
            raise UsageError(f"the reference gives {len(right)} tensors for `{name}`, which has {len(got)}")
        for array, wanted in zip(got, right, strict=True) if isinstance(got, list) else [(got, right)]:
            if finding := _difference(name, array, np.asarray(wanted), tolerance):
                yield finding


def _difference(name: str, got: Array, wanted: Array, tolerance: float | None) -> Finding | None:
    if got.size != wanted.size:
        raise UsageError(f"the reference gives `{name}` the shape {wanted.shape}, and `--shape` gives {got.shape}")
    with np.errstate(all="ignore"):
        dtype, given = got.dtype, numbers_in(wanted.reshape(got.shape))
        got, wanted = numbers_in(got), numbers_in(converted(given, dtype))
        tolerance = _TOLERANCES.get(name_of(dtype), 0) if tolerance is None else tolerance
        if name_of(dtype) in SMALL_FLOATS:
            wrong = ~_is_a_rounding(got, given, dtype, tolerance)
        else:
            wrong = ~_is_close(got, wanted, tolerance) if tolerance else got != wanted
    if not (count := int(np.count_nonzero(wrong))):
        return None
    first = tuple(map(int, np.unravel_index(int(np.argmax(wrong)), got.shape)))
    message = f"{count} of {got.size} elements of `{name}` differ from the reference"
    note = f"the first is {name}{list(first)}: it is {got[first]}, and should be {wanted[first]}"
    advice = f"if rounding explains it, raise `--tolerance` from {tolerance:g}"
    if got.dtype.kind in "iu" and given[first] != wanted[first]:
        note += f", which is the reference's {given[first]} cast to {got.dtype}"
        advice = "round and saturate in the reference as the operator should, or avoid such values with `--inputs`"
    return Finding(
        "wrong-result",
        "error",
        message,
        facts={"output": name, "wrong": count, "first": list(first)},
        notes=[note],
        help=advice,
    )


def _is_a_rounding(got: Array, exact: Array, dtype: np.dtype[Any], tolerance: float) -> Array:
    """A small float's steps are so wide that the tolerance applies before the rounding."""
    ends = [
        numbers_in(converted(np.asarray(exact * (1 + side), np.float64), dtype)) for side in (-tolerance, tolerance)
    ]
    between = (np.fmin(*ends) <= got) & (got <= np.fmax(*ends))
    return np.asarray(between | (np.isnan(got) & np.isnan(ends).any(axis=0)))


def _is_close(got: Array, wanted: Array, tolerance: float) -> Array:
    """Relative to each value, and to the typical one: a sum that cancels keeps the error of its terms."""
    wide = np.complex128 if got.dtype.kind == "c" else np.float64
    got, wanted = got.astype(wide), wanted.astype(wide)
    finite = np.abs(wanted[np.isfinite(wanted)])
    typical = (
        max(float(np.median(finite[:: finite.size // 4096 + 1])), 1 if finite.size < 16 else 0) if finite.size else 0
    )
    return np.asarray(np.isclose(got, wanted, rtol=tolerance, atol=tolerance * typical, equal_nan=True))
