"""Rows for the threads' conversions, short vectors and constants."""

from collections.abc import Callable
from dataclasses import dataclass

import ml_dtypes
import numpy as np
from ascend950.thread_numbers import (
    HIFLOAT8,
    OPERANDS,
    STEMS,
    TO_WHOLE,
    exact,
    saturated,
    to_float,
    to_hifloat8,
    to_integer,
)
from formulas import TYPES


@dataclass
class Row:
    result: str
    """The C++ type of `code`."""
    code: str
    expected: object
    tolerance: float = 0
    """Relative. With 0, the sign of a zero counts too."""
    saturates: Callable = lambda bit48, bit60: False
    largest: float = 0
    """What it saturates at, if not at the limit of `result`."""


def by_bit48(bit48, _bit60):
    return not bit48


def by_control(asks):
    return lambda bit48, bit60: not bit48 if bit60 else asks


WORDS = {"float": "f", "half": "h", "bfloat16": "b", "int": "i", "uint": "u", "ll": "l", "ull": "w"}
FLOATS = ("float", "half", "bfloat16")
WITH_SAT = {("float", "half"), ("float", "bfloat16"), ("bfloat16", "half"), ("int", "half"), ("uint", "half")}
PAIRS = {"half": "half2", "bfloat16": "bfloat16x2_t"}


def _conversion(code, source, target, mode, asks=False, operand=1):
    x, result = OPERANDS[f"{WORDS[source]}{operand}"], STEMS[WORDS[target]][0]
    if target not in FLOATS:
        return Row(result, code, to_integer(x, TYPES[result], mode))
    if source in ("ll", "ull"):
        x = to_float(x, np.float32, mode)
    expected = TO_WHOLE[mode](exact(x)) if source == target else to_float(x, TYPES[result], mode)
    if target == "float":
        return Row(result, code, expected)
    return Row(result, code, expected, saturates=by_bit48 if source in (target, "half") else by_control(asks))


def _named_conversions():
    for source, stem in WORDS.items():
        for target in WORDS:
            if not {source, target} & set(FLOATS) or (target == "float" and source in PAIRS):
                continue
            modes = [*TO_WHOLE, *(["ro"] if (source, target) == ("float", "half") else [])]
            for mode in modes:
                for sat in ("", "_sat") if (source, target) in WITH_SAT else ("",):
                    yield _conversion(f"__{source}2{target}_{mode}{sat}({stem}1)", source, target, mode, bool(sat))
                    if source == "float" and target in PAIRS:
                        call = f"__float22{target}2_{mode}{sat}(make_float2(f1, f2))"
                        yield _conversion(f"{call}.y", source, target, mode, bool(sat), operand=2)
    old = {"RINT": "rn", "EVEN": "rn", "ZERO": "rz", "TRUNC": "rz", "FLOOR": "rd", "CEIL": "ru", "ROUND": "rna"}
    for name, mode in old.items():
        yield _conversion(f"Simt::Cast<int, float, RoundMode::CAST_{name}>(f1)", "float", "int", mode)
    yield _conversion(
        "Simt::Cast<half, float, RoundMode::CAST_ODD, Simt::SatMode::SAT>(f1)", "float", "half", "ro", True
    )
    yield Row("float", "Simt::Cast<float, half, RoundMode::CAST_NONE>(h1)", OPERANDS["h1"])
    yield _conversion("__float2bfloat162_rn(f1).y", "float", "bfloat16", "rn")
    for code, operand, result in (
        ("__float_as_int", "f1", "int32_t"),
        ("__float_as_uint", "f1", "uint32_t"),
        ("__int_as_float", "i1", "float"),
        ("__uint_as_float", "u1", "float"),
    ):
        yield Row(result, f"{code}({operand})", OPERANDS[operand].view(TYPES[result]))


def _pairs(word, pair):
    s = WORDS[word]
    cpp, p, q = STEMS[s][0], f"{pair}{{{s}1, {s}2}}", f"{pair}{{{s}3, {s}1}}"
    yield _conversion(f"__float2{word}(f1)", "float", word, "rn")
    yield Row(cpp, f"__ushort_as_{word}(uint16_t(u1))", OPERANDS["u1"].astype(np.uint16).view(TYPES[cpp]))
    for index, member in enumerate("xy", 1):
        yield _conversion(f"__floats2{word}2_rn(f1, f2).{member}", "float", word, "rn", operand=index)
        yield Row("float", f"__{word}22float2({p}).{member}", OPERANDS[f"{s}{index}"])
    yield Row("float", f"__{word}2float({s}1)", OPERANDS[f"{s}1"])
    for end, index in (("low", 1), ("high", 2)):
        yield Row("float", f"__{end}2float({p})", OPERANDS[f"{s}{index}"])
        yield Row(cpp, f"__{end}2{word}({p})", OPERANDS[f"{s}{index}"])
    moves = {
        f"make_{word}2({s}1, {s}2)": "12",
        f"__halves2{word}2({s}1, {s}2)": "12",
        f"__low2{word}2({p})": "11",
        f"__high2{word}2({p})": "22",
        f"__lowhigh2highlow({p})": "21",
        f"__lows2{word}2({p}, {q})": "13",
        f"__highs2{word}2({p}, {q})": "21",
    } | ({"__bfloat162bfloat162(b3)": "33"} if s == "b" else {})
    for code, sources in moves.items():
        for member, index in zip("xy", sources, strict=True):
            yield Row(cpp, f"{code}.{member}", OPERANDS[s + index])
    limits, suffix = ml_dtypes.finfo(TYPES[cpp]), "FP16" if s == "h" else "BF16"
    constants = {"ZERO": 0, "NEG_ZERO": -0.0, "ONE": 1, "INF": np.inf, "NAN": np.nan}
    for name, value in (constants | {"MAX_NORMAL": limits.max, "MIN_DENORM": limits.smallest_subnormal}).items():
        yield Row(cpp, f"ASCRT_{name}_{suffix}", float(value))


def _eight_bits():
    codes = (OPERANDS["u1"] >> 8).astype(np.uint8)
    as_hifloat = "__builtin_bit_cast(hifloat8x2_t, uint16_t(u1))"
    yield Row("float", f"__hif822float2({as_hifloat}).y", HIFLOAT8[codes])
    yield Row("half", f"__hif822half2({as_hifloat}).y", HIFLOAT8[codes], saturates=by_bit48)
    for source, pair in (("float", "float2{f1, f2}"), ("half", "half2{h1, h2}")):
        for mode in ("rna", "rna_sat", "rh", "rh_sat"):
            expected = to_hifloat8(OPERANDS[f"{source[0]}2"], hybrid="rh" in mode)
            call = f"__hif822float2(__{source}22hif82_{mode}({pair})).y"
            yield Row("float", call, expected, 0, by_control("sat" in mode), 2**15)
    for name, dtype in (("e4m3", ml_dtypes.float8_e4m3fn), ("e5m2", ml_dtypes.float8_e5m2)):
        largest, x = float(ml_dtypes.finfo(dtype).max), OPERANDS["f2"]
        for mode in ("NOSAT", "SATFINITE"):
            bits = f"__asc_fp8x2_storage_t{{__asc_cvt_float2_to_fp8x2({{f1, f2}}, __ASC_{mode}, __ASC_{name.upper()})}}"
            call = f"__{name}x22float2(__builtin_bit_cast(float8_{name}x2_t, {bits})).y"
            expected = x.astype(dtype).astype(float)
            overflowed = np.where(np.isnan(expected) & ~np.isnan(x), np.copysign(np.inf, x), expected)
            rule = by_control(mode == "SATFINITE")
            yield Row("float", call, Choice(expected, saturated(overflowed, largest)), 0, rule)


@dataclass
class Choice:
    """For a type without infinity, whose saturated result cannot be told from the plain one."""

    plain: object
    saturated: object


def _short_vectors():
    sizes = {"char": 1, "short": 2, "int": 4, "long": 8, "longlong": 8}
    for stem, size in (sizes | {f"u{stem}": size for stem, size in sizes.items()} | {"float": 4}).items():
        for length in (2, 3, 4):
            made = f"make_{stem}{length}({', '.join('1234'[:length])})"
            yield Row("int32_t", f"int({made}.x * 10 + {made}.{'xyzw'[length - 1]})", 10 + length)
            whole = size * (2 if length == 2 else 4)
            yield Row("uint64_t", f"sizeof({stem}{length}) * 100 + alignof({stem}{length})", whole * 101)
    a, b = OPERANDS["m1"], OPERANDS["m2"]
    for sign, function in {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}.items():
        yield Row("float", f"(float4{{1, 1, 1, m1}} {sign} float4{{1, 1, 1, m2}}).w", function(a, b))
        yield Row(
            "float", f"[&] {{ float3 v{{1, 1, m1}}; v {sign}= float3{{1, 1, m2}}; return v.z; }}()", function(a, b)
        )
        yield Row("half", f"(half2{{h1, h2}} {sign} half2{{h2, h3}}).y", function(OPERANDS["h2"], OPERANDS["h3"]))


def _constants():
    pi, limits = np.pi, np.finfo(np.float32)
    values = {
        **{"ZERO": 0, "NEG_ZERO": -0.0, "ONE": 1, "THIRD": 1 / 3, "INF": np.inf, "NAN": np.nan, "TRIG_PLOSS": 105615},
        **{"MIN_DENORM": limits.smallest_subnormal, "MAX_NORMAL": limits.max, "NORM_HUGE": limits.max},
        **{f"TWO_TO_{power}".replace("-", "M"): 2.0**power for power in (-126, 23, 24, 31, 32, 126)},
        **{"PI": pi, "PIO2": pi / 2, "PIO4": pi / 4, "PIO8": pi / 8, "3PIO4": 0.75 * pi, "2_OVER_PI": 2 / pi},
        **{"2OPI": 2 / pi, "SQRT_2_OVER_PI": (2 / pi) ** 0.5, "SQRT_TWO": 2**0.5, "SQRT_HALF": 0.5**0.5},
        **{
            "SQRT_HALF_HI": 0.5**0.5,
            "SQRT_HALF_LO": 1.210161749e-8,
            "MINUS_PIO2_HI": -pi / 2,
            "MINUS_PIO2_LO": 4.371139e-8,
        },
        **{"L2E": np.log2(np.e), "L2T": np.log2(10), "LG2": np.log10(2), "LGE": np.log10(np.e), "LN2": np.log(2)},
        **{"SCALAR_LN2": np.log(2), "LNT": np.log(10), "LNPI": np.log(pi)},
    }
    yield from (Row("float", f"ASCRT_{name}_F", float(value)) for name, value in values.items())
    yield Row("uint32_t", "ASCRT_NEG_SIGN_BIT_U ^ ASCRT_EXP_BIT_FLOAT_U ^ ASCRT_MAN_BIT_FLOAT_U", 2**32 - 1)
    yield Row("float", "__uint_as_float(ASCRT_INF_U) + __int_as_float(ASCRT_INT32_INF_S)", np.inf)


def conversion_rows():
    yield from _named_conversions()
    for word, pair in PAIRS.items():
        yield from _pairs(word, pair)
    yield from _eight_bits()
    yield from _short_vectors()
    yield from _constants()
