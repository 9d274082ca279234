"""Tables of API calls with their NumPy twins. A module's rows are compiled together, and launched one by one.

Each row's code sees the inputs `a` and `b`, the result `z` (zeros at first) and their element types `T` and `R`.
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


def formula_test(rows, scaffold, shape):
    """`scaffold` is a header of tests/include that defines `ON_CHIP(T, R, code)`."""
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
        with kernscope.load(path, include_dirs=ROOT / "tests" / "include") as loaded:
            yield loaded

    @pytest.mark.parametrize("number", range(len(cases)), ids=[f"{row.code[:48]}-{t}-{r}" for row, t, r in cases])
    def test(kernel, number):
        row, source_type, result_type = cases[number]
        a, b = (_inputs(row, TYPES[source_type], shape, seed) for seed in (1, 2))
        z = np.zeros(shape, TYPES[result_type])
        report = kernel.launch(1, a, b, kernscope.inout(z), number)
        assert report.findings == [], str(report)
        expected = np.asarray(row.expected(_widened(a), _widened(b))).ravel()
        tolerance = _TOLERANCE.get(result_type, 0) * row.slack
        wanted = _widened(expected.astype(z.dtype))
        assert wanted.any()
        np.testing.assert_allclose(_widened(z).ravel()[: wanted.size], wanted, rtol=tolerance, atol=tolerance)

    return kernel, test


def _inputs(row, dtype, shape, seed):
    low = max(row.low, 0) if np.dtype(dtype).kind == "u" else row.low
    values = np.random.default_rng(seed).uniform(low, row.high, shape)
    return (np.floor(values) if np.dtype(dtype).kind in "iu" else values).astype(dtype)


def _widened(array):
    return array.astype(np.int64 if array.dtype.kind in "iu" else np.float64)
