import numpy as np
from formulas import INTEGERS, NUMBERS, Row, formula_test

BINARY = {"ADD": np.add, "SUB": np.subtract, "MUL": np.multiply, "MAX": np.maximum, "MIN": np.minimum}
REDUCTIONS = {"SUM": np.sum, "MAX": np.max, "MIN": np.min}


def column(b):
    return b.ravel()[:16, None]


ROWS = [
    *(Row(f"T{name}(z, a, b)", f, NUMBERS) for name, f in BINARY.items()),
    *(Row(f"T{name}S(z, a, 3)", lambda a, b, f=f: f(a, 3), NUMBERS) for name, f in BINARY.items()),
    *(Row(f"TROWEXPAND{name}(z, a, column)", lambda a, b, f=f: f(a, column(b))) for name, f in BINARY.items()),
    *(Row(f"TCOLEXPAND{name}(z, a, row)", lambda a, b, f=f: f(a, b[0])) for name, f in BINARY.items()),
    *(Row(f"TROW{name}(z_column, a, tmp)", lambda a, b, f=f: f(a, 1), slack=20) for name, f in REDUCTIONS.items()),
    *(Row(f"TCOL{name}(z_row, a)", lambda a, b, f=f: f(a, 0), slack=8) for name, f in REDUCTIONS.items()),
    Row("TDIV(z, a, b)", np.divide, low=1),
    Row("TDIVS(z, a, 3)", lambda a, b: a / 3),
    Row("TDIVS(z, 3, a)", lambda a, b: 3 / a, low=1),
    Row("TROWEXPANDDIV(z, a, column)", lambda a, b: a / column(b), low=1),
    Row("TCOLEXPANDEXPDIF(z, a, row)", lambda a, b: np.exp(a - b[0]), slack=3),
    Row("TROWEXPAND(z, b)", lambda a, b: np.repeat(b[:, 0], 128)),
    Row("TCOLEXPAND(z, row)", lambda a, b: np.tile(b[0], 16)),
    Row("TEXP(z, a)", lambda a, b: np.exp(a)),
    Row("TLOG(z, a)", lambda a, b: np.log(a), low=0.5),
    Row("TSQRT(z, a)", lambda a, b: np.sqrt(a), low=0),
    Row("TRSQRT(z, a)", lambda a, b: a**-0.5, low=0.5),
    Row("TRECIP(z, a)", lambda a, b: 1 / a, low=0.5),
    Row("TABS(z, a)", lambda a, b: abs(a)),
    Row("TNEG(z, a)", lambda a, b: -a, NUMBERS),
    Row("TRELU(z, a)", lambda a, b: np.maximum(a, 0)),
    Row("TLRELU(z, a, 0.5)", lambda a, b: np.where(a < 0, a / 2, a)),
    Row("TAND(z, a, b)", np.bitwise_and, "int16_t"),
    Row("TOR(z, a, b)", np.bitwise_or, "int16_t"),
    Row("TXOR(z, a, b, tmp)", np.bitwise_xor, "int16_t"),
    Row("TAND(z, a, a)", lambda a, b: a, "half", slack=0),
    Row("TSHLS(z, a, 2)", lambda a, b: a << 2, INTEGERS, -3e4, 3e4),
    Row("TEXPANDS(z, 7)", lambda a, b: np.full_like(a, 7), NUMBERS),
    Row("TMOV(z, a)", lambda a, b: a, NUMBERS),
    Row("TCVT(z, a, RoundMode::CAST_RINT)", lambda a, b: a, "float>half half>float float>bfloat16_t", slack=0),
    Row("TCVT(z, a, RoundMode::CAST_FLOOR)", lambda a, b: np.floor(a), "float>int32_t half>int32_t"),
    Row("TCI<decltype(z_row), R, 0>(z_row, 5)", lambda a, b: np.arange(5, 133), INTEGERS),
    Row("auto turned = at<Vec<T, 128, 16>>(0x8000); TTRANS(turned, a, tmp)", lambda a, b: a.T),
    Row(
        "auto mask = at<Vec<uint8_t, 16, 32>>(0x10000); TCMP(mask, a, b, CmpMode::LT); pipe_barrier(PIPE_V);"
        "TSEL(z, mask, a, b, tmp)",
        np.minimum,
    ),
    Row("TGATHER(z, a, b, tmp)", lambda a, b: a.ravel()[b], "int32_t", low=0, high=2048),
    Row(
        "Tile<TileType::Vec, T, 16, 128, BLayout::RowMajor, 16, -1> part(100); TASSIGN(part, 0);"
        "auto padded = at<Tile<TileType::Vec, T, 16, 128, BLayout::RowMajor, 16, 128, SLayout::NoneBox, 512, "
        "PadValue::Zero>>(0x8000); TFILLPAD(padded, part)",
        lambda a, b: a * (np.arange(128) < 100),
    ),
]

kernel, test_instruction_matches_numpy = formula_test(ROWS, "tile_formulas.h", (16, 128))
