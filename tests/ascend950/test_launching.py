"""`load` and `run --entry` on the 950: its types, its dynamic UB, and kernels that are all threads."""

import ml_dtypes
import numpy as np
import pytest
from support import kinds, message_of, report_of, written

import kernscope
from kernscope import KernscopeError, inout, out
from kernscope.formatting.small_floats import values_by_code

REVERSE = """#include "simt_api/asc_simt.h"
__global__ void reverse(const float* x, float* y) {
  extern __ubuf__ float staged[];
  const uint32_t count = blockDim.x * blockDim.y, own = threadIdx.y * blockDim.x + threadIdx.x;
  const uint32_t first = (blockIdx.y * gridDim.x + blockIdx.x) * count;
  assert(own < count);
  staged[own] = x[first + own];
  asc_syncthreads();
  y[first + own] = staged[count - 1 - own] + blockIdx.y;
}
"""
TYPES = """#include "kernel_operator.h"
__global__ __vector__ void gather(__gm__ fp8_e5m2_t* a, __gm__ hifloat8_t* b, __gm__ fp4x2_e2m1_t* c,
                                  __gm__ complex32* d, hifloat8_t e, complex64 f, __gm__ uint8_t* bytes,
                                  __gm__ fp4x2_e2m1_t* nibbles) {
  const auto byte = [](__gm__ void* array, int at) { return static_cast<__gm__ uint8_t*>(array)[at]; };
  const uint8_t taken[] = {byte(a, 1), byte(b, 1), byte(c, 1), byte(d, 7), e.bits, uint8_t(f.imag)};
  for (int at = 0; at < 6; ++at) bytes[at] = taken[at];
  for (int at = 0; at < 2; ++at) nibbles[at].bits = c[1 - at].bits;
}
"""
HOST = """#include "register/op_def_registry.h"
static ge::graphStatus Tile(gert::TilingContext* context) {
  *context->GetTilingData<int64_t>() = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  context->SetLocalMemorySize(32);
  return context->SetBlockDim(1);
}
struct Negate : ops::OpDef {
  explicit Negate(const char* name) : OpDef(name) {
    const std::vector<ge::DataType> types = {ge::DT_FLOAT4_E1M2, ge::DT_HIFLOAT8, ge::DT_COMPLEX32};
    const std::vector<ge::Format> formats(3, ge::FORMAT_ND);
    Input("x").DataType(types).Format(formats);
    Output("y").DataType(types).Format(formats);
    AICore().SetTiling(Tile).AddConfig("ascend950");
  }
};
namespace ops { OP_ADD(Negate); }
"""
NEGATE = """#include "kernel_operator.h"
__global__ __vector__ void negate(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  constexpr int kBits = std::is_same_v<DTYPE_X, fp4x2_e1m2_t> ? 4 : 8 * sizeof(DTYPE_X);
  extern __ubuf__ uint8_t signs[];  // the tiling gives it its size
  for (int at = 0; at < *reinterpret_cast<__gm__ int64_t*>(tiling) * kBits / 8; ++at) {
    signs[31] = kBits == 4 ? 0x88 : kBits == 8 ? 0x80 * (x[at] != 0) : 0x80 * (at % 2);
    y[at] = x[at] ^ signs[31];
  }
}
"""
SWEPT = ["float4_e1m2", "hifloat8", "complex32"]
HIFLOAT8 = [("hifloat8", "u1")]
COMPLEX32 = [("complex32", "f2", (2,))]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("launching")
    written(folder / "reverse.asc", REVERSE)
    written(folder / "types.asc", TYPES)
    return folder


@pytest.fixture(scope="module")
def reverse(folder):
    return kernscope.load(folder / "reverse.asc", chip="950")


@pytest.fixture(scope="module")
def gather(folder):
    return kernscope.load(folder / "types.asc", chip="950")


def test_a_grid_of_threads(reverse):
    x, y = np.arange(6 * 40, dtype=np.float32).reshape(2, 3, 40), np.empty((2, 3, 40), np.float32)
    assert reverse.launch((3, 2), x, out(y), threads=(8, 5), dynamic_ub=160).findings == []
    np.testing.assert_array_equal(y, x[..., ::-1] + [[[0]], [[1]]])


def test_threads_are_held_to_their_arguments_and_their_dynamic_ub(reverse):
    def found(y, **launch):
        findings = reverse.launch(1, np.ones(64, np.float32), y, **launch).findings
        return [(each.kind, each.facts.get("argument") or each.facts["space"]) for each in findings][:1]

    y = np.zeros(64, np.float32)
    assert found(out(y), threads=64, dynamic_ub=128) == [("out-of-bounds", "UB")]
    assert found(out(y), threads=32, dynamic_ub=128) == [("uninitialized-read", "y")]
    assert found(y, threads=64, dynamic_ub=256) == [("bad-argument", "y")]
    assert found(inout(y), threads=64, dynamic_ub=217 << 10) == [("buffer-overflow", "UB")]


@pytest.mark.parametrize(
    ("blocks", "launch", "message"),
    [
        (1, {}, "is all threads"),
        (1, {"threads": 0}, "from 1 to 2048"),
        (1, {"threads": (64, 64)}, "not `4096`"),
        ((1, 1, 1, 1), {"threads": 1}, "one to three"),
        ((300, 300), {"threads": 1}, "from 1 to 65535"),
        (1, {"threads": 1, "dynamic_ub": -1}, "dynamic UB"),
    ],
)
def test_a_launch_that_cannot_be_is_refused(reverse, blocks, launch, message):
    with pytest.raises(KernscopeError, match=message):
        reverse.launch(blocks, None, None, **launch)


def test_threads_on_the_command_line(folder):
    launch = ["run", "reverse.asc", "--chip", "950", "--blocks", "2x1", "--dynamic-ub", 128]
    words = ["--", "x.npy", "out:y.npy:float32:2x32"]
    np.save(folder / "x.npy", x := np.arange(64, dtype=np.float32).reshape(2, 32))
    assert kinds(report_of(*launch, "--threads", "16x2", *words, cwd=folder)) == []
    np.testing.assert_array_equal(np.load(folder / "y.npy"), x[:, ::-1])
    assert "does not give a count" in message_of(*launch, "--threads", "16,2", *words, cwd=folder)


def test_arrays_and_scalars_of_the_new_types(gather):
    a, c = np.array([0, -1.5], ml_dtypes.float8_e5m2), np.array([0.5, 1, 6, -2], ml_dtypes.float4_e2m1fn)
    b, d = np.array([1, 2], np.uint8), np.array([[0, 0], [0, -2]], np.float16).view(np.uint32)
    taken, nibbles = np.empty(6, np.uint8), np.empty_like(c)
    for hifloats, pairs in ((b, d), (b.view(HIFLOAT8), d.view(COMPLEX32))):
        assert gather.launch(1, a, hifloats, c, pairs, -2.0, 1 + 9j, out(taken), out(nibbles)).findings == []
        assert taken.tolist() == [0xBE, 2, 0xC7, 0xC0, 0x90, 9]
        assert nibbles.tolist() == [6, -2, 0.5, 1]
    with pytest.raises(KernscopeError, match=r"(?s)float32, but it points to hifloat8_t.*view"):
        gather.launch(1, a, np.ones(2, np.float32), c, d, 1, 1, out(taken), out(nibbles))
    with pytest.raises(KernscopeError, match="cannot hold"):
        gather.launch(1, a, b, c, d, 1e6, 1, out(taken), out(nibbles))
    with pytest.raises(KernscopeError, match="not all threads"):
        gather.launch(1, a, b, c, d, 1, 1, out(taken), out(nibbles), threads=32)


def test_the_new_types_on_the_command_line(folder):
    def run(*arrays):
        outputs = ["out:bytes.npy:uint8:6", "out:nibbles.npy:fp4x2_e2m1_t:4"]
        report = report_of(
            "run",
            "types.asc",
            "--entry",
            "gather",
            "--chip",
            "950",
            "--",
            *arrays,
            "random:complex32:2",
            2,
            "1+9j",
            *outputs,
            cwd=folder,
        )
        assert report["findings"] == []
        return np.load(folder / "nibbles.npy").view(ml_dtypes.float4_e2m1fn).tolist()

    first = run("random:float8_e5m2:2", "random:hifloat8:2", "random:float4_e2m1fn:4")
    (folder / "nibbles.npy").rename(folder / "again.npy")
    assert run("random:fp8_e5m2_t:2", "random:hifloat8_t:2", "again.npy") == first[2:] + first[:2] != first
    assert np.load(folder / "bytes.npy")[4:].tolist() == [0x10, 9]


@pytest.mark.parametrize("name", ["float8_e4m3fn", "float8_e5m2", "float8_e8m0fnu", "float4_e2m1fn"])
def test_our_tables_agree_with_ml_dtypes(name):
    ours = values_by_code(name)
    np.testing.assert_array_equal(
        ours, np.arange(len(ours), dtype=np.uint8).view(getattr(ml_dtypes, name)).astype(float)
    )


def test_a_sweep_makes_and_judges_types_that_numpy_lacks(tmp_path):
    written(tmp_path / "op_host/negate.cpp", HOST)
    written(tmp_path / "op_kernel/negate.cpp", NEGATE)
    reference = written(tmp_path / "golden.py", "right = lambda x: -x * 1.001\nwrong = lambda x: -x * 1.3\n")
    sweep = ["sweep", tmp_path, "--chip", "950", "--shape", "x=N", "--shape", "y=N", "--range", "N=32,64", "--jobs", 1]
    report = report_of(*sweep, "--reference", f"{reference}:right")
    assert (report["findings"], [each["x"] for each in report["result"]["dtypes"]]) == ([], SWEPT)
    for name in SWEPT[1:3]:
        assert kinds(report_of(*sweep, "--dtype", f"x={name}", "--reference", f"{reference}:wrong")) == ["wrong-result"]
