"""What a launch from Python makes of shared, unwritten and mistyped arrays, and of a source that is not what it ran."""

import numpy as np
import pytest
from support import line_of, report_of, written

import kernscope
from kernscope import inout, out

ROTATE = """#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void rotate(GM_ADDR from, GM_ADDR to, int step) {
  GlobalTensor<float> source, target;
  source.SetGlobalBuffer((__gm__ float*)from);
  target.SetGlobalBuffer((__gm__ float*)to);
  LocalTensor<float> tile(TPosition::VECCALC, 0, 16);
  DataCopy(tile, source[(GetBlockIdx() + step) % GetBlockNum() * 16], 16);  // loads
  PipeBarrier<PIPE_ALL>();
  DataCopy(target[GetBlockIdx() * 16], tile, 16);  // stores
}
"""
TEMPLATE = """#include "ascendc/host_api/tiling/template_argument.h"
#include "kernel_operator.h"
ASCENDC_TPL_ARGS_DECL(Fill, ASCENDC_TPL_UINT_DECL(MODE, 2, ASCENDC_TPL_UI_LIST, 0, 1));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(MODE, ASCENDC_TPL_UI_LIST, 0, 1)));
template <int MODE>
__global__ __vector__ void fill(__gm__ int* y) { if constexpr (MODE == 1) y[0] = 5; }
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return written(tmp_path_factory.mktemp("arrays") / "rotate.cpp", ROTATE)


@pytest.fixture(scope="module")
def rotate(source):
    return kernscope.load(source)


@pytest.fixture
def x():
    return np.arange(64, dtype=np.float32)


def found(report):
    return [(each.kind, each.severity, each.facts.get("argument")) for each in report.findings]


@pytest.mark.parametrize(
    "passed",
    [
        lambda x: (x, out(x)),
        lambda x: (inout(x), inout(x[:])),
        lambda x: (x.reshape(8, 8), inout(x)),
        lambda x: (memoryview(x).cast("B"), out(x)),
    ],
)
def test_arrays_that_share_memory_share_it_on_the_device(rotate, x, passed):
    assert found(rotate.launch(4, *passed(x), 0)) == []
    assert x.tolist() == list(range(64))
    assert found(rotate.launch(4, *passed(x), 1)) == [("core-race", "error", None)]


def test_views_keep_their_distance(rotate, x):
    assert found(rotate.launch(2, x[:32], out(x[16:48]), 0)) == [("core-race", "error", None)]
    x[:] = np.arange(64)
    assert found(rotate.launch(1, x[:32], out(x[16:32]), 0)) == []
    assert x[16:33].tolist() == [*range(16), 32]


def test_strided_views(rotate, x):
    assert found(rotate.launch(2, x[::2], out(x[1::2]), 1)) == []
    assert found(rotate.launch(2, x[::2], out(x[::2]), 1)) == [("core-race", "error", None)]
    with pytest.raises(kernscope.KernscopeError, match="`from` and `to` share memory"):
        rotate.launch(2, x[:32], out(x[::2]), 0)


def test_an_output_must_be_written_unless_it_is_partial(rotate, x):
    y = np.full(64, -1, np.float32)
    assert found(rotate.launch(3, x, out(y, partial=True), 0)) == []
    assert y.tolist() == [*range(48), *[-1] * 16]
    for given in (y, x):
        report = rotate.launch(3, x, out(given), 0)
        assert found(report) == [("uninitialized-read", "error", "to")]
        assert (report.findings[0].facts["offset"], report.findings[0].facts["bytes"]) == (192, 64)


def test_a_partial_output_on_the_command_line(source, x, tmp_path):
    np.save(tmp_path / "x.npy", x)
    for form, status in (("partial", "clean"), ("out", "findings")):
        assert (
            report_of("run", source, "--entry", "rotate", "--", "x.npy", f"{form}:y.npy:float32:64", 0, cwd=tmp_path)[
                "status"
            ]
            == status
        )


def test_a_written_input_and_another_float_type_are_warnings(rotate, source, x):
    y = np.zeros(64, np.float32)
    for arguments, name, mark in (((x, y), "to", "// stores"), ((x.astype(np.float64), out(y)), "from", "// loads")):
        report = rotate.launch(4, *arguments, 0)
        assert found(report) == [("bad-argument", "warning", name)]
        assert report.findings[0].locations[0].line == line_of(source, mark)
    assert found(rotate.launch(4, x.view(np.int32), out(y), 0)) == []


def test_a_guessed_instance_that_does_nothing_asks_for_the_key(tmp_path):
    kernel, y = kernscope.load(written(tmp_path / "fill.cpp", TEMPLATE)), np.zeros(1, np.int32)
    with pytest.raises(kernscope.KernscopeError, match=r"(?s)`fill<0>`, does nothing.*1 for <1>"):
        kernel.launch(1, inout(y))
    assert kernel.launch(1, inout(y), tiling_key=0).findings == []
    assert (kernel.launch(1, out(y), tiling_key=1).findings, y[0]) == ([], 5)


def test_a_launch_that_names_no_instance_is_left_out_where_the_key_chooses_it(tmp_path):
    caller = "void sin_do(int* y, void* stream) {\n  sin<<<1, nullptr, stream>>>(\n    y);\n}\n"
    source, y = written(tmp_path / "sin.cpp", TEMPLATE.replace("fill", "sin") + caller), np.zeros(1, np.int32)
    assert (kernscope.load(source).launch(1, out(y), tiling_key=1).findings, y[0]) == ([], 5)


def test_kernels_named_like_functions_of_the_c_library(tmp_path):
    code = """#include <cmath>
    __global__ __vector__ void cos(__gm__ int* y) { *y = 1; }
    extern "C" __global__ __vector__ void tan(__gm__ int* y) { *y = 2; }
    void both(int* y, void* stream) { cos<<<1, nullptr, stream>>>(y); tan<<<1, nullptr, stream>>>(y); }"""
    source, y = written(tmp_path / "names.cpp", code), np.zeros(1, np.int32)
    for name, value in (("cos", 1), ("tan", 2)):
        assert (kernscope.load(source, name).launch(1, out(y)).findings, y[0]) == ([], value)


def test_load_compiles_a_template(tmp_path):
    with pytest.raises(kernscope.KernscopeError, match="missing"):
        kernscope.load(written(tmp_path / "fill.cpp", TEMPLATE.replace("= 5;", "= 5; missing();")))


def test_a_source_that_is_edited_after_load(tmp_path):
    header = written(tmp_path / "plan.h", "struct Plan { int rows, columns; };")
    code = '#include "plan.h"\n__global__ __vector__ void rows(__gm__ int* y, Plan plan) { *y = plan.rows; }'
    kernel, y = kernscope.load(written(tmp_path / "rows.cpp", code)), np.zeros(1, np.int32)
    header.touch()
    plan = kernel.tiling(rows=3)
    assert (kernel.launch(1, out(y), plan).findings, y[0]) == ([], 3)
    header.write_text("struct Plan { int columns, rows; };")
    for use in (lambda: kernel.tiling(rows=3), lambda: kernel.launch(1, out(y), plan)):
        with pytest.raises(kernscope.KernscopeError, match=r"plan\.h has changed"):
            use()
