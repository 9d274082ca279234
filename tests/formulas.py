"""Tables of API calls with their NumPy twins. A module's rows are compiled together, and launched one by one.

Each row's code sees the inputs `a` and `b`, the result `z` and their element types `T` and `R`. A row runs twice: on
ordinary numbers, and with NaN, infinities, subnormals and the type's limits among them. `z` starts as KEPT, and all of
it after the expected elements must stay so.
"""

from collections.abc import Callable
from dataclasses import dataclass

import ml_dtypes
import numpy as np
import pytest
from support import ROOT

import kernscope
from kernscope.files import replacing

TYPES = {
    "half": np.float16,
    "float": np.float32,
    "bfloat16_t": ml_dtypes.bfloat16,
    **{f"{sign}int{bits}_t": np.dtype(f"{sign}int{bits}").type for sign in ("", "u") for bits in (8, 16, 32, 64)},
}
FLOATS = "half float"
INTEGERS = "int16_t int32_t"
NUMBERS = f"{FLOATS} {INTEGERS}"
KEPT = 99
_TOLERANCE = {"half": 2e-3, "float": 2e-6, "bfloat16_t": 1e-2}


@dataclass
class Row:
    code: str
    expected: Callable
    """From the inputs, widened to 64 bits, to the leading elements of `z`."""
    types: str = FLOATS
    """Each word is a type, or `source>result`."""
    low: float = -4
    high: float = 4
    slack: float = 1
    """Times the type's tolerance; 0 asks for equality."""
    limits: bool = True
    """False where the largest numbers are no valid input, or overflow on the way in a manner that NumPy does not."""
    edges: bool = True
    """False where the inputs are indices, counts or truths, or the twin holds only for ordinary ones."""


def steps(*statements):
    """Statements, each of which has finished before the next starts."""
    return "; pipe_barrier(PIPE_ALL); ".join(statements)


def shifted_left(a, distance, bits):
    """Ascend C's shift of a signed number keeps its sign."""
    return a << distance & (1 << bits - 1) - 1 | np.where(a < 0, -1 << bits - 1, 0)


def descending(values):
    """The order of a sort, in which NaN is the greatest."""
    return np.lexsort([-np.nan_to_num(values, posinf=np.inf, neginf=-np.inf), ~np.isnan(values)])


def sorted_pairs(a, length):
    """Records of a score and its index, as floats."""
    order = descending(a[:length])
    return np.stack([a[order].astype(np.float32), order.astype(np.uint32).view(np.float32)], 1)


def formula_test(rows, scaffold, shape, chip=None):
    """`scaffold` is a header of tests/include that defines `KERNEL` and `ON_CHIP(T, R, code)`."""
    cases = [(row, *(word.split(">") * 2)[:2]) for row in rows for word in row.types.split()]
    branches = "".join(f"    case {n}: ON_CHIP({t}, {r}, {row.code};) break;\n" for n, (row, t, r) in enumerate(cases))
    source = (
        f'#include "{scaffold}"\n'
        f"KERNEL void formulas(GM_ADDR first, GM_ADDR second, GM_ADDR result, int row) {{\n  switch (row) {{\n"
        f"{branches}  }}\n}}\n"
    )

    @pytest.fixture(scope="module")
    def kernel(tmp_path_factory):
        folder = tmp_path_factory.getbasetemp()
        path = (folder.parent if "popen" in folder.name else folder) / f"{len(source)}-{scaffold}.asc"
        with replacing(path) as scratch:  # one path for all workers, so that they share the build
            scratch.write_text(source)
        with kernscope.load(path, include_dirs=ROOT / "tests" / "include", chip=chip) as loaded:
            yield loaded

    @pytest.mark.parametrize("number", range(len(cases)), ids=[f"{row.code[:48]}-{t}-{r}" for row, t, r in cases])
    def test(kernel, number):
        row, source_type, result_type = cases[number]
        a, b = (_inputs(row, TYPES[source_type], shape, seed) for seed in (1, 2))
        _check(kernel, number, row, a, b, result_type)
        if row.edges:
            _check(kernel, number, row, _with_edges(a, row, 7), _with_edges(b, row, 14), result_type)

    return kernel, test


def _check(kernel, number, row, a, b, result_type):
    z = np.full(a.shape, KEPT, TYPES[result_type])
    report = kernel.launch(1, a, b, kernscope.inout(z), number)
    assert report.findings == [], str(report)
    with np.errstate(all="ignore"):
        expected = np.asarray(row.expected(_widened(a), _widened(b))).ravel()
        wanted = _widened(_stored(expected, z.dtype, saturating=z.dtype != a.dtype))
    assert (wanted != KEPT).any()
    found = _widened(z).ravel()
    tolerance = _TOLERANCE.get(result_type, 0) * row.slack
    if tolerance:
        np.testing.assert_allclose(found[: wanted.size], wanted, rtol=tolerance, atol=tolerance)
    else:
        np.testing.assert_array_equal(found[: wanted.size], wanted)
    np.testing.assert_array_equal(found[wanted.size :], KEPT, "elements after the result were written")


def _inputs(row, dtype, shape, seed):
    low = max(row.low, 0) if np.dtype(dtype).kind == "u" else row.low
    values = np.random.default_rng(seed).uniform(low, row.high, shape)
    return (np.floor(values) if np.dtype(dtype).kind in "iu" else values).astype(dtype)


def _with_edges(array, row, step):
    """The two inputs take different steps, so that an edge meets both ordinary numbers and other edges."""
    if array.dtype.kind in "iu":
        edges = [0, *([np.iinfo(array.dtype).min, np.iinfo(array.dtype).max] if row.limits else [])]
    else:
        about = ml_dtypes.finfo(array.dtype)
        edges = [np.nan, np.inf, -np.inf, about.smallest_subnormal, -about.smallest_subnormal, -0.0]
        edges += [about.max, about.min] if row.limits else []
    changed = array.copy()
    changed.ravel()[1 : 1 + step * len(edges) : step] = np.array(edges, array.dtype)
    return changed


def _stored(values, dtype, saturating):
    """Arithmetic in one integer type wraps. A conversion saturates, and makes NaN 0."""
    if dtype.kind in "iu" and (saturating or values.dtype.kind == "f"):
        least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
        exact = np.nan_to_num(values).astype(object)
        return np.array([int(min(max(value, least), most)) for value in exact], dtype)
    return values.astype(dtype)


def _widened(array):
    return array.astype(np.int64 if array.dtype.kind in "iu" else np.float64)
