import math

import numpy as np
from formulas import FLOATS, NUMBERS, Row, descending, formula_test

N = 512
erf = np.vectorize(math.erf)
lgamma = np.vectorize(lambda x: math.inf if x <= 0 and x == np.floor(x) else math.lgamma(x))
ANYWHERE = {
    **{"Asinh": np.arcsinh, "Atan": np.arctan, "Cos": np.cos, "Cosh": np.cosh, "Sin": np.sin, "Sinh": np.sinh},
    **{
        "Tanh": np.tanh,
        "Erf": erf,
        "Erfc": lambda a: 1 - erf(a),
        "Sign": lambda a: sign(a),
        "Trunc": np.trunc,
        "Ceil": np.ceil,
    },
    **{"Floor": np.floor, "Round": np.rint, "Frac": lambda a: a - np.trunc(a), "Sigmoid": lambda a: sigmoid(a)},
    **{"Gelu": lambda a: gelu(a), "Silu": lambda a: a * sigmoid(a), "FasterGelu": lambda a: a * sigmoid(1.702 * a)},
}
BELOW_ONE = {"Acos": np.arccos, "Asin": np.arcsin, "Atanh": np.arctanh, "Tan": np.tan}
ABOVE_ONE = {
    **{"Acosh": np.arccosh, "Log": np.log, "Log2": np.log2, "Log10": np.log10, "Lgamma": lgamma},
}
FOLDS = {"Sum": np.sum, "Mean": np.mean, "Max": np.max, "Min": np.min, "Prod": np.prod}
SHAPE, INFO = "uint32_t shape[] = {8, 64};", "SoftMaxTiling{}, {8, 64, 8, 64}"
BYTE_MASK = "auto mask = local<uint8_t>(pipe, N); for (int i = 0; i < N; ++i) mask.SetValue(i, i % 3 == 0);"


def sign(a):
    return np.sign(np.nan_to_num(a))


def sigmoid(a):
    return 1 / (1 + np.exp(-a))


def gelu(a):
    return a * sigmoid(1.59576912 * (a + 0.044715 * a**3))


def polynomial(a):
    return 0.5 - 0.1444 * (np.minimum(abs(0.7071 * a), 1.769) - 1.769) ** 2


def rows(a):
    return a.reshape(8, 64)


def unnormalised(a):
    return np.exp(rows(a) - rows(a).max(1, keepdims=True))


def softmax(a):
    return unnormalised(a) / unnormalised(a).sum(1, keepdims=True)


def standardised(a, axis):
    return (a - a.mean(axis, keepdims=True)) / np.sqrt(a.var(axis, keepdims=True) + 0.5)


def layer_norm(a, b):
    return standardised(rows(a), 1) * b[:64] + b[64:128]


THREE_COPIES = "plan.bshCurLength = plan.secondTmpStartPos = N, plan.thirdTmpStartPos = 2 * N;"
SEPARATE = "LayerNormSeparateTiling plan; plan.arCurLength = N, plan.firstTmpStartPos = 8;"


def rows_tiling(name, rounds=THREE_COPIES):
    return f"{name} plan; plan.bLength = 2, plan.sLength = 4, plan.hLength = plan.originalHLength = 64; {rounds}"


ROWS = [
    *(Row(f"{name}(z, a, N)", lambda a, b, f=f: f(a), slack=2) for name, f in ANYWHERE.items()),
    *(Row(f"{name}(z, a, tmp, N)", lambda a, b, f=f: f(a), low=-0.9, high=0.9) for name, f in BELOW_ONE.items()),
    *(Row(f"{name}(z, a, N)", lambda a, b, f=f: f(a), low=1.1) for name, f in ABOVE_ONE.items()),
    Row("Digamma(z, a, N)", lambda a, b: (lgamma(a + 1e-5) - lgamma(a - 1e-5)) / 2e-5, low=1.1, edges=False),
    Row("Exp<T, 15>(z, a, tmp, N)", lambda a, b: np.exp(a)),
    Row("Power(z, a, b, tmp, N)", np.power, low=1),
    Row("Power(z, a, b, tmp, N)", np.power, "int32_t", low=1, limits=False),
    Row("Power(z, a, T(3), N)", lambda a, b: a**3, f"{FLOATS} int32_t"),
    Row("Fmod(z, a, b, tmp, N)", np.fmod, low=0.5),
    Row("Xor(z, a, b, tmp, N)", np.bitwise_xor, "int16_t uint16_t", high=999),
    Row("ClampMax(z, a, tmp, T(1), N)", lambda a, b: np.minimum(a, 1)),
    Row("ClampMin(z, a, tmp, T(1), N)", lambda a, b: np.maximum(a, 1)),
    Row("Arange(z, T(3), T(2), N)", lambda a, b: 3 + 2 * np.arange(N), NUMBERS),
    Row("Swish(z, a, N, T(2))", lambda a, b: a * sigmoid(2 * a)),
    Row("SwiGLU(z, a, b, 2, N)", lambda a, b: a * b * sigmoid(2 * b)),
    Row("GeGLU(z, a, b, N)", lambda a, b: a * gelu(b), slack=4),
    Row("ReGlu(z, a, b, N)", lambda a, b: a * np.maximum(b, 0), f"{FLOATS} bfloat16_t"),
    *(
        Row(
            f"{SHAPE} Reduce{name}<T, Pattern::Reduce::{pattern}>(z, a, tmp, shape, true)",
            lambda a, b, f=f, axis=axis: f(rows(a), axis),
            "float",
            0.5,
            1.5,
            8,
        )
        for name, f in FOLDS.items()
        for pattern, axis in (("AR", 1), ("RA", 0))
    ),
    Row(
        "Sum(t, a, tmp, SumParams{8, 64, 60}); Adds(z, t, T(0), 8)", lambda a, b: rows(a)[:, :60].sum(1), low=0, slack=4
    ),
    Row(
        "Mean(t, a, tmp, MeanParams{8, 64, 60}); Adds(z, t, T(0), 8)",
        lambda a, b: rows(a)[:, :60].mean(1),
        low=0,
        slack=4,
    ),
    Row("CumSum(z, t, a, tmp, {8, 64})", lambda a, b: rows(a).cumsum(1), low=0, slack=8),
    Row(f"SoftMax(z, a, tmp, {INFO})", lambda a, b: softmax(a)),
    Row(f"SoftMax(b, t, u, a, {INFO}); SimpleSoftMax(z, t, u, a, {INFO})", lambda a, b: softmax(a)),
    Row(f"SoftmaxFlashV2(z, t, u, a, b, t, u, {INFO})", lambda a, b: unnormalised(a)),
    Row("LogSoftMax(z, t, u, a, LogSoftMaxTiling{}, {8, 64, 8, 64})", lambda a, b: np.log10(softmax(a)), slack=2),
    Row(
        "SoftmaxGrad(z, a, b, SoftMaxTiling{}, false, {8, 64, 8, 64})",
        lambda a, b: (rows(a) - rows(a * b).sum(1, keepdims=True)) * rows(b),
        low=0,
        high=0.2,
    ),
    Row(f"{rows_tiling('LayerNormTiling')} LayerNorm(z, t, u, a, b, b[64], tmp, 0.5, plan)", layer_norm, slack=2),
    Row(
        f"{rows_tiling('LayerNormTiling')} plan.originalHLength = 60; LayerNorm(t, z, u, a, b, b[64], tmp, 0.5, plan)",
        lambda a, b: rows(a).sum(1) / 60,
        "float",
        low=0,
    ),
    Row(
        "SoftMax(z, a, tmp, SoftMaxTiling{}, {8, 64, 8, 60})",
        lambda a, b: np.exp(rows(a)) / np.exp(rows(a)[:, :60]).sum(1, keepdims=True),
        "float",
        edges=False,
    ),
    Row(
        f"{rows_tiling('RmsNormTiling', 'plan.mainBshLength = N;')} RmsNorm(z, a, b, tmp, 0.5, plan)",
        lambda a, b: rows(a) / np.sqrt((rows(a) ** 2).mean(1, keepdims=True) + 0.5) * b[:64],
    ),
    Row(
        f"{SHAPE} uint32_t from[] = {{8, 1}}; Broadcast<T, 2, 1>(z, a, shape, from)", lambda a, b: np.repeat(a[:8], 64)
    ),
    Row(
        f"{SHAPE} uint32_t from[] = {{1, 64}}; Broadcast<T, 2, 0>(z, a, shape, from)",
        lambda a, b: np.tile(a[:64], 8),
        f"{FLOATS} int8_t",
    ),
    Row(
        "PadTiling plan; plan.srcHeight = 8, plan.srcWidth = 64, plan.srcOriWidth = 60;"
        "Pad(z, a, PadParams{0, 4, 7}, tmp, plan)",
        lambda a, b: np.where(np.arange(64) < 60, rows(a), 7),
    ),
    Row(
        "UnPadTiling plan; plan.srcHeight = 8, plan.srcWidth = 64; UnPad(z, a, UnPadParams{0, 4}, tmp, plan)",
        lambda a, b: rows(a)[:, :60],
    ),
    Row(
        f"{BYTE_MASK} DropOut(z, a, mask, tmp, 0.5f, DropOutShapeInfo{{8, 64, 64}})",
        lambda a, b: np.where(np.arange(N) % 3, 0, 2 * a),
    ),
    Row(f"{BYTE_MASK} Select(z, a, T(9), mask, tmp, {{8, 64, 64}})", lambda a, b: np.where(np.arange(N) % 3, a, 9)),
    Row("ReduceXorSum(z, a, b, tmp, N)", lambda a, b: (a ^ b).sum(), "int16_t", 0, 16),
    Row("ArithProgression(z, T(3), T(2), N)", lambda a, b: 3 + 2 * np.arange(N), NUMBERS),
    *(
        Row(
            f"{SHAPE} Floor(b, a, N); Reduce{name}<T, Pattern::Reduce::RA>(z, b, tmp, shape, true)",
            lambda a, b, f=f: f(rows(np.floor(a)), 0),
            "float",
            *bounds,
            edges=False,
        )
        for name, f, bounds in (("Any", np.any, (0, 1.1)), ("All", np.all, (0.9, 2)))
    ),
    Row(f"SoftmaxGradFront(z, a, b, {INFO})", lambda a, b: np.repeat(rows(a * b).sum(1), 8), "float", low=0, slack=4),
    Row(
        f"{SEPARATE} auto f = t.ReinterpretCast<float>();"
        "LayerNorm(z, f, f[64], a, b, b[64], 0.5f, tmp, {8, 64, 64}, plan)",
        layer_norm,
        slack=2,
    ),
    Row(
        "Duplicate(t, 1.0f, 8); Duplicate(u, 3.5f, 8); Normalize(z, t[64], t, u, a, b, b[64], tmp, 0.5f, {8, 64, 64})",
        lambda a, b: (rows(a) - 1) / 2 * b[:64] + b[64:128],
        "float",
    ),
    Row(
        f"{rows_tiling('DeepNormTiling')} DeepNorm(z, t, u, a, b, b[64], b, tmp, 2, 0.5, plan)",
        lambda a, b: layer_norm(2 * a + b, b),
        slack=4,
        limits=False,
    ),
    Row(
        "BatchNormTiling plan; plan.originalBLength = 8, plan.meanVarSize = 64;"
        f"{THREE_COPIES} BatchNorm(z, t, u, a, b, b[64], tmp, 0.5, plan)",
        lambda a, b: standardised(rows(a), 0) * b[:8, None] + b[64:72, None],
        slack=2,
        limits=False,
    ),
    Row(
        "GroupNormTiling plan; plan.n = 1, plan.c = 8, plan.g = 4, plan.d = 2, plan.hw = plan.hwAlignSize = 64;"
        f"{THREE_COPIES} GroupNorm(z, t, u, a, b, b[64], tmp, 0.5, plan)",
        lambda a, b: rows(standardised(a.reshape(4, -1), 1)) * b[:8, None] + b[64:72, None],
        slack=2,
    ),
    Row(
        f"{rows_tiling('LayerNormGradTiling', 'plan.tailSize = N;')}"
        "Duplicate(t, T(3.5), 16); Duplicate(u, T(1), 16);"
        "LayerNormGrad(t[512], z, b, a, t, u, b, tmp, 0.5, plan, LayerNormGradShapeInfo{})",
        lambda a, b: (a - 1) / 2,
    ),
    Row(
        f"{rows_tiling('LayerNormGradBetaTiling', 'plan.bshCurLength = N;')}"
        "LayerNormGradBeta(z, z[64], a, b, tmp, plan)",
        lambda a, b: [rows(a * b).sum(0), rows(b).sum(0)],
        low=0,
        slack=2,
    ),
    Row(
        "Duplicate(t, 0.0f, N); WelfordUpdate(z, u, b, t, a, tmp, {1, N, N, 0.25f})",
        lambda a, b: b + (a - b) / 4,
        "float",
    ),
    Row(
        "Duplicate(t, 0.0f, N);"
        "WelfordFinalize(u, u[8], a, t, tmp, WelfordFinalizePara{1, N, 1, N, 0, 0, 1.f / N, 1.f / N});"
        "Adds(z, u[8], 0.0f, 1)",
        lambda a, b: a.var(),
        "float",
        slack=4,
    ),
    Row("AscendQuant(z, a, tmp, 4, 3, N)", lambda a, b: np.rint((a * 4 + 3).astype(np.float16)), "half>int8_t"),
    Row(
        "AscendDequant(z, a, 0.5f, tmp, DequantParams{1, N, N})",
        lambda a, b: a / 2,
        "int32_t>float int32_t>bfloat16_t",
        high=99,
    ),
    Row(
        "AscendAntiQuant<T, R, false>(z, a, R(3), R(0.5), tmp, 1, AntiQuantShapeInfo{})",
        lambda a, b: (a + 3) / 2,
        "int8_t>half",
        high=99,
    ),
    Row(
        "auto at = local<uint32_t>(pipe, 2 * N); CreateVecIndex(at.ReinterpretCast<int32_t>(), 0, N);"
        "Sort<T, true>(t, a, at, u, N / 32); Extract(z, at, t, N / 32)",
        lambda a, b: a[descending(a)],
        slack=0,
    ),
    Row(
        "TopkTiling plan; plan.innerDataSize = 64 * 8 / sizeof(T);"
        "TopK(z, t.ReinterpretCast<int32_t>(), a, {}, {}, tmp, 16, plan, TopKInfo{8, 64, 64})",
        lambda a, b: [row[descending(row)][:16] for row in rows(a)],
        slack=0,
    ),
    Row(
        "TopkTiling plan; plan.innerDataSize = 128;"
        "TopK(z, t.ReinterpretCast<int32_t>(), a, {}, {}, tmp, 16, plan, TopKInfo{8, 64, 40})",
        lambda a, b: [row[descending(row)][:16] for row in rows(a)],  # the padding competes too
        "float",
        slack=0,
    ),
    Row("FasterGeluV2(z, a, N)", lambda a, b: a * (np.copysign(polynomial(a), a) + 0.5), slack=2),
    Row(
        f"{SHAPE} uint32_t from[] = {{8, 1}}; BroadCast<T, 2, 1>(z, a, shape, from)", lambda a, b: np.repeat(a[:8], 64)
    ),
    Row(
        f"{BYTE_MASK} SelectWithBytesMask(z, a, T(9), mask, tmp, SelectWithBytesMaskShapeInfo{{8, 64, 64}})",
        lambda a, b: np.where(np.arange(N) % 3, a, 9),
    ),
    Row(
        "Duplicate(t, -1.0f, 64); Duplicate(t[8], 5.0f, 8); DataCopy(z, a, N); PipeBarrier<PIPE_V>();"
        "assert(AdjustSoftMaxRes(z, t, std::bit_cast<uint32_t>(5.0f), 7, SoftMaxShapeInfo{8, 64, 8, 64}))",
        lambda a, b: np.where(np.arange(N) // 64 == 1, 7, a),
        "float",
    ),
    Row(
        "const SoftMaxShapeInfo shape{8, 64, 8, 64};"
        "SoftmaxFlashV2(z, t, u, a, b, t, u, SoftMaxFlashV2TilingFunc(shape, sizeof(T), sizeof(T), 4096), shape)",
        lambda a, b: unnormalised(a),
    ),
    Row(
        "static constexpr SoftmaxConfig kFixed{false, 8, 64};"
        "SoftMax<T, false, false, false, kFixed>(z, t, u, a, tmp, SoftMaxTiling{}, {8, 64, 8, 64})",
        lambda a, b: softmax(a),
    ),
    Row(
        "auto at = local<uint32_t>(pipe, N); CreateVecIndex(at.ReinterpretCast<int32_t>(), 0, N);"
        "LocalTensor<T> scores; Concat(scores, a, u, N / 16); Sort<T, false>(t, scores, at, u, N / 32);"
        "Extract(z, at, t[GetSortOffset<T>(32)], 1); assert(GetSortLen<T>(32) * sizeof(T) == 256)",
        lambda a, b: a[32:64][descending(a[32:64])],
        slack=0,
    ),
    Row(
        "static constexpr CumSumConfig kDown{false, false, false}; CumSum<T, kDown>(z, t, a, tmp, CumSumInfo{8, 64})",
        lambda a, b: rows(a).cumsum(0),
        "float",
        low=0,
    ),
    Row(
        "static constexpr LayerNormConfig kPlain{true, true}; auto f = t.ReinterpretCast<float>();"
        f"{SEPARATE} LayerNorm<T, T, false, kPlain>(z, f, f[64], a, b, b, 0.5f, tmp, LayerNormPara{{8, 64, 64}}, plan)",
        lambda a, b: standardised(rows(a), 1),
        slack=2,
    ),
    Row(
        "static constexpr NormalizeConfig kNoBeta{ReducePattern::AR, -1, true};"
        "Duplicate(t, 1.0f, 8); Duplicate(u, 3.5f, 8);"
        "Normalize<T, T, false, kNoBeta>(z, t[64], t, u, a, b, b, tmp, 0.5f, NormalizePara{8, 64, 64})",
        lambda a, b: (rows(a) - 1) / 2 * b[:64],
        "float",
    ),
    Row(
        "static constexpr WelfordUpdateConfig kInPlace{true}; Duplicate(t, 0.0f, N); Adds(z, b, 0.0f, N);"
        "WelfordUpdate<T, T, false, kInPlace>(z, t, z, t, a, tmp, WelfordUpdateParam{1, N, N, 0.25f})",
        lambda a, b: b + (a - b) / 4,
        "float",
    ),
    Row(
        "static constexpr AscendQuantConfig kFirst{64}; AscendQuant<T, false, kFirst>(z, a, tmp, 4, 3, N)",
        lambda a, b: np.rint((a * 4 + 3).astype(np.float16))[:64],
        "half>int8_t",
    ),
]

# Each call with the least space that it works in, as the vendor's library showed when it ran on our intrinsics.
LEAST_SPACE = [
    ("Erf(z, a, tmp, N)", "float", 384, lambda a: erf(a)),
    ("Tanh(z, a, tmp, N)", "half", 256, np.tanh),
    ("Sigmoid(z, a, tmp, N)", "float", 32, sigmoid),
    ("Gelu<T, true>(z, a, tmp, N)", "half", 384, gelu),
    ("Sin<T, true>(z, a, tmp, N)", "float", 256, np.sin),
    ("Floor(z, a, tmp, N)", "float", 0, np.floor),
    (f"{SHAPE} ReduceMax<T, Pattern::Reduce::AR>(z, a, tmp, shape, true)", "half", 256, lambda a: rows(a).max(1)),
    (f"{SHAPE} ReduceMin<T, Pattern::Reduce::RA>(z, a, tmp, shape, true)", "float", 1024, lambda a: rows(a).min(0)),
    (f"SoftMax(z, t, u, a, tmp, {INFO})", "float", 288, softmax),
    (f"SoftMax(z, t, u, a, tmp, {INFO})", "half", 576, softmax),
]
ROWS += [
    Row(f"tmp.SetSize({size}); {code}", lambda a, b, f=f: f(a), kind, slack=2) for code, kind, size, f in LEAST_SPACE
]

kernel, test_call_matches_numpy = formula_test(ROWS, "vector_formulas.h", N)
