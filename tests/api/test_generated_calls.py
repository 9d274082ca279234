"""Families of calls that differ only in their name."""

import pytest
from support import ROOT, message_of, report_of, written

from kernscope.toolchain import BuildOptions, build_program

UNARY = (
    "Acos Acosh Asin Asinh Atan Atanh Axpy Ceil Clamp Cos Cosh Digamma DropOut Erf Erfc Exp Floor Fmod Frac GeGLU "
    "Lgamma Log Log10 Log2 ReGlu ReduceXorSum Sigmoid Sign Sin Sinh Tan Tanh Trunc Xor"
)
# What comes before the two results. `shape` has 1,024 elements.
RANGES = {
    UNARY: "shape, 4, false",
    "AscendQuant AscendDequant Gelu Pad SwiGLU": "shape, 4",
    "LayerNorm LayerNormGrad LayerNormGradBeta": "TensorShape({2, 8, 64, 60}), 4, false",
    "WelfordFinalize": "TensorShape({128}), 4, false",
    "RmsNorm": "rows, 2",
    "DeepNorm": "rows, 4, true, false",
    "ReduceAll ReduceAny ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum": "shape, type, ReducePattern::AR, 1, 0",
    "CumSum": "shape, 4, true, false",
    "BatchNorm": "rows, rows, 4, false",
    "GroupNorm": "TensorShape({2, 8, 3, 3}), 4, false, 2",
    "Normalize": "shape, 4, 4, false, true, false",
    "WelfordUpdate": "shape, 4, 4, false, false",
    "Round": "platform, shape, 4, false",
    "UnPad": "platform, shape, 4",
    "BroadCast": "platform, TensorShape({16, 1}), TensorShape({16, 60}), 4, false",
    "Power": "shape, shape, false, 4, false",
    "Sum": "1024, 4, false",
    "Mean": "1024, 4, 4, false",
    "AscendAntiQuant": "shape, shape, false, type, type",
    "Select SelectWithBytesMask": "shape, shape, 4, shape, 1, false",
    "TopK": "platform, 512, 2, false, false, TopKMode::TOPK_NORMAL, true, 4",
    "Sort": "TensorShape({512}), type, type, false, SortConfig{}",
}
LIMITS = {
    "Gelu": "4",
    "DropOut SoftMax LogSoftMax": "4, false",
    "SoftMaxGrad SoftMaxFlash": "4, false, false",
    "SoftMaxFlashV2": "4, 4, false",
    "AscendAntiQuant": "shape, false, type, type",
    "Select SelectWithBytesMask": "shape, 4, shape, 1, false",
}
# The most and the least bytes for 16 x 64 floats; and the live tensors for half.
BYTES = {
    (6144, 6144): "Sort",
    (0, 0): ("Axpy Floor Frac GeGLU Log Log10 Log2 SwiGLU ReduceMean ReduceSum Round Silu Swish UnPad"),
    (32, 32): ("Mean"),
    (64, 64): ("Sum"),
    (256, 256): ("ReGlu"),
    (896, 896): ("ReduceProd"),
    (1024, 64): ("Clamp"),
    (2048, 512): ("AscendQuant"),
    (2560, 2560): ("Select SelectWithBytesMask"),
    (4096, 256): "Acosh Atanh Ceil Fmod Sigmoid Sinh Tanh Trunc Xor",
    (12416, 896): "LayerNorm",
    (98304, 24576): "LayerNormGrad",
    (8256, 544): "RmsNorm",
    (8320, 640): "DeepNorm",
    (16384, 4288): "BatchNorm",
    (3136, 832): "GroupNorm",
    (8704, 512): "Normalize",
    (1536, 1024): "WelfordFinalize",
    (65536, 1024): "Pad",
    (4608, 2304): "BroadCast",
    (10240, 10240): "TopK",
    (4096, 4096): ("ReduceAll ReduceAny ReduceMax ReduceMin"),
    (4608, 288): ("SoftMaxFlashV2"),
    (4640, 800): ("AscendDequant"),
    (8192, 512): ("Acos Asin Cosh DropOut WelfordUpdate LayerNormGradBeta"),
    (8192, 8192): ("CumSum"),
    (8704, 544): ("SoftMax LogSoftMax SoftMaxFlash"),
    (9216, 576): ("SoftMaxGrad"),
    (12288, 768): ("Asinh Cos Erf Exp Sign Sin Gelu"),
    (12288, 12288): ("AscendAntiQuant ReduceXorSum"),
    (16384, 1024): ("Tan"),
    (16640, 1280): ("Power"),
    (20480, 1280): ("Atan"),
    (28672, 1792): ("Digamma Erfc"),
    (32768, 2048): ("Lgamma"),
}
LIVE = {
    0: ("Log Log10"),
    1: ("Clamp Mean Sigmoid Xor"),
    2: ("Acosh Ceil Floor Log2 Trunc"),
    3: ("Asinh Sign"),
    4: ("Atanh Axpy DropOut Frac GeGLU Sinh Tanh"),
    6: ("Acos Asin Cosh ReGlu SwiGLU"),
    8: ("Cos Erf Exp Fmod Sin"),
    10: ("Tan"),
    12: ("Atan"),
    13: ("Lgamma"),
    16: ("Digamma Erfc"),
}
EXPECTED = {name: f"EXPECT{sizes}" for sizes, names in BYTES.items() for name in names.split()}
SIZES = [
    *(
        f"Get{name}MaxMinTmpSize({given}, most, least); {EXPECTED[name]}"
        for names, given in RANGES.items()
        for name in names.split()
    ),
    *(
        f"most = Get{name}MaxTmpSize(shape, {given}); least = Get{name}MinTmpSize(shape, {given}); {EXPECTED[name]}"
        for names, given in LIMITS.items()
        for name in names.split()
    ),
    *(
        f"Get{name}TmpBufferFactorSize(2, most, least); EXPECT({live}, 0)"
        for live, names in LIVE.items()
        for name in names.split()
    ),
    *(f"Get{name}TmpSize(shape, 4, false, most, least); {EXPECTED[name]}" for name in ("Silu", "Swish")),
    *(f"Get{name}MaxMinTmpSize(most, least); EXPECT(0, 0)" for name in ("Arange", "ArithProgression")),
    "GetRoundTmpBufferFactorSize(platform, 2, most, least); EXPECT(1, 0)",
    "GetPowerTmpBufferFactorSize(true, false, false, 4, most, least); EXPECT(5, 256)",
    "GetAscendQuantTmpBufferFactorSize(most, least); EXPECT(2, 0)",
    "GetAscendDequantTmpBufferFactorSize(shape, most, least); EXPECT(1, 136)",
    "GetAscendAntiQuantTmpBufferFactorSize(shape, shape, false, type, type, most, least); EXPECT(0, 12288)",
]
REMOTE = "TBROADCAST TGET TGET_ASYNC TPUT TPUT_ASYNC TREDUCE TTEST TWAIT BuildAsyncSession"
UNMODELLED = {
    **{name: f"pto::comm::{name}(z)" for name in REMOTE.split()},
    **{
        f"AsyncEvent::{name}": f"pto::comm::AsyncEvent().{name}(pto::comm::AsyncSession())" for name in ("Test", "Wait")
    },
    "TPREFETCH_ASYNC": "pto::TPREFETCH_ASYNC(z)",
}
DUMPS = {"asc_dump_gm": ("GM", "(float*)z"), "asc_dump_l1buf": ("L1", "staged"), "asc_dump_cbuf": ("L0C", "sums")}
GENERATED = "\n".join(
    [
        '#include "pto/comm/pto_comm_inst.hpp"\n#include "tiling/tiling_api.h"\n#include "twins.h"',
        "using namespace platform_ascendc;",
        "#define EXPECT(a, b) assert(std::exchange(most, 1) == a && std::exchange(least, 1) == b)",
        "HOST_TWINS(temporary_sizes) {",
        "const TensorShape shape({16, 64}), rows({2, 8, 64});",
        "const TensorDataType type = ge::DT_FLOAT; uint32_t most, least;",
        "const auto& platform = *PlatformAscendCManager::GetInstance();",
        *(f"{line};" for line in SIZES),
        "uint64_t rate; platform.GetCoreMemBw(CoreMemType::L2, rate); assert(rate == 110);",
        "}",
        *(f"TWINS(unmodelled{number}, 1) {{ {code}; }}" for number, code in enumerate(UNMODELLED.values())),
        "TWINS_ON(__cube__, dumps, 1) { __cbuf__ float staged[8]; __cc__ float sums[256];",
        *(f"{name}({pointer}, 1, 8);" for name, (_, pointer) in DUMPS.items()),
        "}",
        "template <class P> __global__ __vector__ void fold(GM_ADDR) { uint32_t shape[] = {2, 2, 8};",
        "LocalTensor<float> a(TPosition::VECIN, 0, 32), b(TPosition::VECIN, 128, 32);",
        "ReduceSum<float, P>(b, a, shape, true); }",
        *(f"HOST_TWINS({name}) {{ fold<Pattern::Reduce::{name}><<<1, 0, nullptr>>>(z); }}" for name in ("ARA", "RAR")),
    ]
)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    source = written(tmp_path_factory.mktemp("generated") / "calls.asc", GENERATED)
    return build_program([source], BuildOptions(include_dirs=(ROOT / "tests" / "include",)))


def test_sizes_of_temporary_space(program):
    report = report_of("run", "--disable", "no-launch", program, "--", "temporary_sizes")
    assert report["findings"] == [], report["stderr"]


def test_what_is_not_modelled_names_itself(program):
    for number, name in enumerate(UNMODELLED):
        assert f"`{name}`" in message_of("run", program, "--", f"unmodelled{number}")


def test_each_dump_of_a_pointer_names_its_memory(program):
    printed = report_of("run", program, "--", "dumps")["stdout"]
    assert all(f"position={space}" in printed for space, _ in DUMPS.values()), printed


def test_patterns_of_three_axes_are_refused(program):
    for name in ("ARA", "RAR"):
        assert "`AR` or `RA`" in report_of("run", program, "--", name)["findings"][0]["message"]
