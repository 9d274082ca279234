"""What computes on registers, in each of its three spellings, against NumPy."""

import inspect
import operator

import ml_dtypes
import numpy as np
from formulas import FLOATS, KEPT, TYPES, Row, formula_test

SIGNED = "int8_t int16_t int32_t int64_t"
WORDS = "int32_t uint32_t"
INTEGERS = f"{SIGNED} uint8_t uint16_t uint32_t"
REALS = f"{FLOATS} bfloat16_t"
FACTORS = f"{FLOATS} int16_t uint16_t {WORDS} int64_t"
ROWS = []


def add(code, twin, types="float", masked=0, **options):
    """`twin` takes a register of each input and their type, or fewer.

    `masked` is what the lanes outside `m` become, or None if the twin says.
    Several codes are spellings of one call, and all but the first are tried on the first type alone.
    """
    for number, spelling in enumerate([code] if isinstance(code, str) else code):
        for word in types.split()[: 1 if number else None]:
            dtype = np.dtype(TYPES[word.split(">")[0]])

            def expected(a, b, lanes=256 // dtype.itemsize, dtype=dtype):
                wanted = sum(each.default is each.empty for each in inspect.signature(twin).parameters.values())
                values = twin(*(a[:lanes], b[:lanes], dtype)[:wanted])
                return values if masked is None else np.where(np.arange(lanes) < lanes - 5, values, masked)

            ROWS.append(Row(spelling, expected, word, **options))


def spelled(names, arguments):
    """The C API takes no RegTensor."""
    vectors = ", ".join(f"v({word})" if word in "abz" else word for word in arguments.split(", "))
    return [f"{name}({vectors if name.startswith('asc_') else arguments})" for name in names.split()]


def flushed(values, dtype):
    return np.where(np.abs(values) < ml_dtypes.finfo(dtype).smallest_normal, np.copysign(0, values), values)


def enabled(values, otherwise):
    return np.where(np.arange(len(values)) < len(values) - 5, values, otherwise)


def padded(values, lanes):
    return np.pad(values, (0, lanes - len(values)))


def tree_sum(values, dtype, length):
    level = values.astype(dtype).reshape(-1, length)
    while level.shape[1] > 1:
        level = level[:, ::2] + level[:, 1::2]
    return level.ravel()


def quotient(a, b):
    return np.where(b == 0, -1, np.sign(a) * np.sign(b) * (np.abs(a) // np.maximum(np.abs(b), 1)))


def complex_rule(rule):
    return lambda a, b: rule(a.view(np.complex128), b.view(np.complex128)).view(np.float64)


# Element by element.
for names, twin, types in [
    ("Abs vabs asc_abs", lambda a: np.abs(a), f"{FLOATS} {SIGNED}"),
    ("Neg vneg asc_neg", lambda a: -a, f"{FLOATS} {SIGNED}"),
    ("Not vnot asc_not", lambda a: ~a, "int16_t uint8_t int64_t"),
    ("Relu vrelu asc_relu", lambda a: np.maximum(a, 0), f"{FLOATS} int32_t int64_t"),
    ("Exp vexp asc_exp", lambda a: np.exp(a), FLOATS),
    ("Sqrt vsqrt asc_sqrt", lambda a, _, t: np.sqrt(flushed(a, t)), FLOATS),
    ("Ln Log vln asc_ln", lambda a, _, t: np.log(flushed(a, t)), FLOATS),
    ("Log2", lambda a: np.log2(flushed(a, np.float32)), FLOATS),
    ("Log10", lambda a: np.log10(flushed(a, np.float32)), FLOATS),
    ("Truncate asc_rint", lambda a: np.rint(a), REALS),
    ("Truncate<T,RoundMode::CAST_FLOOR> asc_floor", lambda a: np.floor(a), REALS),
    ("Truncate<T,RoundMode::CAST_CEIL> asc_ceil", lambda a: np.ceil(a), "half"),
    ("Truncate<T,RoundMode::CAST_TRUNC> asc_trunc", lambda a: np.trunc(a), "float"),
    ("Truncate<T,RoundMode::CAST_ROUND> asc_round", lambda a: np.trunc(a + np.copysign(0.5, a)), "half"),
]:
    add(spelled(names, "z, a, m"), twin, types)
add("vtrc(z, a, ROUND_F, m, MODE_ZEROING)", lambda a: np.floor(a))
for names, twin, types in [
    ("Add vadd asc_add", lambda a, b: a + b, f"{REALS} {INTEGERS} uint64_t"),
    ("Sub vsub asc_sub", lambda a, b: a - b, f"{REALS} int8_t uint32_t int64_t"),
    ("Mul vmul asc_mul", lambda a, b: a * b, f"{FACTORS} bfloat16_t"),
    ("Div vdiv asc_div", lambda a, b, t: flushed(a, t) / flushed(b, t), FLOATS),
    ("Max vmax asc_max", lambda a, b: np.maximum(a, b), f"{REALS} {INTEGERS}"),
    ("Min vmin asc_min", lambda a, b: np.minimum(a, b), f"{REALS} uint8_t int64_t"),
    ("And vand asc_and", lambda a, b: a & b, "int32_t uint8_t int64_t"),
    ("Or vor asc_or", lambda a, b: a | b, "uint16_t"),
    ("Xor vxor asc_xor", lambda a, b: a ^ b, "int16_t"),
    ("Prelu vprelu asc_prelu", lambda a, b: np.where(a < 0, a * b, a), FLOATS),
    ("AbsSub FusedAbsSub vabsdif asc_abs_sub", lambda a, b: np.abs(a - b), f"{FLOATS} int64_t"),
    ("MulAddDst Mula vmula", lambda a, b: a * b + KEPT, f"{FACTORS} bfloat16_t"),
    ("MulDstAdd FusedMulDstAdd vmadd asc_madd", lambda a, b: a * KEPT + b, REALS),
]:
    add(spelled(names, "z, a, b, m"), twin, types)
add("Div(z, a, b, m)", quotient, "int16_t uint16_t int32_t int64_t", low=-40, high=40, limits=False)
add("Max(z, a, b, m)", lambda a, b: np.maximum(a.view(np.uint64), b.view(np.uint64)).view(np.int64), "uint64_t")
for names, twin, types in [
    ("Adds vadds asc_add_scalar", lambda a: a + 3, f"{REALS} uint8_t int64_t"),
    ("Muls vmuls asc_mul_scalar", lambda a: a * 3, FACTORS),
    ("Maxs vmaxs asc_max_scalar", lambda a: np.maximum(a, 3), "half int8_t"),
    ("Mins vmins asc_min_scalar", lambda a: np.minimum(a, 3), "float int64_t"),
    ("LeakyRelu vlrelu asc_leakyrelu", lambda a: np.where(a < 0, a * 3, a), FLOATS),
    ("Axpy vaxpy asc_axpy", lambda a: a * 3 + KEPT, f"{FLOATS} int64_t"),
    ("ShiftLefts vshls asc_shiftleft_scalar", lambda a: a << 3, INTEGERS),
    ("ShiftRights vshrs asc_shiftright_scalar", lambda a: a >> 3, INTEGERS),
]:
    add(spelled(names, "z, a, 3, m"), twin, types)
distances = {"low": 0, "high": 40, "edges": False}
add(spelled("ShiftLeft vshl asc_shiftleft", "z, a, b, m"), lambda a, b: a << b, "int32_t int8_t int64_t", **distances)
shifts_right = [f"Neg(a, a, all); {code}" for code in spelled("ShiftRight vshr asc_shiftright", "z, a, b, m")]
add(shifts_right, lambda a, b: -a >> b, "int16_t int64_t", **distances)
add("Add<T, MERGING>(z, a, b, m)", lambda a, b: a + b, "half int64_t", masked=KEPT)
add([*spelled("Move Copy asc_copy", "z, a, m"), "vmov(z, a, m, MODE_MERGING)"], lambda a: a, masked=KEPT)
add(["Move(z, a)", "vmov(z, a)"], lambda a: a, "int8_t", masked=None)

# What the numbers' tolerance would hide.
add("MulAddDst(z, a, b, m)", lambda a, b: a * b + KEPT, FLOATS, slack=0)
for code, zero in [("Max(a, a, b, m)", 0.0), ("Min(a, b, a, m)", -0.0)]:
    code = f"Duplicate(a, -0.f); Duplicate(b, 0.f); {code}; Duplicate(b, 1); Div(z, b, a, m)"
    add(code, lambda _, zero=zero: np.copysign(np.inf, zero))
add("Exp(z, a, m)", lambda a: flushed(np.exp(a), np.float16), "half", low=-12, high=-8, slack=0, edges=False)
for name, twin in [("Exp", lambda a: np.exp(a)), ("Ln", lambda a: np.log(a)), ("Sqrt", lambda a: np.sqrt(a))]:
    mode = f"static constexpr {name}SpecificMode mode = {{.algo = AscendC::{name}Algo::PRECISION_1ULP_FTZ_FALSE}}"
    add(f"{mode}; {name}<T, &mode>(z, a, m)", twin, "half", low=-12, high=-8, slack=0)
for name, twin in [("Log", lambda a: np.log(a)), ("Log2", lambda a: np.log2(a)), ("Log10", lambda a: np.log10(a))]:
    config = f"AscendC::{name}Config{{AscendC::{name}Algo::PRECISION_1ULP_FTZ_FALSE}}"
    add(f"static constexpr {name}SpecificMode mode = {{.algo = {config}.algo}}; {name}<T, &mode>(z, a, m)", twin)
add(
    "static constexpr DivSpecificMode mode = {MERGING, true, AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE};"
    "Div<T, &mode>(z, a, b, m)",
    lambda a, b: a / b,
    masked=KEPT,
    slack=0,
)

# Wide products, carries and comparisons.
big = {"low": -2e9, "high": 2e9}
add(spelled("Mull vmull asc_mull", "z, b, a, b, m"), lambda a, b: a * b, WORDS, **big)
add(spelled("Mull vmull asc_mull", "b, z, a, b, m"), lambda a, b: a * b >> 32, WORDS, **big)
SHOW_MASK = "Duplicate(z, 1, c)"
WORD = (1 << 32) - 1
for names, arguments, total in [
    ("Add AddCarryOut vaddc asc_add", "m", lambda a, b: (a & WORD) + (b & WORD)),
    ("Sub SubCarryOut vsubc asc_sub", "m", lambda a, b: (a & WORD) + (~b & WORD) + 1),
    ("AddC AddCarryOuts vaddcs asc_addc", "c, m", lambda a, b: (a & WORD) + (b & WORD) + (a < b)),
    ("SubC SubCarryOuts vsubcs asc_subc", "c, m", lambda a, b: (a & WORD) + (~b & WORD) + (a < b)),
]:
    codes = [f"Compare<T, CMPMODE::LT>(c, a, b, all); {code}" for code in spelled(names, f"c, z, a, b, {arguments}")]
    add(codes, total, "int32_t", **big)
    add(f"{codes[0]}; {SHOW_MASK}", lambda a, b, total=total: total(a, b) >> 32, WORDS, **big)
for name in ("eq", "ne", "lt", "le", "gt", "ge"):
    mode, holds = f"<T,CMPMODE::{name.upper()}>", getattr(operator, name)
    codes = [f"{code}; {SHOW_MASK}" for code in spelled(f"Compare{mode} vcmp_{name} asc_{name}", "c, a, b, m")]
    types = f"{REALS} {INTEGERS}" if name == "lt" else "int16_t float"
    add(codes, lambda a, b, holds=holds: holds(a, b) * 1, types)
    names = f"Compares{mode} CompareScalar{mode} vcmps_{name} asc_{name}_scalar"
    codes = [f"{code}; {SHOW_MASK}" for code in spelled(names, "c, a, 2, m")]
    add(codes, lambda a, holds=holds: holds(a, 2) * 1, "int32_t")
add(spelled("Select vsel asc_select", "z, a, b, m"), lambda a, b: enabled(a, b), "half uint8_t int64_t", masked=None)

# Fused with a cast. A lane obeys the bit of the source element that it converts.
ordinary = {"masked": None, "edges": False}
add(spelled("ExpSub FusedExpSub asc_exp_sub", "z, a, b, m"), lambda a, b: np.exp(a - b), edges=False)
add(
    [*spelled("ExpSub<R,T,RegLayout::ONE> asc_exp_sub_v2", "z, a, b, m"), "vexpdif(z, a, b, m, PART_ODD)"],
    lambda a, b: enabled(np.exp(a - b), 0)[1::2],
    "half>float",
    **ordinary,
)
for codes, slot in [
    (spelled("MulsCast FusedMulsCast asc_muls", "z, a, 3.f, m"), 0),
    ([*spelled("MulsCast<R,T,T,RegLayout::ONE> asc_muls_v2", "z, a, 3.f, m"), "vmulscvt(z, a, 3, m, PART_ODD)"], 1),
]:
    add(codes, lambda a, slot=slot: np.outer(enabled(3 * a, 0), np.eye(2)[slot]), "float>half", **ordinary)
add(
    "vcvt(z, a, m, ROUND_C, RS_ENABLE, PART_ODD, MODE_ZEROING)",
    lambda a: np.outer(enabled(np.ceil(a), 0), [0, 1]),
    "float>int16_t",
    **ordinary,
)

# Reductions.
add(
    spelled("Reduce ReduceSum vcadd asc_reduce_sum", "z, a, m"),
    lambda a, _, t: padded(tree_sum(enabled(a, 0), t, len(a)), len(a)),
    f"{FLOATS} {WORDS} int64_t",
    masked=None,
    slack=0,
)
add("Reduce(z, a, m)", lambda a: padded([enabled(a, 0).sum()], 64), "int16_t>int32_t uint16_t>uint32_t", masked=None)
for name, pick in [("Max", np.argmax), ("Min", np.argmin)]:

    def extreme(a, _, dtype, pick=pick):
        index = pick(a[:-5])
        return padded([a[index], np.array(index, f"u{dtype.itemsize}").view(dtype)], len(a))

    def of_blocks(a, pick=pick):
        blocks = np.split(a[:-5], np.arange(1, 8) * len(a) // 8)
        return padded([block[pick(block)] for block in blocks], len(a))

    mode, low = f"<ReduceType::{name.upper()}>", name.lower()
    codes = spelled(f"Reduce{mode} Reduce{name} vc{low} asc_reduce_{low}", "z, a, m")
    add(codes, extreme, f"{FLOATS} int16_t uint32_t int64_t", masked=None, slack=0)
    names = f"ReduceDataBlock{mode} Reduce{name}WithDataBlock vcg{low} asc_reduce_{low}_datablock"
    add(spelled(names, "z, a, m"), of_blocks, f"{FLOATS} int32_t", masked=None)
add(
    spelled("ReduceDataBlock ReduceSumWithDataBlock vcgadd asc_reduce_sum_datablock", "z, a, m"),
    lambda a, _, t: padded(tree_sum(enabled(a, 0), t, len(a) // 8), len(a)),
    f"{FLOATS} int32_t",
    masked=None,
    slack=0,
)
add(
    spelled("PairReduceElem PairReduceSum vcpadd asc_pair_reduce_sum", "z, a, m"),
    lambda a, _, t: padded(tree_sum(enabled(a, 0), t, 2), len(a)),
    FLOATS,
    masked=None,
)
for kind, c_kind, finish in [("FREQUENCY", "frequency", np.array), ("ACCUMULATE", "cumulative", np.cumsum)]:
    for half in (0, 1):
        names = f"Histograms<T,R,HistogramsBinType::BIN{half},HistogramsType::{kind}> asc_{c_kind}_histogram_bin{half}"

        def counts(a, finish=finish, half=half):
            return KEPT + finish(np.bincount(a[:-5], minlength=256)).reshape(2, 128)[half]

        add(spelled(names, "z, a, m"), counts, "uint8_t>uint16_t", masked=None, high=256)

# Filling and moving.
add(spelled("Duplicate vdup asc_duplicate_scalar", "z, -3, m"), lambda a: a * 0 - 3, f"{REALS} {SIGNED}", edges=False)
add(spelled("Duplicate vbr asc_duplicate_scalar", "z, 3"), lambda a: a * 0 + 3, "uint8_t", masked=None)
add("Duplicate<T, MERGING>(z, 3, m)", lambda a: a * 0 + 3, "int64_t", masked=KEPT)
add([*spelled("Duplicate asc_duplicate", "z, a, m"), "vdup(z, a, m, POS_LOWEST)"], lambda a: a[0], "half int64_t")
add(spelled("Arange vci asc_arange", "z, -3"), lambda a: np.arange(len(a)) - 3, f"{FLOATS} {SIGNED}", masked=None)
add(
    [*spelled("Arange<T,IndexOrder::DECREASE_ORDER> asc_arange_descend", "z, 5"), "vci(z, 5, DEC_ORDER)"],
    lambda a: np.arange(len(a))[::-1] + 5,
    masked=None,
)
for names, twin, types in [
    ("Pack asc_pack asc_pack_to_low", lambda a: np.r_[a, a * 0], "uint16_t>uint8_t int32_t>uint16_t uint64_t>uint32_t"),
    ("Pack<R,T,HighLowPart::HIGHEST> asc_pack_v2 asc_pack_to_high", lambda a: np.r_[a * 0, a], "uint32_t>uint16_t"),
]:
    add(spelled(names, "z, a"), twin, types, low=0, high=250, **ordinary)
widenings = "int8_t>int16_t uint16_t>uint32_t int32_t>int64_t"
add(spelled("UnPack asc_unpack_lower", "z, a"), lambda a: np.split(a, 2)[0], widenings, masked=None)
add(
    spelled("UnPack<R,T,HighLowPart::HIGHEST> asc_unpack_upper", "z, a"),
    lambda a: np.split(a, 2)[1],
    widenings,
    masked=None,
)
for names, arguments, twin in [
    ("Interleave vintlv asc_intlv", "z, b, a, b", lambda a, b: np.c_[a, b].ravel()[: len(a)]),
    ("Interleave", "a, z, a, b", lambda a, b: np.c_[a, b].ravel()[len(a) :]),
    ("DeInterleave vdintlv asc_deintlv", "z, b, a, b", lambda a, b: np.r_[a, b][::2]),
    ("DeInterleave", "a, z, a, b", lambda a, b: np.r_[a, b][1::2]),
]:
    add(spelled(names, arguments), twin, "float uint8_t", masked=None)
POSITIVE = "Compares<T, CMPMODE::GT>(c, b, 0, all)"
squeezes = spelled("Squeeze GatherMask asc_squeeze asc_squeeze_v2 asc_squeeze_with_status", "z, a, c")
squeezes += ["vsqz(z, a, c, MODE_NO_STORED)"]
add([f"{POSITIVE}; {code}" for code in squeezes], lambda a, b: padded(a[b > 0], len(a)), "half int8_t", masked=None)
codes = [f"{POSITIVE}; {code}" for code in spelled("Unsqueeze PrefixSum vusqz asc_unsqueeze", "z, c")]
add(codes, lambda _, b: np.cumsum(b > 0) - (b > 0), "int32_t int8_t", masked=None)
add(
    spelled("Gather vselr asc_gather", "z, a, b"),
    lambda a, b: a[b % len(a)],
    "uint16_t uint8_t uint32_t",
    masked=None,
    high=250,
)

# Complex numbers, and elements that are split over two registers.
for name, rule in [("Add", operator.add), ("Sub", operator.sub), ("Mul", operator.mul), ("Div", operator.truediv)]:
    for wide, part in [("complex32", "half"), ("complex64", "float")]:
        close = {"low": 1, "slack": 8, **ordinary}
        add(f"{name}(as<{wide}>(z), as<{wide}>(a), as<{wide}>(b), all)", complex_rule(rule), part, **close)
        code = f"auto x = split<{wide}>(b, a), y = split<{wide}>(a, b); {name}(x, x, y, all); join(z, x)"
        add(code, complex_rule(rule), part, **close)
add(
    "Muls(as<complex64>(z), as<complex64>(a), complex64(1, 2), all)",
    complex_rule(lambda a, _: a * (1 + 2j)),
    **ordinary,
)
add("Abs(z, as<complex64>(a), all)", lambda a: padded(np.abs(a.view(np.complex128)), 64), **ordinary)
add(
    "auto x = split<complex32>(a, b); Abs(z, x, all)",
    lambda a, b: np.abs(np.r_[a, b].view(np.complex128)),
    "half",
    **ordinary,
)
PAIRS = "auto x = split<T>(b, a), y = split<T>(a, b); uint32_t count = 59; c = UpdateMask<T, RegTraitNumTwo>(count)"
for code, twin in [
    ("Add(x, x, y, c)", lambda a, b: a + b),
    ("Mul(x, x, y, c)", lambda a, b: a * b),
    ("ShiftRights(x, x, 35, c)", lambda a: a >> 35),
    ("Compare<T, CMPMODE::GT>(c, x, y, c); Duplicate(x, -1, c)", lambda a, b: -1 * (a > b)),
    ("Arange(y, int64_t{1} << 40); Adds(x, y, 0, c)", lambda _: np.arange(32, 64) + (1 << 40)),
]:
    add(f"{PAIRS}; {code}; join(z, x)", twin, "int64_t", low=-1e15, high=1e15)
NO_SLOT = "static constexpr CastTrait trait = {.roundMode = RoundMode::CAST_FLOOR}"
add(
    f"{NO_SLOT}; auto x = split<T>(a, b); Cast<R, T, trait>(z, x, all)",
    lambda a, b: np.r_[a, b],
    "int64_t>float",
    **ordinary,
)
add(
    f"{NO_SLOT}; RegTensor<R, RegTraitNumTwo> x; Cast<R, T, trait>(x, a, m); join(z, x)",
    lambda a: enabled(np.floor(a), 0)[32:],
    "float>int64_t",
    **ordinary,
)
add(
    "RegTensor<R, RegTraitNumTwo> x; static_assert(RegTrait(x.trait).REG_NUM == 2); UnPack(x, a); join(z, x)",
    lambda a: a[32:],
    "int32_t>int64_t",
    masked=None,
)
add("auto x = split<T>(a, b); Pack(z, x)", lambda a, b: np.r_[a, b], "uint64_t>uint32_t", **ordinary)

kernel, test_row = formula_test(ROWS, "register_formulas.h", 512, chip="950")
