"""`load_operator`, on the example."""

import shutil

import numpy as np
import pytest
from support import EXAMPLES, line_of

import kernscope

SCALE_ROWS = EXAMPLES / "scale_rows"


@pytest.fixture(scope="module")
def op():
    with kernscope.load_operator(SCALE_ROWS) as loaded:
        yield loaded


def values(*shape, dtype=np.float32):
    return np.random.default_rng(0).integers(-8, 8, shape).astype(dtype)


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_the_types_and_the_tiling_follow_from_the_arrays(op, dtype):
    x, bias, y = values(100, 37, dtype=dtype), values(37, dtype=dtype), np.empty((100, 37), dtype)
    report = op(x=x, bias=bias, y=kernscope.out(y), alpha=2.0)
    assert report.findings == []
    fields = {"rows": 100, "columns": 37, "rowsPerCore": 3, "tileColumns": 37, "alpha": 2.0}
    assert report.result["tiling"] == {"key": 2, "blocks": 34, "workspace": 0, "fields": fields}
    np.testing.assert_array_equal(y, 2 * x + bias)


def test_an_optional_input_and_an_attribute_may_be_left_out(op):
    x, y = values(3, 5), np.empty((3, 5), np.float32)
    assert op(x=x, y=kernscope.out(y)).result["tiling"]["key"] == 1
    np.testing.assert_array_equal(y, x)


def test_a_finding_shows_its_tiling(op):
    x = values(1, 9000)
    finding = op(x=x, bias=x[0].copy(), y=kernscope.out(np.empty_like(x))).findings[0]
    assert finding.kind == "buffer-overflow"
    assert "tiling: key 2 on 1 block; rows=1, columns=9000, rowsPerCore=1, tileColumns=9000, alpha=1" in finding.notes


def test_empty_outputs_launch_nothing(op):
    report = op(x=values(0, 4), y=kernscope.out(values(0, 4)))
    assert (report.status, report.result["launches"], report.result["tiling"]) == ("clean", 0, None)


@pytest.mark.parametrize(
    ("changed", "says"),
    [
        ({"x": values(6)}, "refuses this call: x has 1 dimensions, not 2"),
        ({"x": values(2, 3, dtype=np.int32)}, r"does not take \(int32, float32\) for \(x, y\)"),
        ({"x": None}, "needs the input `x`"),
        ({"y": values(2, 3)}, "kernscope.out"),
        ({"alpa": 2}, "did you mean `alpha`"),
        ({"alpha": "two"}, "takes a number"),
    ],
)
def test_a_wrong_call_is_refused(op, changed, says):
    with pytest.raises(kernscope.KernscopeError, match=says):
        op(**{"x": values(2, 3), "y": kernscope.out(values(2, 3))} | changed)


def test_host_code_that_crashes_names_its_line_and_is_started_again(op):
    with pytest.raises(kernscope.KernscopeError, match="divides an integer by zero") as raised:
        op(x=values(0, 3), y=kernscope.out(values(2, 3)))
    assert raised.value.finding.locations[0].line == line_of(SCALE_ROWS / "op_host/scale_rows.cpp", "SetBlockDim")
    assert op(x=values(2, 3), y=kernscope.out(values(2, 3))).findings == []


def test_host_code_that_was_edited_is_not_run(tmp_path):
    host = shutil.copytree(SCALE_ROWS, tmp_path / "copy") / "op_host/scale_rows.cpp"
    op = kernscope.load_operator(tmp_path / "copy")
    host.write_text(host.read_text().replace("buffers = 4", "buffers = 6"))
    with pytest.raises(kernscope.KernscopeError, match="has changed"):
        op(x=values(2, 3), y=kernscope.out(values(2, 3)))


def test_a_folder_that_is_no_operator(tmp_path):
    with pytest.raises(kernscope.KernscopeError, match="not an operator's folder"):
        kernscope.load_operator(tmp_path)
    with pytest.raises(kernscope.KernscopeError, match="no such file"):
        kernscope.load_operator(tmp_path / "absent")
