import ml_dtypes
import numpy as np
from formulas import FLOATS, INTEGERS, KEPT, NUMBERS, Row, formula_test, shifted_left, sorted_pairs, steps

N = 512
BINARY = {"Add": np.add, "Sub": np.subtract, "Mul": np.multiply, "Max": np.maximum, "Min": np.minimum}
REDUCTIONS = {"Sum": np.sum, "Max": np.max, "Min": np.min}
COMPARISONS = {
    "LT": np.less,
    "GT": np.greater,
    "EQ": np.equal,
    "LE": np.less_equal,
    "GE": np.greater_equal,
    "NE": np.not_equal,
}
ROUNDINGS = {
    **{"RINT": np.rint, "FLOOR": np.floor, "CEIL": np.ceil, "TRUNC": np.trunc},
    "ROUND": lambda a: np.trunc(a + np.copysign(0.5, a)),
}
BITS = "int16_t uint16_t"
WORDS = f"{NUMBERS} uint16_t uint32_t bfloat16_t"


def relu(a):
    return np.maximum(a, 0)


def toward(direction, a):
    """To half, with one of the directed roundings."""
    near = a.astype(np.float16)
    return np.where(
        (near - a) * direction < 0, np.nextafter(near, (direction * np.inf * np.ones_like(a)).astype(np.float16)), near
    )


def to_odd(a):
    down, up = toward(-1, a), toward(1, a)
    return np.where(down.view(np.uint16) & 1, down, up)


INDICES = "auto at = t.ReinterpretCast<uint32_t>(); CreateVecIndex(at.ReinterpretCast<int32_t>(), 0, N);"
ROWS = [
    *(Row(f"{name}(z, a, b, N)", f, NUMBERS) for name, f in BINARY.items()),
    *(Row(f"{name}(z, a, b, kLanes, kRepeats, {{1, 1, 1, 8, 8, 8}})", f, "half int32_t") for name, f in BINARY.items()),
    *(
        Row(f"{name}s(z, a, T(3), N)", lambda a, b, f=f: f(a, 3), NUMBERS)
        for name, f in BINARY.items()
        if name != "Sub"
    ),
    Row("Div(z, a, b, N)", np.divide, low=1),
    Row("z = a + b", np.add, NUMBERS),
    Row("z = a / b", np.divide, low=1),
    Row("Abs(z, a, N)", lambda a, b: abs(a)),
    Row("Exp(z, a, N)", lambda a, b: np.exp(a)),
    Row("Ln(z, a, N)", lambda a, b: np.log(a), low=0.5),
    Row("Sqrt(z, a, N)", lambda a, b: np.sqrt(a), low=0),
    Row("Rsqrt(z, a, N)", lambda a, b: 1 / np.sqrt(a), low=0.5),
    Row("Reciprocal(z, a, N)", lambda a, b: 1 / a, low=0.5),
    Row("Relu(z, a, N)", lambda a, b: relu(a), f"{FLOATS} int32_t"),
    Row("LeakyRelu(z, a, T(0.25), N)", lambda a, b: np.where(a < 0, a / 4, a)),
    Row("AddRelu(z, a, b, N)", lambda a, b: relu(a + b), f"{FLOATS} int16_t"),
    Row("SubRelu(z, a, b, N)", lambda a, b: relu(a - b), f"{FLOATS} int16_t"),
    Row("AddReluCast(z, a, b, N)", lambda a, b: relu(a + b), "float>half"),
    Row("SubReluCast(z, a, b, N)", lambda a, b: relu(a - b), "float>half int16_t>int8_t"),
    Row("MulCast(z, a, b, N)", lambda a, b: np.rint(a * b), "half>int8_t"),
    Row("Duplicate(z, R(2), N); MulAddDst(z, a, b, N)", lambda a, b: a * b + 2, f"{FLOATS} half>float"),
    Row("Duplicate(z, R(2), N); FusedMulAdd(z, a, b, N)", lambda a, b: a * 2 + b),
    Row("Duplicate(z, R(2), N); FusedMulAddRelu(z, a, b, N)", lambda a, b: relu(a * 2 + b)),
    Row("Duplicate(z, R(2), N); Axpy(z, a, T(3), N)", lambda a, b: a * 3 + 2, f"{FLOATS} half>float"),
    Row("Adds(z, b, T(0), N); MulAddDst(z, a, a, N)", lambda a, b: (a * a).astype(np.float16) + b, "half", slack=0),
    Row("Duplicate(z, T(7), N - 3)", lambda a, b: [7] * (N - 3), WORDS),
    Row("And(z, a, b, N)", np.bitwise_and, BITS, high=999),
    Row("Or(z, a, b, N)", np.bitwise_or, BITS, high=999),
    Row("Not(z, a, N)", lambda a, b: ~a, BITS, high=999),
    Row("ShiftLeft(z, a, T(3), N)", lambda a, b: a << 3, "uint32_t", high=999),
    *(
        Row("ShiftLeft(z, a, T(3), N)", lambda a, b, n=n: shifted_left(a, 3, n), f"int{n}_t", high=999)
        for n in (16, 32)
    ),
    Row("ShiftRight(z, a, T(3), N)", lambda a, b: a >> 3, f"{INTEGERS} uint32_t", low=-999, high=999),
    # Masks and strides.
    Row(
        "Add(z, a, b, 5, 2, {1, 1, 1, 8, 8, 8})",
        lambda a, b: np.where(np.arange(N) % 64 < 5, a + b, KEPT)[:128],
        "float",
    ),
    Row(
        "uint64_t mask[] = {0x5555555555555555, 0}; Abs(z, a, mask, 1, {1, 1, 8, 8})",
        lambda a, b: np.where(np.arange(N) % 2, KEPT, abs(a))[:64],
    ),
    Row("Abs(z, a, 64, 2, {1, 2, 8, 16})", lambda a, b: abs(a.reshape(-1, 2, 8)[:16, 0]), "float"),
    Row("Add(z, a, b, 64, 8, {1, 1, 0, 8, 8, 0})", lambda a, b: a + np.tile(b[:8], 64), "float"),
    Row(
        "SetMaskCount(); SetVectorMask<T, MaskMode::COUNTER>(100);"
        "Abs<T, false>(z, a, MASK_PLACEHOLDER, 1, {1, 1, 8, 8});"
        "SetMaskNorm(); ResetMask()",
        lambda a, b: abs(a[:100]),
    ),
    # Conversions.
    *(
        Row(
            f"Cast(z, a, RoundMode::CAST_{name}, N)",
            lambda a, b, f=f: f(a),
            "half>int32_t half>int16_t half>int8_t float>int32_t float>int64_t float>float bfloat16_t>int32_t",
            -100,
            100,
            0,
        )
        for name, f in ROUNDINGS.items()
    ),
    Row(
        "Cast(z, a, RoundMode::CAST_RINT, N)",
        lambda a, b: a,
        "float>half float>bfloat16_t int16_t>half int32_t>float int64_t>float",
        -3e4,
        3e4,
        0,
    ),
    Row(
        "Cast(z, a, RoundMode::CAST_NONE, N)",
        lambda a, b: a,
        "half>float bfloat16_t>float int8_t>half uint8_t>half int16_t>float int32_t>int64_t int64_t>int32_t",
        -99,
        99,
        0,
    ),
    Row("Cast(z, a, RoundMode::CAST_FLOOR, N)", lambda a, b: toward(-1, a), "float>half", slack=0),
    Row("Cast(z, a, RoundMode::CAST_CEIL, N)", lambda a, b: toward(1, a), "float>half", slack=0),
    Row("Cast(z, a, RoundMode::CAST_TRUNC, N)", lambda a, b: toward(-np.sign(a), a), "float>half", slack=0),
    Row("Cast(z, a, RoundMode::CAST_ODD, N)", lambda a, b: to_odd(a), "float>half", slack=0),
    Row("Cast(z, a, RoundMode::CAST_RINT, N)", lambda a, b: np.clip(np.rint(a), -128, 127), "half>int8_t", -999, 999),
    # Comparison and selection.
    *(
        Row(
            f"Compare(z, a, b, CMPMODE::{name}, N)",
            lambda a, b, f=f: np.packbits(f(a, b), bitorder="little"),
            "int32_t>uint8_t" if name == "EQ" else "half>uint8_t float>uint8_t",
        )
        for name, f in COMPARISONS.items()
    ),
    Row(
        "CompareScalar(z, a, T(1), CMPMODE::GT, N)",
        lambda a, b: np.packbits(a > 1, bitorder="little"),
        "half>uint8_t float>uint8_t",
    ),
    Row("Compare(tmp, a, b, CMPMODE::LT, N); Select(z, tmp, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, N)", np.minimum),
    Row(
        "Compare(tmp, a, b, CMPMODE::LT, N); Select(z, tmp, a, T(9), SELMODE::VSEL_TENSOR_SCALAR_MODE, N)",
        lambda a, b: np.where(a < b, a, 9),
    ),
    Row("uint64_t kept; GatherMask(z, a, 2, false, 0, {1, kRepeats, 8, 0}, kept)", lambda a, b: a[1::2], NUMBERS),
    # Reductions.
    *(
        Row(f"Reduce{name}(z, a, t, N - 5)", lambda a, b, f=f: f(a[:-5]), low=0.5, slack=4)
        for name, f in REDUCTIONS.items()
    ),
    *(
        Row(
            f"WholeReduce{name}(z, a, kLanes, kRepeats, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE)",
            lambda a, b, f=f: f(a.reshape(-1, 64), 1),
            "float",
            slack=8,
        )
        for name, f in REDUCTIONS.items()
    ),
    *(
        Row(
            f"BlockReduce{name}(z, a, kRepeats, kLanes, 1, 1, 8)",
            lambda a, b, f=f: f(a.reshape(-1, 16), 1),
            "half",
            slack=8,
        )
        for name, f in REDUCTIONS.items()
    ),
    Row("PairReduceSum(z, a, kRepeats, kLanes, 1, 1, 8)", lambda a, b: a.reshape(-1, 2).sum(1)),
    Row(
        "ReduceMax(u, a, t, N, true); z.SetValue(0, u.ReinterpretCast<uint32_t>().GetValue(1))",
        lambda a, b: a.argmax(),
        "float>int32_t",
    ),
    # Moving elements.
    Row("DataCopy(z, a, N)", lambda a, b: a, f"{WORDS} int8_t int64_t"),
    Row("DataCopy(z, in, DataCopyParams{4, 2, 1, 0})", lambda a, b: a[:96].reshape(4, 24)[:, :16], "float"),
    Row(
        "DataCopyPad(z, in, DataCopyExtParams{2, 20, 4, 0, 0}, DataCopyPadExtParams<T>{true, 1, 2, 9})",
        lambda a, b: [9, *a[:5], 9, 9, 9, *a[6:11], 9, 9],
        "float int32_t",
    ),
    Row("Copy(z, a, kLanes, kRepeats, {1, 1, 8, 8})", lambda a, b: a, NUMBERS),
    Row("Brcb(z, a, 4, {1, 8})", lambda a, b: np.repeat(a[:32], 8), "float uint32_t"),
    Row("CreateVecIndex(z, T(5), N)", lambda a, b: np.arange(5, 5 + N), NUMBERS),
    Row(
        "Muls(b, b, 4, N); Gather(z, a, b.ReinterpretCast<uint32_t>(), 0, N)",
        lambda a, b: a[b],
        "int32_t",
        0,
        N,
        edges=False,
    ),
    Row("Transpose(z, a)", lambda a, b: a[:256].reshape(16, 16).T, "half int16_t"),
    Row(f"{INDICES} Sort32(z, a, at, 1)", lambda a, b: sorted_pairs(a, 32), "float", slack=0),
    Row(
        f"{INDICES} Sort32(u, a, at, 2); uint16_t lengths[] = {{32, 32, 0, 0}};"
        "MrgSort(z, MrgSortSrcList<T>(u, u[64], u, u), MrgSort4Info(lengths, false, 3, 1))",
        lambda a, b: sorted_pairs(a, 64),
        "float",
        slack=0,
    ),
    *(
        Row(
            f"DataCopy(out, a, N); PipeBarrier<PIPE_ALL>(); SetAtomic{name}<T>(); DataCopy(out, b, N); SetAtomicNone();"
            "PipeBarrier<PIPE_ALL>(); DataCopy(z, out, N)",
            BINARY[name],
            f"{NUMBERS} int8_t bfloat16_t",
        )
        for name in ("Add", "Max", "Min")
    ),
    Row("for (int i = 0; i < N; ++i) z.SetValue(i, a.GetValue(i) + b(i))", np.add, "float int8_t"),
    Row("for (int i = 0; i < N; ++i) z.SetValue(i, a.GetValue(i) + b(i))", np.add, "int64_t", limits=False),
    Row(
        "Gatherb(z, a, (Duplicate(b, 64, 8), b.ReinterpretCast<uint32_t>()), 1, {1, 8})",
        lambda a, b: np.tile(a[16:24], 8),
        "uint32_t",
    ),
    Row(
        "uint64_t to[16], from[16];"
        "for (int i = 0; i < 16; ++i) to[i] = z[16 * i].GetPhyAddr(), from[i] = a[16 * i].GetPhyAddr();"
        "TransDataTo5HD<T>(to, from, {})",
        lambda a, b: a[:256].reshape(16, 16).T,
        "half int16_t",
    ),
    Row("DataCopy(z, in, DataCopyParams(1, N * sizeof(T) / 32, 0, 0), DataCopyEnhancedParams())", lambda a, b: a),
    # Other spellings.
    Row("RepeatReduceSum(z, a, kRepeats, kLanes, 0, 1, 1, 8)", lambda a, b: a.reshape(-1, 64).sum(1), "float", slack=8),
    Row(
        "ReduceRepeat<ReduceType::SUM>(z, a, kLanes, kRepeats, 1, 1, 8)",
        lambda a, b: a.reshape(-1, 128).sum(1),
        "half",
        0,
        slack=4,
    ),
    Row(
        "ReduceDataBlock<ReduceType::MAX>(z, a, kLanes, kRepeats, 1, 1, 8)",
        lambda a, b: a.reshape(-1, 8).max(1),
        "float",
    ),
    Row("ReducePairElem<ReduceType::SUM>(z, a, kLanes, kRepeats, 1, 1, 8)", lambda a, b: a.reshape(-1, 2).sum(1)),
    Row(
        "ReduceSum(u, a, t, 64); z.SetValue(0, std::bit_cast<float>(int(GetAccVal())))",
        lambda a, b: a[:64].sum(),
        "float",
        slack=8,
    ),
    Row("Compares(z, a, T(1), CMPMODE::LE, N)", lambda a, b: np.packbits(a <= 1, bitorder="little"), "half>uint8_t"),
    Row("Duplicate(z, R(2), N); MulAddRelu(z, a, b, N)", lambda a, b: relu(a * 2 + b)),
    Row("SetDeqScale(half(0.5)); AddDeqRelu(z, a, b, N)", lambda a, b: relu((a + b) / 2), "int32_t>half", -99, 99),
    Row("SetDeqScale(half(0.5)); Cast(z, a, RoundMode::CAST_NONE, N)", lambda a, b: a / 2, "int32_t>half", -99, 99),
    Row(
        "SetDeqScale(2, 1, true); CastDeq<R, T, false, false>(z, a, 16)", lambda a, b: a[:16] * 2 + 1, "int16_t>int8_t"
    ),
    Row(
        "AscendCUtils::SetMask<T>(5); Abs<T, false>(z, a, MASK_PLACEHOLDER, 1, {}); ResetMask()",
        lambda a, b: abs(a[:5]),
    ),
    Row(
        "using Tensor = const LocalTensor<T>&;void (*f)(Tensor, Tensor, Tensor, const int32_t&) = Mul;f(z, a, b, N)",
        np.multiply,
    ),
    Row(
        "using Tensor = const LocalTensor<T>&;"
        "void (*f)(Tensor, Tensor, Tensor, uint64_t, uint8_t, const BinaryRepeatParams&) = Sub;"
        "f(z, a, b, kLanes, kRepeats, {})",
        np.subtract,
    ),
    # The scalar unit.
    Row(
        "z.SetValue(0, ScalarCast<T, R, RoundMode::CAST_CEIL>(a.GetValue(0)))",
        lambda a, b: np.ceil(a[0]),
        "float>int32_t",
        1,
    ),
    Row(
        "z.SetValue(0, CountLeadingZero(12));"
        "z.SetValue(1, GetBitCount<1>(12));"
        "z.SetValue(2, GetSFFValue<1>(12));"
        "z.SetValue(3, CountBitsCntSameAsSignBit(-12))",
        lambda a, b: [60, 2, 2, 59],
        "int32_t",
    ),
    Row(
        "set_st_atomic_cfg(ATOMIC_S32, ATOMIC_SUM); T* at = (T*)result; st_atomic<T>(5, at); st_atomic<T>(6, at);"
        "z.SetValue(0, ld_dev(at, 0))",
        lambda a, b: KEPT + 11,
        "int32_t",
    ),
    # Exactly, so that a subnormal that was flushed would show.
    *(Row(f"{name}(z, a, b, N)", f, FLOATS, slack=0) for name, f in BINARY.items()),
    Row("Mul(z, a, a, N)", lambda a, b: a * a, "half", -0.004, 0.004, slack=0),
    # Copies.
    Row(
        "SetPadValue<T>(7); DataCopyPad(z, in, DataCopyParams(1, 20, 0, 0), DataCopyPadParams(false, 0, 3, 0))",
        lambda a, b: [*a[:5], 7, 7, 7],
        "float",
    ),
    Row(
        "SliceInfo to[] = {{0, 15, 0, 1, 16}, {0, 1, 0, 1, 2}}, from[] = {{8, 31, 8, 1, 64}, {1, 3, 1, 1, 8}};"
        "DataCopy(z, in, to, from, 2)",
        lambda a, b: a.reshape(8, 64)[1:4:2, [*range(8, 16), *range(24, 32)]],
        "float",
    ),
    Row(
        steps("DataCopy(out, a, Nz2NdParamsFull(1, 16, 32, 1, 16, 32, 1))", "DataCopy(z, out, N)"),
        lambda a, b: a.reshape(2, 16, 16).transpose(1, 0, 2),
        "half",
    ),
    Row(
        steps(
            "SetAtomicAdd<float>(); SetAtomicType<T>(); DataCopy(out, a, N)",
            "DisableDmaAtomic(); DataCopy(out, b, 8)",
            "DataCopy(z, out, N)",
        ),
        lambda a, b: [*b[:8], *(a + KEPT)[8:]],
        "int32_t",
    ),
    Row(steps("InitGlobalMemory(out, 100, T(7))", "DataCopy(z, out, N)"), lambda a, b: [7] * 100),
    Row(
        steps("pipe.InitSpmBuffer(out, N * sizeof(T)); pipe.WriteSpmBuffer(a, N)", "pipe.ReadSpmBuffer(z, N)"),
        lambda a, b: a,
    ),
    Row("Copy(z, a, kLanes, 2, CopyRepeatParams(1, 1, 8, 0))", lambda a, b: np.tile(a[:64], 2), "float"),
    Row("Brcb(z, a, 1, BrcbRepeatParams(1, 8))", lambda a, b: np.repeat(a[:8], 16), "half"),
    Row(
        "Duplicate(b, 32, 8); Gatherb(z, a, b.ReinterpretCast<uint32_t>(), 1, GatherRepeatParams(1, 8))",
        lambda a, b: np.tile(a[8:16], 8),
        "uint32_t",
    ),
    Row(
        "Transpose(z, a, tmp, TransposeParamsExt(2, 4, 4, 16, TransposeType::TRANSPOSE_NCHW2NHWC))",
        lambda a, b: a.reshape(2, 4, 64).transpose(0, 2, 1),
    ),
    Row(
        "T *to[16], *from[16]; for (int i = 0; i < 16; ++i) to[i] = at(z[16 * i]), from[i] = at(a[16 * i]);"
        "TransDataTo5HDImpl(to, from, TransDataTo5HDParams())",
        lambda a, b: a[:256].reshape(16, 16).T,
        "half",
    ),
    # Special registers.
    Row("Abs(z, a, kLanes, 2, UnaryRepeatParams(1, 1, 8, 0))", lambda a, b: np.tile(abs(a[:64]), 2), "float"),
    *(
        Row(
            f"{on}; assert(GetSaturationFlag<SaturationMode::FLOAT>() && (GetCtrlSpr<48, 48>() == 0)); Mul(z, a, b, N)",
            lambda a, b: np.clip(np.nan_to_num(a * b), -65504, 65504),
            "half",
            -999,
            999,
        )
        for on in (
            "SetSaturationFlag<SaturationMode::FLOAT>(true)",
            "SetCtrlSpr<48, 48>(0)",
            "ResetCtrlSpr<48, 48>()",
            "AscendCUtils::SetOverflow(0)",
        )
    ),
    Row(
        "float scales[16]; int16_t offsets[16]; bool signs[16];"
        "for (int i = 0; i < 16; ++i) scales[i] = 2, offsets[i] = i, signs[i] = true;"
        "SetDeqScale(t.ReinterpretCast<uint64_t>(), VdeqInfo(scales, offsets, signs));"
        "CastDequant<R, T, true, false>(z, a, 16)",
        lambda a, b: a[:16] * 2 + np.arange(16),
        "int16_t>int8_t",
    ),
    Row(
        "Compare(a, b, CMPMODE::LT, kLanes, BinaryRepeatParams()); GetCmpMask(z)",
        lambda a, b: np.packbits(a[:128] < b[:128], bitorder="little"),
        "half>uint8_t",
    ),
    Row(
        "Compare(tmp, a, b, CMPMODE::LT, N); SetCmpMask(tmp); Select<T, SELMODE::VSEL_CMPMASK_SPR>(z, a, b, 1, {})",
        lambda a, b: np.where(a < b, a, b)[:64],
        "float",
    ),
    Row(
        "uint64_t kept; GatherMask(t, a, 3, false, 0, GatherMaskParams(1, kRepeats, 8, 0), kept);"
        "z.SetValue(0, kept); z.SetValue(1, AscendCUtils::GetRsvdCnt())",
        lambda a, b: [N // 4] * 2,
        "int32_t",
    ),
    Row(
        "WholeReduceSum(t, a, kLanes, kRepeats, 1, 1, 8); z.SetValue(0, GetReduceRepeatSumSpr<T>())",
        lambda a, b: a.sum(),
        "float",
        low=0,
        slack=4,
    ),
    *(
        Row(
            f"WholeReduceMax(t, a, kLanes, kRepeats, 1, 1, 8); T most, where; {name}(most, where);"
            "z.SetValue(0, most); z.SetValue(1, std::bit_cast<uint32_t>(where))",
            lambda a, b: [a.max(), a.argmax()],
            "float",
        )
        for name in ("GetReduceMaxMinCount", "GetReduceRepeatMaxMinSpr")
    ),
    Row(
        f"{INDICES} Sort32(u, a, at, 2); uint16_t lengths[] = {{32, 32, 0, 0}}, taken[4];"
        "MrgSort(b, MrgSortSrcList<T>(u, u[64], u, u), MrgSort4Info(lengths, true, 3, 1));"
        "GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]); z.SetValue(0, taken[0]); z.SetValue(1, taken[1])",
        lambda a, b: (a[:64].reshape(2, 32) >= a[:64].reshape(2, 32).min(1).max()).sum(1),
        "float",
        edges=False,
    ),
    Row(
        "for (int i = 0; i < N; ++i) z.SetValue(i, ToFloat(ToBfloat16(a.GetValue(i))))",
        lambda a, b: a.astype(ml_dtypes.bfloat16).astype(float),
        "float",
        slack=0,
    ),
]

kernel, test_call_matches_numpy = formula_test(ROWS, "vector_formulas.h", N)
