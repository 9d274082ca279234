import math

import numpy as np
from formulas import FLOATS, KEPT, Row, formula_test

N = 512
INTEGERS = "int8_t uint16_t int32_t int64_t"
TRUTHS = "auto truths = z.ReinterpretCast<bool>();"
TO_BYTES = "half>uint8_t int64_t>uint8_t"
WHOLE = {"low": -2, "high": 3, "edges": False}


def by_method(name, algorithm):
    return f"static constexpr {name}Config config{{{name}Algo::{algorithm}}}; {name}<T, false, config>"


def philox(key, counter, rounds, count):
    """As Salmon et al. give it."""
    numbers = []
    for block in range(counter, counter + count // 4 + 1):
        (c0, c1, c2, c3), (k0, k1) = [block >> 32 * word & 0xFFFFFFFF for word in range(4)], key
        for _ in range(rounds):
            (high0, low0), (high1, low1) = divmod(0xD2511F53 * c0, 1 << 32), divmod(0xCD9E8D57 * c2, 1 << 32)
            c0, c1, c2, c3 = high1 ^ c1 ^ k0, low1, high0 ^ c3 ^ k1, low0
            k0, k1 = (k0 + 0x9E3779B9) % (1 << 32), (k1 + 0xBB67AE85) % (1 << 32)
        numbers += [c0, c1, c2, c3]
    return np.array(numbers[:count])


def test_the_reference_gives_the_published_philox_numbers():
    assert list(philox((0, 0), 0, 10, 4)) == [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]


def power(base, exponent):
    return base ** np.maximum(exponent, 0) * (exponent >= 0) + (exponent < 0) * (abs(base) == 1) * base ** (
        exponent % 2
    )


ROWS = [
    Row(f"{by_method('Sin', 'RADIAN_REDUCTION')}(z, a, 100)", lambda a, b: np.sin(a[:100])),
    Row(f"{by_method('Cos', 'RADIAN_REDUCTION')}(z, a, tmp)", lambda a, b: np.cos(a), "float"),
    Row(f"{by_method('Atan', 'POLYNOMIAL_APPROXIMATION')}(z, a)", lambda a, b: np.arctan(a), "float"),
    Row(f"{by_method('Tanh', 'SUBSECTION_COMPENSATION')}(z, a, tmp, 9)", lambda a, b: np.tanh(a[:9]), "float"),
    Row(f"{by_method('Erf', 'PADE_APPROXIMATION')}(z, a, N)", lambda a, b: np.vectorize(math.erf)(a), "float"),
    Row(f"{by_method('Fmod', 'ITERATION_COMPENSATION')}(z, a, b, N)", np.fmod, "float"),
    Row(f"{by_method('Power', 'DOUBLE_FLOAT_TECH')}(z, a, b, N)", np.power, "float bfloat16_t", low=0),
    Row(f"{by_method('Power', 'INTRINSIC')}(z, 2, b, N)", lambda a, b: 2.0**b, "half"),
    Row("Power(z, a, b, N)", power, "int8_t uint16_t int32_t", high=9, edges=False),
    # On registers these need no temporary space.
    Row("Erfc(z, a, LocalTensor<uint8_t>(), N)", lambda a, b: np.vectorize(math.erfc)(a), "float"),
    Row("Sign(z, a, LocalTensor<uint8_t>(), N)", lambda a, b: np.sign(a), "int64_t"),
    Row("Rint(z, a, tmp, 77)", lambda a, b: np.rint(a[:77]), slack=0),
    Row("Hypot(z, a, b)", np.hypot, "float bfloat16_t"),
    Row("Fma(z, a, b, a, N)", lambda a, b: a * b + a),
    Row("SinCos(z, z[64], a, tmp, 64)", lambda a, b: [np.sin(a[:64]), np.cos(a[:64])], "float"),
    Row("Clamp(z, a, T(-1), b, N)", lambda a, b: np.minimum(np.maximum(a, -1), b), "half int64_t", slack=0),
    Row("BitwiseAnd(z, a, b, N)", np.bitwise_and, INTEGERS),
    Row("BitwiseOr(z, a, b, 33)", lambda a, b: (a | b)[:33], "int8_t"),
    Row("BitwiseXor(z, a, b, N)", np.bitwise_xor, "int64_t"),
    Row("BitwiseNot(z, a, N)", lambda a, b: ~a, "uint16_t int64_t"),
    Row(f"{TRUTHS} LogicalAnd(truths, a, b, N)", np.logical_and, TO_BYTES, low=-2, high=2),
    Row(f"{TRUTHS} LogicalOr(truths, a, b, N)", np.logical_or, "int8_t>uint8_t", **WHOLE),
    Row(f"{TRUTHS} LogicalXor(truths, a, b, N)", np.logical_xor, "int8_t>uint8_t", **WHOLE),
    Row(f"{TRUTHS} LogicalNot(truths, a, N)", lambda a, b: a == 0, TO_BYTES),
    Row(f"{TRUTHS} LogicalAnds(truths, T(2), a, N)", lambda a, b: a != 0, "int8_t>uint8_t", **WHOLE),
    Row(f"{TRUTHS} b.SetValue(3, 0); LogicalOrs(truths, a, b[3], N)", lambda a, b: a != 0, "int8_t>uint8_t", **WHOLE),
    Row(f"{TRUTHS} IsNan(truths, a, N)", lambda a, b: np.isnan(a), "half>uint8_t"),
    Row("IsInf(z, a, tmp, N)", lambda a, b: np.isinf(a), "float"),
    Row("IsFinite(z, a, N)", lambda a, b: np.isfinite(a), "bfloat16_t"),
    Row(
        "auto truths = t.ReinterpretCast<bool>(); LogicalNot(truths, b, N); Where(z, a, T(7), truths, N)",
        lambda a, b: np.where(b == 0, a, 7),
        "int8_t int64_t",
    ),
    Row("Arange(z, T(1) << 60, T(-3), 21)", lambda a, b: (1 << 60) - 3 * np.arange(21), "int64_t"),
    Row("ArithProgression(z, T(2), T(0.5), 21)", lambda a, b: 2 + np.arange(21) / 2, "half"),
]

# A config's first field is reserved, so it changes nothing.
CONFIGURED = {
    "BitwiseAnd": ("z, a, b, N", np.bitwise_and, "int8_t"),
    "BitwiseOr": ("z, a, b, N", np.bitwise_or, "int8_t"),
    "BitwiseXor": ("z, a, b, N", np.bitwise_xor, "int8_t"),
    "BitwiseNot": ("z, a, N", lambda a, b: ~a, "int8_t"),
    "LogicalAnd": ("truths, a, b, N", np.logical_and, "int8_t"),
    "LogicalOr": ("truths, a, b, N", np.logical_or, "int8_t"),
    "LogicalXor": ("truths, a, b, N", np.logical_xor, "int8_t"),
    "LogicalNot": ("truths, a, N", lambda a, b: a == 0, "int8_t"),
    "LogicalAnds": ("truths, a, b, N", lambda a, b: np.logical_and(a[0], b), "int8_t"),
    "LogicalOrs": ("truths, a, b, N", lambda a, b: np.logical_or(a[0], b), "int8_t"),
    "Clamp": ("z, a, b, T(1), N", lambda a, b: np.minimum(np.maximum(a, b), 1), "int8_t"),
    "Fma": ("z, a, b, b, tmp, N", lambda a, b: a * b + b, "float"),
    "IsInf": ("z, a, N", lambda a, b: np.isinf(a), "float"),
    "IsNan": ("z, a, N", lambda a, b: np.isnan(a), "float"),
    "Rint": ("z, a, N", lambda a, b: np.rint(a), "float"),
    "SinCos": ("z, t, a, N", lambda a, b: np.sin(a), "float"),
}
ROWS += [
    Row(f"static constexpr {name}Config config{{}}; {TRUTHS} {name}<config>({arguments})", expected, types)
    for name, (arguments, expected, types) in CONFIGURED.items()
]

SHAPE = "uint32_t shape[] = {5, 99};"
FOLDS = {"Sum": (np.sum, "float int64_t"), "Mean": (np.mean, "float"), "Max": (np.max, "bfloat16_t int8_t")}
ROWS += [
    Row(
        f"{SHAPE} Reduce{name}<T, Pattern::Reduce::{pattern}, true>(z, a, shape, false)",
        lambda a, b, fold=fold, axis=axis: fold(a[:495].reshape(5, 99), axis),
        types,
        slack=8,
        limits=False,
    )
    for name, (fold, types) in FOLDS.items()
    for axis, pattern in enumerate(["RA", "AR"])
]

ROWS += [
    Row(
        "uint32_t from[] = {2, 1, 3, 1}, to[] = {2, 5, 3, 7}; BroadcastTiling tiling;"
        "GetBroadcastTilingInfo<T>(4, to, from, false, tiling); Broadcast(z, a, to, from, &tiling)",
        lambda a, b: np.broadcast_to(a[:6].reshape(2, 1, 3, 1), (2, 5, 3, 7)),
        "int8_t half int64_t",
    ),
    Row(
        "uint32_t from[] = {1, 5}, to[] = {3, 5}; Broadcast<T, 2, 0>(z, a, to, from)",
        lambda a, b: np.tile(a[:5], 3),
        "float",
    ),
    Row(
        "PhiloxRandom<10>(z, {1, 2}, {~0u, ~0u, 0, 0}, 301)",
        lambda a, b: philox((1, 2), 2**64 - 1, 10, 301),
        "uint32_t",
    ),
    Row(
        "PhiloxKey key = {5}; PhiloxCounter counter = {3};PhiloxRandom(z, key, counter, PhiloxRandomParams{16, 4, 12})",
        lambda a, b: philox((5, 0), 3, 7, 64).reshape(4, 16)[:, :12] % 2**23 / 2**23,
        "float",
        slack=0,
    ),
]

FALLING = "static constexpr SortConfig config{SortType::RADIX_SORT, true};"
MERGING = "static constexpr SortConfig config{SortType::MERGE_SORT, false};"
TOP = (
    "static constexpr TopKConfig config{{TopKAlgo::RADIX_SELECT, TopKOrder::SMALLEST, true}};"
    "TopK<T, false, false, false, TOPK_NORMAL, config>({values}, {indices}, a,"
    "{{}}, {{}}, tmp, 16, {{}}, {{2, 128, 100}})"
)
ROWS += [
    Row("Sort(z, a, 300)", lambda a, b: np.sort(a[:300]), f"{FLOATS} bfloat16_t {INTEGERS}", slack=0),
    Row(
        f"{FALLING} Sort<T, false, config>(t, z, a, tmp, 300)",
        lambda a, b: np.argsort(-a[:300], kind="stable"),
        "int16_t>uint32_t",
        limits=False,
    ),
    Row("Sort<T, T>(t, z, a, b, 77)", lambda a, b: b[np.argsort(a[:77], kind="stable")], "int64_t"),
    Row(
        f"{MERGING} Sort<T, false, config>(t, z, a, tmp, 96)",
        lambda a, b: np.argsort(a[:96], kind="stable"),
        "float>uint32_t",
    ),
    Row(
        TOP.format(values="z", indices="t.ReinterpretCast<int32_t>()"),
        lambda a, b: np.sort(a[:256].reshape(2, 128)[:, :100])[:, :16],
        "bfloat16_t int64_t",
        slack=0,
    ),
    Row(
        TOP.format(values="t", indices="z"),
        lambda a, b: np.argsort(a[:256].reshape(2, 128)[:, :100], kind="stable")[:, :16],
        "float>int32_t",
    ),
]


def normalized(a, b):
    """The padding of each row stays as it was."""
    rows = (a[:128].reshape(2, 64)[:, :50] - [[1], [2]]) / 2 * b[:50] + b[:50]
    return np.pad(rows, [(0, 0), (0, 14)], constant_values=KEPT)


FLOAT_ROOM = "auto f = t.ReinterpretCast<float>();"
ROWS += [
    Row(
        f"{FLOAT_ROOM} f(1) = 1; f(2) = 2; f(3) = f(4) = 4; PipeBarrier<PIPE_ALL>();"
        "Normalize<T, T>(z, f[5], f[1], f[3], a, b, b, {}, 0, {2, 50, 64})",
        normalized,
        "bfloat16_t",
        edges=False,
    ),
    Row(
        "static constexpr WelfordFinalizeConfig config{true}; Duplicate(t, 0, 64);"
        "WelfordFinalize<false, config>(z, z[1], a, t, tmp,"
        "WelfordFinalizePara{1, 64, 1, 64, 0, 0, 0, 1. / 64, 1. / 63})",
        lambda a, b: [a[:64].mean(), a[:64].var(ddof=1)],
        "float",
        edges=False,
    ),
]

LIMITS = ["Max", "Lowest", "Min", "Infinity", "NegativeInfinity", "QuietNaN", "DeNormMin"]
ROWS += [
    Row(
        "".join(f"z.SetValue({index}, NumericLimits<T>::{name}());" for index, name in enumerate(LIMITS)),
        lambda a, b, it=it: [it.max, it.min, it.tiny, np.inf, -np.inf, np.nan, it.smallest_subnormal],
        kind,
        slack=0,
    )
    for kind, it in {"half": np.finfo(np.float16), "float": np.finfo(np.float32)}.items()
]
ROWS += [
    Row("NumericLimits<T>::Lowest(z, 5)", lambda a, b: [-(2**15)] * 5, "int16_t"),
    Row("NumericLimits<half>::SignalingNaN(z.ReinterpretCast<half>(), 2)", lambda a, b: [0x7D00] * 2, "int16_t"),
]

kernel, test_call_matches_numpy = formula_test(ROWS, "vector_formulas.h", N, chip="950")
