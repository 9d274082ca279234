"""The checks that only clang can make."""

import os
from pathlib import Path

import pytest
from kernels import INCLUDE, twin_tests
from support import EXAMPLES, need, report_of, written

pytestmark = pytest.mark.skipif(os.environ.get("KERNSCOPE_CXX", "").startswith("g++"), reason="g++ is chosen")
test_faulty, test_fixed = twin_tests(Path(__file__).with_name("flows"))


@pytest.fixture(autouse=True)
def _clang():
    need("clang++-19")


def test_the_result_says_what_gcc_leaves_unchecked():
    assert report_of("run", EXAMPLES / "add.asc")["result"]["not_checked"] == []
    (unchecked,) = report_of("run", EXAMPLES / "add.asc", env={"KERNSCOPE_CXX": "g++"})["result"]["not_checked"]
    assert "unsigned products" in unchecked


def test_the_result_names_a_call_that_is_less_exact_on_a_device(tmp_path):
    body = "LocalTensor<float> a(TPosition::VECCALC, 0, 8); Duplicate(a, 4.0f, 8); Rsqrt(a, a, 8);"
    source = written(tmp_path / "roots.asc", f'#include "twins.h"\nTWINS(roots, 1) {{ {body} }}\n')
    report = report_of("run", source, "-I", INCLUDE)
    assert report["status"] == "clean"
    assert ["Rsqrt" in what for what in report["result"]["not_checked"]] == [True]
