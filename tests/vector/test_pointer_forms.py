"""The compiler's intrinsics and the C API, which name the same instructions differently."""

from functools import partial

import numpy as np
from formulas import FLOATS, INTEGERS, KEPT, NUMBERS, TYPES, Row, formula_test, shifted_left, sorted_pairs, steps

N = 512
BITS = "int16_t uint16_t"
Z, A, B = "(R*)z.GetPhyAddr()", "(T*)a.GetPhyAddr()", "(T*)b.GetPhyAddr()"
TWOS = "Duplicate(z, R(2), N); PipeBarrier<PIPE_V>();"


def relu(a):
    return np.maximum(a, 0)


# By the intrinsic's name and the C API's.
ONE_SOURCE = {
    ("vabs", "abs"): (np.abs, FLOATS),
    ("vexp", "exp"): (np.exp, FLOATS),
    ("vln", "log"): (np.log, FLOATS),
    ("vsqrt", "sqrt"): (np.sqrt, FLOATS),
    ("vrsqrt", "rsqrt"): (lambda a: 1 / np.sqrt(a), FLOATS),
    ("vrec", "rcp"): (np.reciprocal, FLOATS),
    ("vrelu", "relu"): (relu, f"{FLOATS} int32_t"),
    ("vnot", "not"): (np.invert, BITS),
}
TWO_SOURCES = {
    ("vadd", "add"): (np.add, NUMBERS),
    ("vsub", "sub"): (np.subtract, NUMBERS),
    ("vmul", "mul"): (np.multiply, NUMBERS),
    ("vdiv", "div"): (np.divide, FLOATS),
    ("vmax", "max"): (np.maximum, NUMBERS),
    ("vmin", "min"): (np.minimum, NUMBERS),
    ("vand", "and"): (np.bitwise_and, BITS),
    ("vor", "or"): (np.bitwise_or, BITS),
    ("vaddrelu", "add_relu"): (lambda a, b: relu(a + b), FLOATS),
    ("vsubrelu", "sub_relu"): (lambda a, b: relu(a - b), FLOATS),
    ("vmla", "fma"): (lambda a, b: a * b + 2, FLOATS),
    ("vmadd", "mul_add"): (lambda a, b: a * 2 + b, FLOATS),
    ("vmaddrelu", "mul_add_relu"): (lambda a, b: relu(a * 2 + b), FLOATS),
}
WITH_THREE = {
    ("vadds", "add_scalar"): (lambda a: a + 3, NUMBERS),
    ("vmuls", "mul_scalar"): (lambda a: a * 3, NUMBERS),
    ("vmaxs", "max_scalar"): (lambda a: np.maximum(a, 3), NUMBERS),
    ("vmins", "min_scalar"): (lambda a: np.minimum(a, 3), NUMBERS),
    ("vaxpy", "axpy"): (lambda a: a * 3 + 2, FLOATS),
    ("vlrelu", "leakyrelu"): (lambda a: np.where(a < 0, a * 3, a), FLOATS),
    ("vshr", "shiftright"): (lambda a: a >> 3, INTEGERS),
}
REDUCTIONS = {
    ("vcgadd", "datablock_reduce_sum"): lambda a: a.reshape(-1, 8).sum(1),
    ("vcgmax", "datablock_reduce_max"): lambda a: a.reshape(-1, 8).max(1),
    ("vcgmin", "datablock_reduce_min"): lambda a: a.reshape(-1, 8).min(1),
    ("vcpadd", "pair_reduce_sum"): lambda a: a.reshape(-1, 2).sum(1),
    ("vcadd", "repeat_reduce_sum"): lambda a: a.reshape(-1, 64).sum(1),
}
COMPARISONS = {
    **{"lt": np.less, "gt": np.greater, "le": np.less_equal, "ge": np.greater_equal},
    **{"eq": np.equal, "ne": np.not_equal},
}
OFFSETS = "auto offsets = local<uint32_t>(pipe, N); for (int i = 0; i < N; ++i) offsets.SetValue(i, {});"
INDICES = OFFSETS.format("i")
BACK = "DataCopy(z, out, N)"
ROUNDINGS = {
    **{("r", "rn"): np.rint, ("f", "rd"): np.floor, ("c", "ru"): np.ceil, ("z", "rz"): np.trunc},
    ("a", "rna"): lambda a: np.trunc(a + np.copysign(0.5, a)),
}
TYPE_NAMES = {
    **{"half": ("f16", "half"), "float": ("f32", "float"), "bfloat16_t": ("bf16", "bfloat16")},
    **{f"int{bits}_t": (f"s{bits}", f"int{bits}") for bits in (8, 16, 32, 64)},
    "uint8_t": ("u8", "uint8"),
}
ROUNDED = "float>float float>int16_t float>int32_t float>int64_t half>int8_t half>uint8_t half>int16_t half>int32_t"
EXACT = "half>float bfloat16_t>float int8_t>half uint8_t>half int16_t>float int32_t>int16_t int32_t>int64_t"
EXACT += " int64_t>int32_t"
# With inputs large enough to need rounding.
NARROWED = {"float>half": 100, "float>bfloat16_t": 100, "int16_t>half": 3e4, "int32_t>float": 2e9, "int64_t>float": 2e9}
OTHER_ROUNDINGS = {"float>half": [("", ""), ("o", "ro")], "int16_t>half": [("", "")], "int32_t>float": [("", "")]}


def both(names, operands, strides, expected, types, start=TWOS, **options):
    yield Row(f"{start} {names[0]}({Z}, {operands}, kRepeats, {strides})", expected, types, **options)
    yield Row(f"{start} asc_{names[1]}({Z}, {operands}, N)", expected, types, **options)


def casts(pair, suffixes, expected, most=100):
    sources, results = (TYPE_NAMES[name] for name in pair.split(">"))
    strides = "1, 1, 8 * sizeof(R) / kWider, 8 * sizeof(T) / kWider"
    intrinsic = f"vconv_{sources[0]}2{results[0]}{suffixes[0]}({Z}, {A}, N * kWider / 256, {strides})"
    call = f"asc_{sources[1]}2{results[1]}{'_' * bool(suffixes[1])}{suffixes[1]}({Z}, {A}, N)"
    for code in (f"constexpr int kWider = std::max(sizeof(T), sizeof(R)); {intrinsic}", call):
        yield Row(code, lambda a, b: expected(a), pair, -most, most, 0)


def rounded(values, dtype, suffix):
    """To a narrower float type, by the intrinsics' suffix."""
    nearest = values.astype(dtype)
    error = nearest.astype(np.longdouble) - values  # wide enough for a 64-bit integer
    below = np.where(error > 0, np.nextafter(nearest, dtype(-np.inf)), nearest).astype(np.float64)
    above = np.where(error < 0, np.nextafter(nearest, dtype(np.inf)), nearest).astype(np.float64)
    inward, outward = np.where(values < 0, [above, below], [below, above])
    tie = values - below == above - values
    odd = inward.astype(dtype).view(f"u{nearest.itemsize}") & 1
    by_suffix = {"f": below, "c": above, "z": inward, "o": np.where(odd, inward, outward)}
    return by_suffix.get(suffix, np.where(tie & (suffix == "a"), outward, nearest.astype(np.float64)))


def nibbles(values):
    lanes = np.clip(np.nan_to_num(values), -8, 7).astype(np.int64) & 15
    return lanes[::2] | lanes[1::2] << 4


def four_bit_casts():
    for (letter, suffix), f in {**ROUNDINGS, ("", ""): np.rint}.items():
        name = f"asc_half2int4_{suffix}".rstrip("_")
        for call in (f"vconv_f162s4{letter}({Z}, {A}, kRepeats, 1, 1, 2, 8)", f"{name}({Z}, {A}, N)"):
            yield Row(call, lambda a, b, f=f: nibbles(f(a)), "half>uint8_t", -10, 10)
    for call in (f"vconv_s42f16({Z}, {A}, 4, 1, 1, 8, 2)", f"asc_int42half({Z}, {A}, N)"):
        yield Row(call, lambda a, b: (np.stack([a[:256], a[:256] >> 4], 1) + 8) % 16 - 8, "uint8_t>half", high=255)


def extremes(a, name):
    """Each repeat's value, and its index as the bits of a float."""
    repeats = a.reshape(-1, 64)
    indices = getattr(repeats, f"arg{name}")(1).astype(np.uint32).view(np.float32)
    return np.stack([getattr(repeats, name)(1), indices], 1)


def atomics():
    types = {"int8_t": ("s8", "int8"), "int16_t": ("s16", "int16"), "int32_t": ("s32", "int")}
    types |= {"half": ("f16", "float16"), "bfloat16_t": ("bf16", "bfloat"), "float": ("f32", "float")}
    for name, f in {"add": np.add, "max": np.maximum, "min": np.minimum}.items():
        for kind, (short, long) in types.items():
            for on, off in (
                (f"set_atomic_{name}(); set_atomic_{short}()", "set_atomic_none()"),
                (f"asc_set_atomic_{name}_{long}()", "asc_set_atomic_none()"),
            ):
                code = steps("DataCopy(out, a, N)", f"{on}; DataCopy(out, b, N); {off}", "DataCopy(out, a, 32)", BACK)
                yield Row(code, lambda a, b, f=f: [*a[:32], *f(a, b)[32:]], kind)


def rows():
    for names, (f, types) in ONE_SOURCE.items():
        low = -4 if names[1] in ("abs", "relu") else 0.5
        yield from both(names, A, "1, 1, 8, 8", lambda a, b, f=f: f(a), types, low=low)
    for names, (f, types) in TWO_SOURCES.items():
        yield from both(names, f"{A}, {B}", "1, 1, 1, 8, 8, 8", f, types, slack=2)
    for names, (f, types) in WITH_THREE.items():
        yield from both(names, f"{A}, T(3)", "1, 1, 8, 8", lambda a, b, f=f: f(a), types, low=-20, high=20, slack=2)
    for bits in (16, 32):
        shifted = partial(shifted_left, distance=3, bits=bits)
        call = partial(both, ("vshl", "shiftleft"), f"{A}, T(3)", "1, 1, 8, 8")
        yield from (row for row in call(lambda a, b: a << 3, f"int{bits}_t") if "vshl" in row.code)
        yield from (row for row in call(lambda a, b, f=shifted: f(a), f"int{bits}_t") if "vshl" not in row.code)
    for names, f in REDUCTIONS.items():
        yield from both(names, A, "1, 1, 8", lambda a, b, f=f: f(a), "float", start="", slack=8)
    for name, f in COMPARISONS.items():
        for call, other in ((f"vcmpv_{name}", B), (f"asc_{name}", B), (f"vcmpvs_{name}", 1), (f"asc_{name}_scalar", 1)):
            yield Row(
                f"{call}({Z}, {A}, {other}, kRepeats, {'1, 1, 1, 8, 8, 8' if other == B else '1, 1, 8, 8'})",
                lambda a, b, f=f, other=other: np.packbits(f(a, b if other == B else 1), bitorder="little"),
                "half>uint8_t float>uint8_t",
            )
    for suffixes, f in ROUNDINGS.items():
        for pair in [*ROUNDED.split(), "bfloat16_t>int32_t"]:
            yield from casts(pair, suffixes, f)
    for pair in EXACT.split():
        yield from casts(pair, ("", ""), lambda a: a)
    for pair, most in NARROWED.items():
        for suffixes in [*ROUNDINGS, *OTHER_ROUNDINGS.get(pair, [])]:
            dtype = TYPES[pair.partition(">")[2]]
            yield from casts(pair, suffixes, partial(rounded, dtype=dtype, suffix=suffixes[0]), most)
    for pair in ("half>int8_t", "half>uint8_t"):
        yield from casts(pair, ("", ""), np.rint)
    yield from four_bit_casts()


ROWS = [
    *rows(),
    Row(f"asc_sub_scalar_sync({Z}, {A}, T(3), N)", lambda a, b: a - 3, NUMBERS),
    Row(f"asc_shiftright_round({Z}, {A}, T(2), N)", lambda a, b: (a + 2) >> 2, INTEGERS, high=99),
    Row(f"asc_duplicate({Z}, T(7), N)", lambda a, b: [7] * N, NUMBERS),
    Row(f"vector_dup({Z}, T(7), kRepeats, 1, 1, 8, 8)", lambda a, b: [7] * N, NUMBERS),
    *(Row(f"{name}({Z}, {A}, kRepeats, 1, 1, 8, 8)", lambda a, b: a, INTEGERS) for name in ("vcopy", "asc_copy")),
    *(Row(f"{name}({Z}, {A}, 1, 8, 4)", lambda a, b: a[:32].repeat(8), "uint32_t") for name in ("vbrcb", "asc_brcb")),
    Row(f"asc_transpose({Z}, {A})", lambda a, b: a[:256].reshape(16, 16).T, BITS),
    Row(f"vcmax({Z}, {A}, kRepeats, 1, 1, 8, ONLY_VALUE)", lambda a, b: a.reshape(-1, 64).max(1), "float"),
    Row(f"asc_repeat_reduce_min_only_value({Z}, {A}, N)", lambda a, b: a.reshape(-1, 128).min(1), "half"),
    Row(f"vreducev2({Z}, {A}, {B}, kRepeats, 1, 1, 8, 0)", lambda a, b: a[::2], "uint16_t uint32_t"),
    Row(f"copy_gm_to_ubuf({Z}, first, 0, 1, N * sizeof(T) / 32, 0, 0)", lambda a, b: a, "half int64_t"),
    Row(f"copy_ubuf_to_ubuf({Z}, {A}, 0, 1, N * sizeof(T) / 32, 0, 0)", lambda a, b: a, "half int64_t"),
    Row(f"asc_copy_gm2ub({Z}, first, N * sizeof(T))", lambda a, b: a, "half int64_t"),
    Row(f"DataCopyGM2UBImpl({Z}, (T*)first, DataCopyParams(1, N * sizeof(T) / 32, 0, 0))", lambda a, b: a),
    Row(
        f"DataCopyPadGm2UBImpl({Z}, (T*)first, DataCopyExtParams(1, 20, 0, 0, 0), DataCopyPadExtParams<T>(1, 0, 3, 9))",
        lambda a, b: [*a[:5], 9, 9, 9],
        "float",
    ),
    Row(f"asc_sub_scalar({Z}, {A}, T(3), N)", lambda a, b: a - 3, NUMBERS),
    Row(f"asc_mul_cast_half2int8({Z}, {A}, {B}, N)", lambda a, b: np.rint(a * b), "half>int8_t"),
    Row(f"asc_mul_cast_half2uint8({Z}, {A}, {B}, N)", lambda a, b: np.rint(a * b), "half>uint8_t"),
    *(
        Row(
            f"{prefix}mask_count(); {prefix}vector_mask(0, 100); vabs({Z}, {A}, 1, 1, 1, 8, 8);"
            f"{prefix}mask_norm(); {prefix}vector_mask(0, 6); vabs({Z} + 128, {A}, 1, 1, 1, 8, 8)",
            lambda a, b: [*abs(a[:100]), *[KEPT] * 29, *abs(a[1:3])],
        )
        for prefix in ("set_", "asc_set_")
    ),
    # Scaled conversions.
    *(
        Row(code, lambda a, b: a / 2, "int32_t>half", -99, 99)
        for code in (
            f"set_deqscale(half(0.5)); vconv_deq({Z}, {A}, kRepeats, 1, 1, 4, 8)",
            f"asc_set_deq_scale(half(0.5)); asc_deq_int322half({Z}, {A}, N)",
        )
    ),
    *(
        Row(
            f"{scale}; asc_{name}_int162b8_{side}({Z}, {A}, 16)",
            lambda a, b, skipped=skipped, offsets=offsets: [*[KEPT] * skipped, *(a[:16] * 2 + offsets)],
            "int16_t>int8_t",
        )
        for name, scale, offsets in (
            ("deq", "asc_set_deq_scale(2, 1, true)", 1),
            (
                "vdeq",
                "float scales[16]; int16_t offsets[16]; bool signs[16];"
                "for (int i = 0; i < 16; ++i) scales[i] = 2, offsets[i] = i, signs[i] = true;"
                "asc_set_deq_scale((uint64_t*)at(t), scales, offsets, signs); pipe_barrier(PIPE_ALL)",
                np.arange(16),
            ),
        )
        for side, skipped in (("l", 0), ("h", 16))
    ),
    # The compare register.
    *(
        Row(
            steps(f"vcmp_{name}({A}, {B}, 1, 1, 1, 1, 8, 8, 8)", f"get_cmpmask({Z})"),
            lambda a, b, f=f: np.packbits(f(a, b)[:128], bitorder="little"),
            "half>uint8_t",
        )
        for name, f in COMPARISONS.items()
    ),
    Row(steps(f"asc_set_cmp_mask({A})", f"asc_get_cmp_mask({Z})"), lambda a, b: a[:16], "uint8_t", high=255),
    *(
        Row(
            steps("Duplicate(t.ReinterpretCast<uint16_t>(), uint16_t(0x5555), 16)", "set_cmpmask(at(t))", call),
            lambda a, b: np.where(np.arange(N) % 2, b, a),
        )
        for call in (f"vsel({Z}, {A}, {B}, kRepeats, 1, 1, 1, 8, 8, 8, 0)", f"asc_select({Z}, {A}, {B}, N)")
    ),
    Row(
        steps(
            "Duplicate(t, T(0x11111111), 16)",
            f"asc_reduce({Z}, {A}, at(t), N); assert(asc_get_rsvd_count() == N / 4 && get_rsvd_cnt() == N / 4)",
        ),
        lambda a, b: a[::4],
        "uint32_t",
    ),
    # Extremes with their indices.
    Row(f"vcmin({Z}, {A}, kRepeats, 1, 1, 8, ONLY_VALUE)", lambda a, b: a.reshape(-1, 64).min(1), "float"),
    *(
        Row(
            f"asc_repeat_reduce_{name}_{order}({Z}, {A}, N)",
            lambda a, b, name=name, parts=parts: extremes(a, name)[:, parts],
            "float",
            slack=0,
        )
        for name in ("max", "min")
        for order, parts in {"value_index": [0, 1], "index_value": [1, 0], "only_value": 0, "only_index": 1}.items()
    ),
    *(
        Row(
            f"asc_repeat_reduce_{name}_only_value(at(t), {A}, N); T value; uint32_t index;"
            f"asc_get_reduce_{name}_cnt(value, index); z.SetValue(0, value); z.SetValue(1, index)",
            lambda a, b, name=name: [getattr(a, name)(), getattr(a, f"arg{name}")()],
            "float",
        )
        for name in ("max", "min")
    ),
    # Moving elements.
    Row(f"vtranspose({Z}, {A})", lambda a, b: a[:256].reshape(16, 16).T, BITS),
    *(
        Row(steps(OFFSETS.format("(N - 1 - i) * sizeof(T)"), call), lambda a, b: a[::-1], "uint16_t uint32_t")
        for call in (
            f"vgather({Z}, at(offsets), a.GetPhyAddr(), 8, kRepeats)",
            f"asc_gather({Z}, {A}, at(offsets), N)",
        )
    ),
    Row(
        steps(OFFSETS.format("(7 - i) * 32"), f"asc_gather_datablock({Z}, {A}, at(offsets), 8, 1, 1)"),
        lambda a, b: a[:64].reshape(8, 8)[::-1],
        "uint32_t",
    ),
    *(
        Row(steps(INDICES, f"{name}({Z}, {A}, at(offsets), 1)"), lambda a, b: sorted_pairs(a, 32), "float", slack=0)
        for name in ("vbitsort", "asc_bitsort")
    ),
    Row(
        steps(
            INDICES,
            f"asc_bitsort(at(t), {A}, at(offsets), 2)",
            f"T* lists[] = {{at(t), at(t) + 64, at(t), at(t)}}; asc_mrgsort4({Z}, lists, 1, 32, 32, 0, 0, false, 3);"
            "uint16_t taken[4]; asc_get_vms4_sr(taken); assert(taken[0] == 32 && taken[1] == 32)",
        ),
        lambda a, b: sorted_pairs(a, 64),
        "float",
        slack=0,
    ),
    # Copies.
    Row(f"asc_copy_ub2ub({Z}, {A}, 2, 1, 1, 0)", lambda a, b: [a[:8], a[16:24]], "float"),
    *(
        Row(steps(call, BACK), lambda a, b: [a[:8], a[16:24]], "float")
        for call in (
            f"copy_ubuf_to_gm(result, {A}, 0, 2, 1, 1, 0)",
            f"asc_copy_ub2gm(result, {A}, 2, 1, 1, 0)",
            f"DataCopyUB2GMImpl((T*)result, {A}, DataCopyParams(2, 1, 1, 0))",
        )
    ),
    *(
        Row(steps(call, BACK), lambda a, b: a[:5], "float")
        for call in (
            f"asc_copy_ub2gm_align((T*)result, {A}, 20)",
            f"DataCopyPadUB2GMImpl((T*)result, {A}, DataCopyExtParams(1, 20, 0, 0, 0))",
        )
    ),
    Row(
        f"asc_set_copy_pad_val(T(7)); asc_copy_gm2ub_align({Z}, (T*)first, 1, 20, 1, 2, 0, 0)",
        lambda a, b: [7, *a[:5], 7, 7],
        "float",
    ),
    *(
        row
        for bits in (8, 16, 32)
        for row in (
            Row(
                f"set_mov_pad_val(7); copy_gm_to_ubuf_align_b{bits}({Z}, first, 0, 1, 32 - sizeof(T), 1, 0, 0, 0)",
                lambda a, b, bits=bits: [7, *a[: 256 // bits - 1]],
                f"int{bits}_t",
            ),
            Row(
                steps(f"copy_ubuf_to_gm_align_b{bits}(result, {A}, 0, 1, 5 * sizeof(T), 0, 0, 0, 0)", BACK),
                lambda a, b: a[:5],
                f"int{bits}_t",
            ),
        )
    ),
    *atomics(),
]

kernel, test_call_matches_numpy = formula_test(ROWS, "vector_formulas.h", N)
