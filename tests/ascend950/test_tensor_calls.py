"""The 950's basic tensor calls and copies, against NumPy."""

import numpy as np
from formulas import KEPT, Row, formula_test, steps

N = 512
COUNT = 203
BITS = "t.ReinterpretCast<uint8_t>()"
OFFSETS = "auto o = u.ReinterpretCast<uint32_t>(); for (int i = 0; i < 203; ++i) o.SetValue(i, (202 - i) * sizeof(T))"
INTO_UB = "DataCopyMVType::OUT_TO_UB"


def counted(name, rule, types, **more):
    return Row(f"{name}(z, a, b, {COUNT})", lambda a, b: rule(a, b)[:COUNT], types, **more)


def first(code, rule, types, **more):
    return Row(code, lambda a, b: rule(a, b)[:COUNT], types, **more)


def with_subnormals(name, rule, **more):
    config = f"static constexpr {name}Config c{{{name}Algo::PRECISION_1ULP_FTZ_FALSE}}"
    return first(f"{config}; {name}<T, c>(z, a, 203)", lambda a, b: rule(a), "float", **more)


def unsigned(rule):
    return lambda a, b: rule(a.view(np.uint64), b.view(np.uint64))


def flushed(values):
    return np.where(np.abs(values) < 2.0**-126, np.copysign(0, values), values)


def rounding_error(a, b):
    return a * b - (a * b).astype(np.float32)


def placed(*pieces):
    """`z` with each array from its start on."""
    z = np.full(N, KEPT, float)
    for start, values in pieces:
        z[start : start + np.size(values)] = np.ravel(values)
    return z


def in_turn(a, b):
    return np.stack([a, b], 1).ravel()


def with_index(values, index):
    return np.array([values[index], index])


ARITHMETIC = [
    counted("Add", np.add, "int8_t uint16_t bfloat16_t int64_t"),
    counted("Sub", np.subtract, "uint8_t uint32_t"),
    counted("Mul", np.multiply, "uint32_t int64_t"),
    counted("Max", unsigned(np.maximum), "uint64_t"),
    counted("Min", np.minimum, "int8_t bfloat16_t"),
    counted("Div", lambda a, b: np.trunc(a / b), "int32_t int64_t", low=1, high=999, edges=False),
    counted("And", np.bitwise_and, "int32_t uint8_t", high=99),
    counted("Prelu", lambda a, b: np.where(a < 0, a * b, a), "half"),
    counted("AbsSub", lambda a, b: abs(a - b), "float"),
    counted("FusedAbsSub", lambda a, b: abs(a - b), "half"),
    counted("ExpSub", lambda a, b: np.exp(a - b), "half>float"),
    counted("FusedExpSub", lambda a, b: np.exp(a - b), "float"),
    counted("MulCast", np.multiply, "int64_t>int32_t", low=-1e5, high=1e5, limits=False),
    counted("ShiftRight", np.right_shift, "int8_t int64_t", low=0, high=100, edges=False),
    counted("ShiftLeft", np.left_shift, "int16_t", low=0, high=20, edges=False),
    first("ShiftRight(z, a, 70, 203)", lambda a, b: -1 * (a < 0), "int32_t"),
    first("Duplicate(t, T(0), 203); Div(z, a, t, 203)", lambda a, b: np.full(N, -1), "int16_t int64_t"),
    first("Mul(z, a, b, 203); Neg(z, z, 203); MulAddDst(z, a, b, 203)", rounding_error, "float", slack=0, edges=False),
    first("Neg(z, a, 203)", lambda a, b: -a, "int8_t float"),
    first("Abs(z, a, 203)", lambda a, b: abs(a), "int64_t"),
    first("Subs(z, a, T(3), 203)", lambda a, b: a - 3, "int64_t"),
    first("Subs(z, T(3), a, 203)", lambda a, b: 3 - a, "half"),
    first("Divs(z, a, b[3], 203)", lambda a, b: a / b[3], "float", edges=False),
    first(
        "static constexpr BinaryConfig c{0}; Divs<BinaryDefaultType, true, c>(z, a[3], b, 203)",
        lambda a, b: a[3] / b,
        "float",
        edges=False,
    ),
    first("Adds(z, T(3), a, 203)", lambda a, b: a + 3, "int8_t"),
    first("Ands(z, a, T(5), 203); Ors(z, T(16), z, 203)", lambda a, b: a & 5 | 16, "uint16_t int64_t", high=99),
    Row("Subs(z, T(1), a, 64, 2, {1, 1, 8, 16})", lambda a, b: 1 - np.r_[a[:64], a[128:192]], "float"),
    first("MulsCast(z, a, 3.f, 203)", lambda a, b: a * 3, "float>half"),
    first("FusedMulsCast(z, 3.f, a, 203)", lambda a, b: a * 3, "float>half"),
    first("Mull(z, t, a, b, 203)", np.multiply, "int32_t", low=-2e9, high=2e9),
    first("Mull(t, z, a, b, 203)", lambda a, b: a * b >> 32, "int32_t uint32_t", low=-2e9, high=2e9),
    first("Truncate<T, RoundMode::CAST_FLOOR>(z, a, 203)", lambda a, b: np.floor(a), "half bfloat16_t float"),
    # Subnormals count as 0, unless the call asks to keep them.
    first("Ln(z, a, 203)", lambda a, b: np.log(flushed(a)), "float"),
    with_subnormals("Ln", np.log),
    with_subnormals("Sqrt", np.sqrt),
    with_subnormals("Rsqrt", lambda a: a**-0.5, low=0.1, edges=False),
    with_subnormals("Reciprocal", np.reciprocal),
    with_subnormals("Exp", np.exp, low=-100, high=-90, slack=0, edges=False),
    first("Exp(z, a, 203)", lambda a, b: 0 * a, "float", low=-100, high=-90, slack=0, edges=False),
    first(
        "static constexpr DivConfig c{DivAlgo::PRECISION_0ULP_FTZ_FALSE}; Div<T, c>(z, a, b, 203)", np.divide, "float"
    ),
    first(
        "SetSaturationFlag<SaturationMode::INT>(true); Add(z, a, b, 203); "
        "assert(GetSaturationFlag<SaturationMode::INT>()); ResetCtrlSpr<53, 53>()",
        lambda a, b: a.astype(float) + b,
        "int8_t int64_t",
        low=-128,
        high=127,
        edges=False,
    ),
    # Neither a count nor a mask that is one number changes the mask register.
    Row(
        "SetVectorMask<T>(5); Abs(t, a, 203); Abs(t, a, 9, 1, {}); Abs<T, false>(z, a, MASK_PLACEHOLDER, 1, {})",
        lambda a, b: abs(a[:5]),
        "float",
    ),
    # A register is loaded whole before it is stored.
    Row("Copy(t, a, 72); Abs(t, t[8], 64); Copy(z, t, 64)", lambda a, b: abs(a[8:72]), "float"),
]

CHOOSING = [
    first(
        f"Compare({BITS}, a, b, CMPMODE::LT, 203); Select(z, {BITS}, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, 203)",
        np.minimum,
        "int8_t int32_t bfloat16_t int64_t",
        edges=False,
    ),
    first(
        f"Compares({BITS}, T(2), a, CMPMODE::GT, 203); "
        f"Select(z, {BITS}, T(7), b, SELMODE::VSEL_TENSOR_SCALAR_MODE, 203)",
        unsigned(lambda a, b: np.where(a < 2, 7, b)),
        "uint64_t",
    ),
    Row(
        "Compare(z, a, b, CMPMODE::LT, 20, 1, {})",
        lambda a, b: np.packbits(np.r_[a[:20] < b[:20], np.zeros(44, bool)], bitorder="little"),
        "float>uint8_t",
    ),
    Row("ReduceSum(z, a, t, 403)", lambda a, b: a[:403].sum(), "int32_t int64_t"),
    Row(
        "ReduceSum(z, a, t, 403); assert(GetAccVal<T>() == z.GetValue(0))",
        lambda a, b: a[:403].sum(),
        "float",
        low=0,
        edges=False,
    ),
    Row("ReduceMax(z, a, a, 403, true)", lambda a, b: with_index(a, a[:403].argmax()), "int16_t int64_t", high=999),
    Row("ReduceDataBlock<ReduceType::MAX>(z, a, 8, 1, 1, 1, 8)", lambda a, b: [a[:8].max(), *[-np.inf] * 7], "float"),
]

MOVES = [
    first("Duplicate(z, a[5], 203)", lambda a, b: np.full(N, a[5]), "int8_t int64_t"),
    first("CreateVecIndex(z, T(-100), 203)", lambda a, b: np.arange(N) - 100, "int8_t half int64_t"),
    Row(
        "uint64_t n; GatherMask(t, a, 2, false, 0, {1, 1, 8, 0}, n); Abs<T, false>(z, a, MASK_PLACEHOLDER, 1, {})",
        lambda a, b: np.where(np.arange(64) % 2, abs(a[:64]), KEPT),
        "float",
    ),
    Row(
        "Copy(z.ReinterpretCast<fp4x2_e2m1_t>(), a.ReinterpretCast<fp4x2_e2m1_t>(), 33)", lambda a, b: a[:33], "uint8_t"
    ),
    Row("Brcb(z, a, 1, {1, 8})", lambda a, b: np.repeat(a[:8], 32), "uint8_t"),
    Row("Copy(z, a, 200, 2, {1, 1, 8, 0})", lambda a, b: placed((0, a[:200]), (256, a[:200])), "int8_t"),
    Row("Interleave(z, z[256], a, b, 256)", lambda a, b: in_turn(a[:256], b[:256]), "int8_t float"),
    Row("DeInterleave(z, z[256], a, b, 256)", lambda a, b: np.r_[a[:256], b[:256]].reshape(-1, 2).T, "int64_t"),
    Row("DeInterleave(z, z[256], a, 100)", lambda a, b: placed((0, a[:100:2]), (256, a[1:100:2])), "half"),
    Row(steps(OFFSETS, "Scatter(z, a, o, 0, 203)"), lambda a, b: a[202::-1], "int8_t float int64_t"),
    Row(steps(OFFSETS, "Scatter(z, a, o, 0, 64, 1, 8)"), lambda a, b: placed((139, a[63::-1])), "float"),
    Row(steps(OFFSETS, "Gather(z, a, o, 0, 203)"), lambda a, b: a[202::-1], "int8_t int64_t"),
]

COPIES = [
    Row(
        "NdDmaDci(); MultiCopyLoopInfo<2> loops{{9, 1}, {1, 7}, {7, 9}}; static constexpr MultiCopyConfig c; "
        "DataCopy<T, 2, c>(z, in, MultiCopyParams<T, 2>{loops, 0})",
        lambda a, b: a[:63].reshape(7, 9).T,
        "int8_t int64_t",
    ),
    Row(
        "DataCopy<T, 5>(z, in, {{{2, 0, 9, 0, 50}, {1, 3, 6, 18, 36}, {3, 2, 3, 2, 4}}, 0})",
        lambda a, b: np.lib.stride_tricks.as_strided(a, (4, 2, 3, 2, 3), np.array([50, 0, 9, 0, 2]) * 8),
        "float",
    ),
    Row(
        "DataCopy<T, 2>(z, in, NdDmaParams<T, 2>{{{1, 5}, {1, 8}, {5, 3}, {1, 2}, {2, 1}}, 7})",
        lambda a, b: np.pad(a[:15].reshape(3, 5), [(2, 1), (1, 2)], constant_values=7),
        "half",
    ),
    Row(
        "static constexpr NdDmaConfig c{true, 1, 2}; NdDmaLoopInfo<2> loops{{1, 5}, {1, 8}, {5, 3}}; "
        "DataCopy<T, 2, c>(z, in, {loops, 0})",
        lambda a, b: np.pad(a[:15].reshape(3, 5), (1, 2), "edge"),
        "float",
    ),
    Row(
        "DataCopyPad<T, PaddingMode::Compact>(z, in, DataCopyExtParams(3, 12, 4, 0, 0), {true, 0, 0, 7})",
        lambda a, b: np.r_[a[:12].reshape(3, 4)[:, :3].ravel(), [7] * 7],
        "float",
    ),
    Row("DataCopyPad(z, in, DataCopyExtParams(3, 32, -32, 0, 0), {})", lambda a, b: np.tile(a[:8], 3), "float"),
    Row(
        f"SetLoopModePara({{2, 3, 20, 64, 400, 256}}, {INTO_UB}); "
        f"DataCopyPad(z, in, DataCopyExtParams(2, 24, 0, 0, 0), DataCopyPadExtParams{{true, 0, 2, 7.f}}); "
        f"ResetLoopModePara({INTO_UB})",
        lambda a, b: placed(
            *[
                (16 * i + 64 * j + 8 * k, np.r_[a[5 * i + 100 * j + 6 * k :][:6], 7, 7])
                for i, j, k in np.ndindex(2, 3, 2)
            ]
        ),
        "float",
    ),
    Row(
        steps(
            "SetLoopModePara(LoopModeParams{2, 1, 64, 24, 0, 0}, DataCopyMVType::UB_TO_OUT); "
            "DataCopyPad<T, PaddingMode::Compact>(out, a, DataCopyExtParams(2, 12, 0, 0, 0)); "
            "ResetLoopModePara(DataCopyMVType::UB_TO_OUT)",
            "DataCopy(z, out, 16)",
        ),
        lambda a, b: np.r_[a[:6], a[16:22]],
        "float",
    ),
    Row(
        steps(
            "T* p = out.GetPhyAddr(0); assert(AtomicExch(p, T(5)) == 99); AtomicAdd(p, T(3)); "
            "AtomicMax(p + 1, T(120)); AtomicMin(p + 2, T(4)); AtomicCas(p + 3, T(99), T(1)); "
            "AtomicCas(p + 4, T(98), T(1))",
            "DataCopy(z, out, 8)",
        ),
        lambda a, b: [8, 120, 4, 1, KEPT],
        "uint32_t uint64_t",
    ),
]

ROWS = [*ARITHMETIC, *CHOOSING, *MOVES, *COPIES]
kernel, test_row = formula_test(ROWS, "vector_formulas.h", N, chip="950")
