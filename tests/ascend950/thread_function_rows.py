"""Rows for the threads' functions of floats, halves and integers."""

import math
import operator

import numpy as np
from ascend950 import thread_numbers as numbers
from ascend950.thread_conversion_rows import PAIRS, WORDS, Row, by_bit48
from ascend950.thread_numbers import OPERANDS, STEMS, TO_WHOLE, each, to_integer
from formulas import TYPES

CLOSE = 5e-7
erfc = each(math.erfc)


def _wide(stem):
    return [OPERANDS[f"{stem}{index}"].astype(float) for index in (1, 2, 3)]


def _larger(x, y):
    return np.where((x == 0) & (y == 0), x + y, np.fmax(x, y))


def _smaller(x, y):
    return -_larger(-x, -y)


def _flushed(x):
    return np.where(abs(x) < np.finfo(np.float32).tiny, x * 0, x)


def _floats():
    """Each has its C name, its name in `Simt::` if any, its arguments, and its result."""
    (x, y, z), (m, n, _) = _wide("f"), _wide("m")
    length = [np.hypot.reduce([x, y, z, m][:count]) for count in range(1, 5)]
    same = "sin cos tan sinh cosh tanh exp exp2 expm1 log log2 log10 log1p sqrt cbrt rint floor ceil trunc"
    yield from ((f"{name}f", name.title().replace("1P", "1p"), "f1", getattr(np, name)(x)) for name in same.split())
    for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh"):
        yield f"a{name}f", f"A{name}", "f1", getattr(np, f"arc{name}")(x)
    for name in ("ceil", "exp", "fabs", "floor", "log", "rint", "sqrt"):
        yield f"__{name}f", "", "f1", getattr(np, name)(x)
    for name in ("sin", "cos", "tan"):
        yield f"{name}pif", f"{name.title()}pi", "m1", getattr(np, name)(np.pi * m)
    for order in (0, 1):
        yield f"j{order}f", f"J{order}", "m1", numbers.bessel_j(order, m)
        yield f"y{order}f", f"Y{order}", "m1", numbers.bessel_y(order, m)
        yield f"cyl_bessel_i{order}f", f"CylBesselI{order}", "-m1", numbers.bessel_i(order, -m)
    yield from (
        ("jnf", "Jn", "3, m1", numbers.bessel_j(3, m)),
        ("ynf", "Yn", "3, m1", numbers.bessel_y(3, m)),
        ("jnf", "Jn", "-1, m1", np.nan),
        ("cyl_bessel_i0f", "", "ASCRT_NAN_F", np.nan),
        ("cyl_bessel_i1f", "", "-200.0f", -np.inf),
        ("sinpif", "", "1e6f", 0),
        ("cospif", "", "2.5f", 0),
        ("cospif", "", "3e38f", np.nan),
        ("fabsf", "Abs", "f1", abs(x)),
        ("abs", "", "f1", abs(x)),
        ("roundf", "Round", "f1", TO_WHOLE["rna"](x)),
        ("__roundf", "", "f1", TO_WHOLE["rna"](x)),
        ("nearbyintf", "NearbyInt", "f1", np.rint(x)),
        ("exp10f", "Exp10", "f1", 10**x),
        ("logbf", "Logb", "f1", np.floor(np.log2(abs(x)))),
        ("rsqrtf", "Rsqrt", "f1", 1 / np.sqrt(x)),
        ("rcbrtf", "Rcbrt", "f1", 1 / np.cbrt(x)),
        ("erff", "Erf", "f1", each(math.erf)(x)),
        ("erfcf", "Erfc", "f1", erfc(x)),
        ("erfinvf", "Erfinv", "f1", numbers.inverse_erf(x)),
        ("erfcinvf", "Erfcinv", "f1", -numbers.inverse_normal(x / 2) / math.sqrt(2)),
        ("erfcxf", "Erfcx", "m1 * 4", numbers.scaled_erfc(m * 4)),
        ("normcdff", "Normcdf", "f1", erfc(-x / math.sqrt(2)) / 2),
        ("normcdfinvf", "", "f1", numbers.inverse_normal(x)),
        ("tgammaf", "Tgamma", "m1", each(math.gamma)(m)),
        ("lgammaf", "Lgamma", "m1", each(math.lgamma)(m)),
        ("__saturatef", "", "f1", np.clip(np.nan_to_num(x), 0, 1)),
        ("atan2f", "Atan2", "f1, f2", np.arctan2(x, y)),
        ("powf", "Pow", "f1, f2", x**y),
        ("fmodf", "Mod", "f1, f2", np.fmod(x, y)),
        ("remainderf", "Remainder", "m1, m2", each(math.remainder)(m, n)),
        ("fdimf", "Fdim", "f1, f2", np.where(x <= y, 0, x - y)),
        ("copysignf", "CopySign", "f1, f2", np.where(y >= 0, abs(x), -abs(x))),
        ("fdividef", "", "f1, f2", _flushed(_flushed(x) / _flushed(y))),
        ("__fdividef", "", "f1, f2", _flushed(_flushed(x) / _flushed(y))),
        ("fmaf", "Fma", "f1, f2, f3", x * y + z),
        ("ldexpf", "Ldexp", "f1, 3", x * 8),
        ("scalbnf", "ScaLbn", "f1, 3", x * 8),
        ("scalblnf", "", "f1, 3", x * 8),
        ("hypotf", "Hypot", "f1, f2", length[1]),
        ("rhypotf", "Rhypot", "f1, f2", 1 / length[1]),
        ("norm3df", "Norm3d", "f1, f2, f3", length[2]),
        ("rnorm3df", "Rnorm3d", "f1, f2, f3", 1 / length[2]),
        ("norm4df", "Norm4d", "f1, f2, f3, m1", length[3]),
        ("rnorm4df", "Rnorm4d", "f1, f2, f3, m1", 1 / length[3]),
        ("normf", "Norm", "3, array", length[2]),
        ("rnormf", "Rnorm", "0, array", 1 / abs(x)),
    )


def _other_floats():
    (x, y, _), (m, n, _) = _wide("f"), _wide("m")
    exponent = np.select([np.isinf(x), ~(abs(x) > 0)], [2**31 - 1, -(2**31)], np.frexp(x)[1] - 1)
    for result, names, arguments, expected in (
        ("float", "fmaxf std::fmaxf Simt::Max", "f1, f2", _larger(x, y)),
        ("float", "fminf Simt::Min", "f1, f2", _smaller(x, y)),
        ("float", "nextafterf Simt::NextAfter", "f1, f2", np.nextafter(OPERANDS["f1"], OPERANDS["f2"])),
        ("int64_t", "lrintf llrintf", "f1", to_integer(x, np.int64, "rn")),
        ("int64_t", "lroundf llroundf", "f1", to_integer(x, np.int64, "rna")),
        ("int32_t", "ilogbf Simt::Ilogb", "f1", exponent),
        ("bool", "isnan Simt::IsNan", "f1", np.isnan(x)),
        ("bool", "isinf Simt::IsInf", "f1", np.isinf(x)),
        ("bool", "isfinite Simt::IsFinite", "f1", np.isfinite(x)),
        ("bool", "signbit", "f1", np.signbit(x)),
        ("half", "Simt::Abs", "h1", abs(OPERANDS["h1"])),
        ("half", "Simt::Max", "h1, h2", _larger(*_wide("h")[:2])),
    ):
        yield from (Row(result, f"{name}({arguments})", expected) for name in names.split())
    for calls, first, second in (
        (("sincosf(m1, &s, &c)", "Simt::Sincos(m1, s, c)"), np.sin(m), np.cos(m)),
        (("sincospif(m1, &s, &c)", "Simt::Sincospi(m1, s, c)"), np.sin(np.pi * m), np.cos(np.pi * m)),
        (("s = modff(f1, &c)",), *np.modf(x)),
        (("s = frexpf(f1, &k), c = k", "s = Simt::Frexp(f1, k), c = k"), *np.frexp(x)),
        (
            ("s = remquof(m1, m2, &k), c = k", "s = Simt::RemQuo(m1, m2, &k), c = k"),
            each(math.remainder)(m, n),
            np.rint(m / n) % 8,
        ),
    ):
        for call in calls:
            yield Row("float", f"({call}, s)", first, CLOSE)
            yield Row("float", f"({call}, c)", second, CLOSE)


def _halves(s, pair):
    cpp, (x, y, z) = STEMS[s][0], _wide(s)
    one = [f"{s}{index}" for index in (1, 2, 3)]
    two = [f"{pair}{{{s}{index % 3 + 1}, {s}{index}}}" for index in (1, 2, 3)]
    rule = {"saturates": by_bit48} if s == "h" else {}

    def call(name, operands, count):
        return f"{name}({', '.join(operands[:count])})"

    def rounded(value):
        return numbers.to_float(value, TYPES[cpp], "rn").astype(float)

    same = ("cos", "sin", "tanh", "exp", "exp2", "log", "log2", "log10", "sqrt", "floor", "ceil", "rint", "trunc")
    unary = {name: getattr(np, name)(x) for name in same} | {"exp10": 10**x, "rsqrt": 1 / np.sqrt(x), "rcp": 1 / x}
    arithmetic = [
        *((f"h{name}", f"h2{name}", 1, value) for name, value in unary.items()),
        *(
            (f"__h{name}", f"__h{name}x2", 2, value)
            for name, value in {"add": x + y, "sub": x - y, "mul": x * y, "div": x / y}.items()
        ),
        ("__hneg", "__hnegx2", 1, -x),
        ("__hfma", "__hfmax2", 3, x * y + z),
        ("__hfma_relu", "__hfmax2_relu", 3, np.where(x * y + z <= 0, 0, x * y + z)),
    ]
    for single, double, count, value in arithmetic:
        yield Row(cpp, call(single, one, count), rounded(value), **rule)
        yield Row(cpp, call(double, two, count) + ".y", rounded(value), **rule)
    yield Row(cpp, call("__habs", one, 1), abs(x))
    yield Row(cpp, call("__habsx2", two, 1) + ".y", abs(x), **rule)
    yield Row("bool", call("__hisinf", one, 1), np.isinf(x))
    yield Row("bool", call("__hisnan", one, 1), np.isnan(x))
    yield Row(cpp, call("__isnanx2", two, 1) + ".y", np.isnan(x))
    yield Row(cpp, "__hcmadd(P{1, 2}, P{3, 5}, P{7, 11}).x".replace("P", pair), 0)
    yield Row(cpp, "__hcmadd(P{1, 2}, P{3, 5}, P{7, 11}).y".replace("P", pair), 22)
    unordered = np.isnan(x) | np.isnan(y)
    for name, value in (("max", _larger(x, y)), ("min", _smaller(x, y))):
        strict = np.where(unordered, np.nan, value)
        yield Row(cpp, call(f"__h{name}", one, 2), value)
        yield Row(cpp, call(f"__h{name}_nan", one, 2), strict)
        yield Row(cpp, call(f"__h{name}x2_nan", two, 2) + ".y", strict)
        yield Row(cpp, call(f"__h{name}x2", two, 2) + ".y", strict, **rule)
    for name in ("eq", "ne", "lt", "le", "gt", "ge"):
        for suffix in ("", "u"):
            low, high = (
                np.where(np.isnan(a) | np.isnan(b), bool(suffix), getattr(operator, name)(a, b))
                for a, b in ((y, z), (x, y))
            )
            yield Row("bool", call(f"__h{name}{suffix}", one, 2), high)
            yield Row(cpp, call(f"__h{name}{suffix}x2", two, 2) + ".x", low)
            yield Row("bool", call(f"__hb{name}{suffix}x2", two, 2), low & high)
            yield Row("uint32_t", call(f"__h{name}{suffix}x2_mask", two, 2), low * 0xFFFF + high * 0xFFFF0000)


def _integers():
    def low24(x):
        return (x + 2**23) % 2**24 - 2**23

    def permuted(x, y, s):
        return sum((y << 32 | x).to_bytes(8, "little")[s >> 4 * k & 7] << 8 * k for k in range(4))

    rows = [
        ("i", "__mulhi Simt::MulHi", "i1 i2", lambda x, y: x * y >> 32),
        ("u", "__umulhi Simt::MulHi", "u1 u2", lambda x, y: x * y >> 32),
        ("l", "__mul64hi", "l1 l2", lambda x, y: x * y >> 64),
        ("w", "__umul64hi", "w1 w2", lambda x, y: x * y >> 64),
        ("l", "__mul_i32toi64", "i1 i2", operator.mul),
        ("w", "__mul_i32toi64", "u1 u2", operator.mul),
        ("i", "__mul24", "i1 i2", lambda x, y: low24(x) * low24(y)),
        ("u", "__umul24", "u1 u2", lambda x, y: x % 2**24 * (y % 2**24)),
        ("u", "__byte_perm Simt::BytePerm", "u1 u2 u3", permuted),
        ("i", "Simt::Max max", "i1 i2", max),
        ("i", "Simt::Min min", "i1 i2", min),
    ]
    for stem, sign in (("i", ""), ("u", "u")):
        rows.append((stem, f"__{sign}hadd", f"{stem}1 {stem}2", lambda x, y: (x + y) // 2))
        rows.append((stem, f"__{sign}rhadd", f"{stem}1 {stem}2", lambda x, y: (x + y + 1) // 2))
        rows.append(("u", f"__{sign}sad", f"{stem}1 {stem}2 u3", lambda x, y, z: abs(x - y) + z))
    for stem, prefix in (("u", "u"), ("l", "ll"), ("w", "ull")):
        rows += [(stem, f"{prefix}{choose.__name__}", f"{stem}1 {stem}2", choose) for choose in (max, min)]
    for signed, unsigned, bits in (("i1", "u1", 32), ("l1", "w1", 64)):
        rows.append((unsigned[0], "__brev Simt::Brev", unsigned, lambda x, n=bits: int(f"{x:0{n}b}"[::-1], 2)))
        rows.append(("i", "__popc Simt::Popc", unsigned, int.bit_count))
        rows.append(("i", "__clz Simt::Clz", signed, lambda x, n=bits: n - (x % 2**n).bit_length()))
        rows.append(("i", "__ffs Simt::Ffs", signed, lambda x: (x & -x).bit_length()))
        rows.append((unsigned[0], "quotient", f"{unsigned} {unsigned[0]}3", lambda x, y: x // 2 // max(y // 2, 1)))
    for stem, names, operands, function in rows:
        values = map(function, *(OPERANDS[name].tolist() for name in operands.split()))
        expected = np.array([value % 2**64 for value in values], np.uint64).astype(TYPES[STEMS[stem][0]])
        yield from (Row(STEMS[stem][0], f"{name}({operands.replace(' ', ', ')})", expected) for name in names.split())


def function_rows():
    for name, old_name, arguments, expected in _floats():
        yield Row("float", f"{name}({arguments})", expected, CLOSE)
        if old_name:
            yield Row("float", f"Simt::{old_name}({arguments})", expected, CLOSE)
    yield from _other_floats()
    for word, pair in PAIRS.items():
        yield from _halves(WORDS[word], pair)
    yield from _integers()
