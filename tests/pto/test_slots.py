from pathlib import Path

import numpy as np
import pytest

import kernscope

A, B = (np.random.default_rng(0).integers(-4, 4, shape).astype(np.float16) for shape in ((32, 64), (64, 48)))


@pytest.fixture(scope="module")
def gemm():
    return kernscope.load(Path(__file__).with_name("gemm.cpp"))


@pytest.mark.parametrize("times", [1, 3])
def test_a_kernel_entry_runs_from_arrays(gemm, times):
    c = np.empty((32, 48), np.float32)
    assert gemm.launch(1, A, B, kernscope.out(c), times, 0).findings == []
    np.testing.assert_array_equal(c, times * A.astype(np.float32) @ B.astype(np.float32))


def test_talking_to_another_device_stops_the_run(gemm):
    report = gemm.launch(1, A, B, kernscope.out(np.empty((32, 48), np.float32)), 1, 1)
    assert (report.status, report.findings[0].kind) == ("incomplete", "unsupported")
    assert "TNOTIFY" in report.findings[0].message
