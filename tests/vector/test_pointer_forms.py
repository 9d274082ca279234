"""The compiler's intrinsics and the C API, which name the same instructions differently."""

import numpy as np
from formulas import FLOATS, INTEGERS, NUMBERS, Row, formula_test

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
    ("vrsqrt", "rsqrt"): (lambda a: a**-0.5, FLOATS),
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
    ("vshl", "shiftleft"): (lambda a: a << 3, INTEGERS),
    ("vshr", "shiftright"): (lambda a: a >> 3, INTEGERS),
}
REDUCTIONS = {
    ("vcgadd", "datablock_reduce_sum"): lambda a: a.reshape(-1, 8).sum(1),
    ("vcgmax", "datablock_reduce_max"): lambda a: a.reshape(-1, 8).max(1),
    ("vcgmin", "datablock_reduce_min"): lambda a: a.reshape(-1, 8).min(1),
    ("vcpadd", "pair_reduce_sum"): lambda a: a.reshape(-1, 2).sum(1),
    ("vcadd", "repeat_reduce_sum"): lambda a: a.reshape(-1, 64).sum(1),
}
COMPARISONS = {"lt": np.less, "gt": np.greater, "le": np.less_equal, "ge": np.greater_equal, "ne": np.not_equal}
ROUNDINGS = {
    **{("r", "rn"): np.rint, ("f", "rd"): np.floor, ("c", "ru"): np.ceil, ("z", "rz"): np.trunc},
    ("a", "rna"): lambda a: np.trunc(a + np.copysign(0.5, a)),
}
TYPE_NAMES = {
    **{"half": ("f16", "half"), "float": ("f32", "float"), "bfloat16_t": ("bf16", "bfloat16")},
    **{f"int{bits}_t": (f"s{bits}", f"int{bits}") for bits in (8, 16, 32, 64)},
    "uint8_t": ("u8", "uint8"),
}
ROUNDED = "float>float float>int16_t float>int32_t float>int64_t half>int8_t half>int16_t half>int32_t"
EXACT = "half>float bfloat16_t>float int8_t>half uint8_t>half int16_t>float int32_t>int16_t int32_t>int64_t"


def both(names, operands, strides, expected, types, **options):
    yield Row(f"{TWOS} {names[0]}({Z}, {operands}, kRepeats, {strides})", expected, types, **options)
    yield Row(f"{TWOS} asc_{names[1]}({Z}, {operands}, N)", expected, types, **options)


def casts(pair, suffixes, expected):
    sources, results = (TYPE_NAMES[name] for name in pair.split(">"))
    strides = "1, 1, 8 * sizeof(R) / kWider, 8 * sizeof(T) / kWider"
    intrinsic = f"vconv_{sources[0]}2{results[0]}{suffixes[0]}({Z}, {A}, N * kWider / 256, {strides})"
    call = f"asc_{sources[1]}2{results[1]}{'_' * bool(suffixes[1])}{suffixes[1]}({Z}, {A}, N)"
    for code in (f"constexpr int kWider = std::max(sizeof(T), sizeof(R)); {intrinsic}", call):
        yield Row(code, lambda a, b: expected(a), pair, -100, 100, 0)


def rows():
    for names, (f, types) in ONE_SOURCE.items():
        low = -4 if names[1] in ("abs", "relu") else 0.5
        yield from both(names, A, "1, 1, 8, 8", lambda a, b, f=f: f(a), types, low=low)
    for names, (f, types) in TWO_SOURCES.items():
        yield from both(names, f"{A}, {B}", "1, 1, 1, 8, 8, 8", f, types, slack=2)
    for names, (f, types) in WITH_THREE.items():
        yield from both(names, f"{A}, T(3)", "1, 1, 8, 8", lambda a, b, f=f: f(a), types, low=-20, high=20, slack=2)
    for names, f in REDUCTIONS.items():
        yield from both(names, A, "1, 1, 8", lambda a, b, f=f: f(a), "float", slack=8)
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
    for pair in ("float>half", "float>bfloat16_t", "int16_t>half", "int32_t>float", "int64_t>float"):
        yield from casts(pair, ("r", "rn"), lambda a: a)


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
]

kernel, test_call_matches_numpy = formula_test(ROWS, "vector_formulas.h", N)
