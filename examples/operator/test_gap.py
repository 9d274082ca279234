"""An operator's tests. `pytest examples/operator` passes; with TAIL_BUG=1 set, the sweep finds the kernel's bug."""

import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kernscope


@pytest.fixture(scope="module")
def gap():
    bug = {"TAIL_BUG": 1} if os.environ.get("TAIL_BUG") else {}
    return kernscope.load(Path(__file__).parent / "op_kernel/gap.cpp", entry="gap", defines={"DTYPE_X": "half"} | bug)


def check(launch, gap, total, blocks):
    x, y = np.random.default_rng(0).normal(0, 4, (2, total)).astype(np.float16)
    z = np.empty_like(x)
    plan = gap.tiling(total=total, perCore=-(-total // blocks), limit=6.0)
    launch(gap, blocks, x, y, kernscope.out(z), kernscope.workspace(0), plan, tiling_key=2)
    np.testing.assert_array_equal(z, np.minimum(abs(x - y), 6))


def test_the_usual_shape(kernscope_launch, gap):
    check(kernscope_launch, gap, total=8 * 2048, blocks=8)


@settings(deadline=None, derandomize=True, database=None, report_multiple_bugs=False)
@given(total=st.integers(1, 5000), blocks=st.integers(1, 48))
def test_any_shape(kernscope_launch, gap, total, blocks):
    check(kernscope_launch, gap, total, blocks)
