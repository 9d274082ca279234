"""`Cast` and arithmetic on the 950's own number types, against ml_dtypes and NumPy."""

import ml_dtypes
import numpy as np
import pytest

import kernscope

COUNT = 256
NONE, RINT, FLOOR, CEIL, ROUND, TRUNC, ODD, HYBRID = range(8)
PLAIN, SATURATING, WRAPPING, SATURATING_BY_CALL, KEEPING_NAN = range(5)
FP8 = {"fp8_e4m3fn_t": ml_dtypes.float8_e4m3fn, "fp8_e5m2_t": ml_dtypes.float8_e5m2}
CASTS = [
    *[pair for name in (*FP8, "hifloat8_t") for pair in (("float", name), (name, "float"))],
    *[pair for name in ("fp4x2_e2m1_t", "fp4x2_e1m2_t") for pair in (("bfloat16_t", name), (name, "bfloat16_t"))],
    *[("half", "hifloat8_t"), ("half", "uint8_t"), ("int32_t", "uint8_t"), ("int16_t", "uint32_t")],
    *[("int16_t", "int4b_t"), ("bfloat16_t", "half"), ("int32_t", "half"), ("complex64", "complex32")],
    *[("double", "float"), ("double", "int32_t"), ("int64_t", "double")],
]
CODE = {
    **dict.fromkeys(CASTS, "Cast(z, a, RoundMode(mode), 256)"),
    ("complex64", "complex64"): "Mul(z, a, a, 256); Adds(z, z, complex64(1, 2), 256); Div(z, z, a, 256)",
    ("fp8_e5m2_t", "half"): "for (int i = 0; i < 256; ++i) z.SetValue(i, Cast(a.GetValue(i)))",
    ("uint32_t", "uint32_t"): "Duplicate(z, GetUBSizeInBytes(), 256); Duplicate(z, GetRuntimeUBSize(), 1)",
    ("complex64", "float"): "Abs(z, a, 256)",
}
SOURCE = """#include "kernel_operator.h"
using namespace AscendC;

template <class T, class R>
void run(GM_ADDR in, GM_ADDR out, auto body) {
  GlobalTensor<uint8_t> from, to;
  from.SetGlobalBuffer(in);
  to.SetGlobalBuffer(out);
  LocalTensor<uint8_t> a(TPosition::VECIN, 0, 2048), z(TPosition::VECOUT, 2048, 2048);
  DataCopy(a, from, 32 * kernscope::bits_of<T>);
  PipeBarrier<PIPE_ALL>();
  body(a.ReinterpretCast<T>(), z.ReinterpretCast<R>());
  PipeBarrier<PIPE_ALL>();
  DataCopy(to, z, 32 * kernscope::bits_of<R>);
}

__global__ __vector__ void casts(GM_ADDR in, GM_ADDR out, int row, int mode, int overflow) {
  if (overflow == 1 || overflow == 4) SetCtrlSpr<48, 48>(0);
  if (overflow == 2) SetCtrlSpr<59, 59>(1);
  if (overflow == 3) SetSaturationStrategy<OverrideStrategy::USE_API>();
  if (overflow == 4) SetCtrlSpr<50, 50>(1);
  assert((GetCtrlSpr<60, 60>()) == (GetSaturationStrategy() == OverrideStrategy::USE_GLOBAL));
  ROWS
  InitSocState();
}
"""


@pytest.fixture(scope="module")
def cast(tmp_path_factory):
    path = tmp_path_factory.mktemp("casts") / "casts.asc"
    rows = [
        f"if (row == {row}) run<{source}, {target}>(in, out, [=](auto a, auto z) {{ {code}; }});"
        for row, ((source, target), code) in enumerate(CODE.items())
    ]
    path.write_text(SOURCE.replace("ROWS", "\n".join(rows)))
    with kernscope.load(path, chip="950") as kernel:

        def run(values, source, target, dtype, mode=NONE, overflow=PLAIN):
            given = np.zeros(2048, np.uint8)
            given[: values.nbytes] = values.view(np.uint8)
            result = np.zeros(2048, np.uint8)
            row = list(CODE).index((source, target))
            report = kernel.launch(1, given, kernscope.inout(result), row, mode, overflow)
            assert report.findings == [], str(report)
            return result.view(dtype)[: values.size]

        yield run


def hifloat8_table():
    """The value of each code, from the layout that the vendor documents."""
    sizes = [0.0, *2.0 ** np.arange(-22, -15)]
    for width, fraction_bits in enumerate([3, 3, 3, 2, 1]):
        exponents = range(2**width // 2, 2**width)
        for exponent in [*exponents, *[-each for each in exponents if each]]:
            sizes += [2.0**exponent * (1 + step / 2**fraction_bits) for step in range(2**fraction_bits)]
    table = np.r_[sizes, -np.array(sizes)]
    table[[0x6F, 0xEF, 0x80]] = np.inf, -np.inf, np.nan
    return table


def nibbles(packed):
    return np.stack([packed & 15, packed >> 4], 1).ravel()


def spread(low, high, dtype=np.float32):
    """Numbers of both signs and of all sizes between two powers of two, many of them ties."""
    random = np.random.default_rng(1)
    sizes = random.integers(32, 64, COUNT) * 2.0 ** random.integers(low - 5, high - 5, COUNT)
    return (sizes * random.choice([-1, 1], COUNT)).astype(dtype)


@pytest.mark.parametrize("name", [*FP8, "hifloat8_t"])
def test_every_code_is_decoded(cast, name):
    codes = np.arange(COUNT, dtype=np.uint8)
    expected = codes.view(FP8[name]).astype(float) if name in FP8 else hifloat8_table()
    np.testing.assert_array_equal(cast(codes, name, "float", np.float32), expected)


@pytest.mark.parametrize("name", FP8)
@pytest.mark.parametrize("overflow", [PLAIN, SATURATING, SATURATING_BY_CALL, KEEPING_NAN])
def test_fp8_rounds_to_even(cast, name, overflow):
    values = np.r_[np.float32([np.nan, np.inf, -np.inf, 0]), spread(-18, 18)[4:]]
    most = float(ml_dtypes.finfo(FP8[name]).max)
    limited = values if overflow == PLAIN else np.clip(values, -most, most)
    if overflow in (SATURATING, SATURATING_BY_CALL):
        limited = np.nan_to_num(limited)
    found = cast(values, "float", name, FP8[name], RINT, overflow)
    np.testing.assert_array_equal(found.astype(float), limited.astype(FP8[name]).astype(float))


@pytest.mark.parametrize(("source", "dtype"), [("float", np.float32), ("half", np.float16)])
def test_hifloat8_rounds_away(cast, source, dtype):
    table, values = hifloat8_table(), spread(-24, 15, dtype)
    sizes = np.unique(abs(table[np.isfinite(table)]))
    nearest = sizes[np.searchsorted((sizes[1:] + sizes[:-1]) / 2, abs(values), "right")]
    found = table[cast(values, source, "hifloat8_t", np.uint8, ROUND)]
    np.testing.assert_array_equal(found, np.copysign(nearest, values))


def test_hifloat8_overflows_and_takes_a_threshold_from_the_low_bits(cast):
    def rounded(values, mode, overflow=PLAIN):
        return list(hifloat8_table()[cast(np.float32(values), "float", "hifloat8_t", np.uint8, mode, overflow)])

    assert rounded([40959, 40960, -1e9], ROUND) == [32768, np.inf, -np.inf]
    assert rounded([40960, np.nan], ROUND, SATURATING) == [32768, 0]
    # 17 is a quarter of the way from 16 to 20. Its low bits are 0, and those of the second number are all ones.
    assert rounded([17, 17 + 0x3FFF * 2.0**-19, 1.03], HYBRID) == [20, 16, 1]


@pytest.mark.parametrize(
    ("name", "sizes"), [("fp4x2_e2m1_t", [0, 0.5, 1, 1.5, 2, 3, 4, 6]), ("fp4x2_e1m2_t", np.arange(8) / 4)]
)
def test_fp4(cast, name, sizes):
    table = np.r_[sizes, -np.array(sizes)]
    codes = np.arange(COUNT, dtype=np.uint8)
    np.testing.assert_array_equal(cast(codes, name, "bfloat16_t", ml_dtypes.bfloat16), table[nibbles(codes[:128])])
    values = spread(-3, 4, ml_dtypes.bfloat16)
    steps = np.unique(table)
    limited = np.clip(values.astype(float), steps[0], steps[-1])
    below, above = steps[np.searchsorted(steps, limited, "right") - 1], steps[np.searchsorted(steps, limited)]
    for mode, expected in (FLOOR, below), (CEIL, above), (TRUNC, np.where(limited < 0, above, below)):
        found = table[nibbles(cast(values, "bfloat16_t", name, np.uint8, mode)[:128])]
        np.testing.assert_array_equal(found, expected)


def test_integers_saturate_or_wrap(cast):
    halves = np.float16([257, -1, np.inf, -np.inf, np.nan, 2.5])
    assert list(cast(halves, "half", "uint8_t", np.uint8, RINT)) == [255, 0, 255, 0, 0, 2]
    assert list(cast(halves, "half", "uint8_t", np.uint8, RINT, WRAPPING)) == [1, 255, 255, 0, 0, 2]
    assert list(cast(np.int32([256, -1]), "int32_t", "uint8_t", np.uint8)) == [255, 0]
    assert list(cast(np.int32([256, -1]), "int32_t", "uint8_t", np.uint8, NONE, WRAPPING)) == [0, 255]
    assert list(cast(np.int16([-1, 7]), "int16_t", "uint32_t", np.uint32, NONE, WRAPPING)) == [0, 7]
    assert cast(np.int16([-9, 9]), "int16_t", "int4b_t", np.uint8)[0] == 0x78


def test_the_scalar_unit(cast):
    codes = np.arange(COUNT, dtype=np.uint8)
    expected = codes.view(ml_dtypes.float8_e5m2).astype(np.float16)
    np.testing.assert_array_equal(cast(codes, "fp8_e5m2_t", "half", np.float16), expected)
    assert list(cast(np.uint32([0, 0]), "uint32_t", "uint32_t", np.uint32)) == [248 << 10] * 2


def test_halves(cast):
    large = np.array([1e6, -3], ml_dtypes.bfloat16)
    assert list(cast(large, "bfloat16_t", "half", np.float16, RINT)) == [np.inf, -3]
    assert list(cast(large, "bfloat16_t", "half", np.float16, RINT, SATURATING)) == [65504, -3]
    assert list(cast(np.int32([5, -7]), "int32_t", "half", np.float16)) == [5, -7]


def test_doubles(cast):
    tie = 1 + 2.0**-24
    values = np.array([tie, -tie])
    up = 1 + 2.0**-23
    for mode, expected in (RINT, [1, -1]), (ROUND, [up, -up]), (FLOOR, [1, -up]), (CEIL, [up, -1]), (TRUNC, [1, -1]):
        assert list(cast(values, "double", "float", np.float32, mode)) == expected
    assert list(cast(np.array([-2.9, 1e30, np.nan]), "double", "int32_t", np.int32, TRUNC)) == [-2, 2**31 - 1, 0]
    assert list(cast(np.int64([2**53 + 1, -5]), "int64_t", "double", np.float64, CEIL)) == [2**53 + 2, -5]


def test_complex_numbers(cast):
    values = (spread(-2, 3) + 1j * spread(-2, 3)[::-1]).astype(np.complex64)
    found = cast(values, "complex64", "complex64", np.complex64)
    np.testing.assert_allclose(found, (values * values + 1 + 2j) / values, rtol=1e-5)
    np.testing.assert_allclose(cast(values, "complex64", "float", np.float32), abs(values), rtol=1e-6)
    halves = cast(values, "complex64", "complex32", np.uint32, RINT).view(np.float16)
    np.testing.assert_array_equal(halves, values.view(np.float32).astype(np.float16))
