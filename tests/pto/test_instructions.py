import numpy as np
from formulas import INTEGERS, KEPT, NUMBERS, Row, formula_test, sorted_pairs, steps

BINARY = {"ADD": np.add, "SUB": np.subtract, "MUL": np.multiply, "MAX": np.maximum, "MIN": np.minimum}
REDUCTIONS = {"SUM": np.sum, "MAX": np.max, "MIN": np.min}


def column(b):
    return b.ravel()[:16, None]


def padded(value):
    return f"Tile<TileType::Vec, T, 16, 128, BLayout::RowMajor, 16, 128, SLayout::NoneBox, 512, {value}>"


NARROW = "Tile<TileType::Vec, T, 16, 128, BLayout::RowMajor, 16, 100>"
INDICES = "auto order = at<Vec<uint32_t, 1>>(0x10000); TCI<decltype(order), uint32_t, 0>(order, 0)"
SORTED = f"{INDICES}; auto scores = at<Vec<T, 1>>(0); auto records = at<Vec<T, 1, 256>>(0x11000)"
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
    Row("TRSQRT(z, a)", lambda a, b: 1 / np.sqrt(a), low=0.5),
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
    Row("TGATHER(z, a, b, tmp)", lambda a, b: a.ravel()[b], "int32_t", low=0, high=2048, edges=False),
    Row(
        "Tile<TileType::Vec, T, 16, 128, BLayout::RowMajor, 16, -1> part(100); TASSIGN(part, 0);"
        "auto padded = at<Tile<TileType::Vec, T, 16, 128, BLayout::RowMajor, 16, 128, SLayout::NoneBox, 512, "
        "PadValue::Zero>>(0x8000); TFILLPAD(padded, part)",
        lambda a, b: np.where(np.arange(128) < 100, a, 0),
    ),
    Row("TNOT(z, a)", lambda a, b: ~a, "int16_t"),
    Row("TANDS(z, a, 6)", lambda a, b: a & 6, "int16_t"),
    Row("TORS(z, a, 6)", lambda a, b: a | 6, "int16_t"),
    Row("TXORS(z, a, 6, tmp)", lambda a, b: a ^ 6, "int16_t"),
    Row("TSHL(z, a, b)", np.left_shift, INTEGERS, 0, 15, edges=False),
    Row("TSHR(z, a, b)", np.right_shift, INTEGERS, 0, 15, edges=False),
    Row("TSHRS(z, a, 2)", lambda a, b: a >> 2, INTEGERS, -3e4, 3e4),
    Row("TAXPY(z, a, 3)", lambda a, b: a * 3 + KEPT),
    Row("TMULADDDST(z, a, b)", lambda a, b: a * b + KEPT),
    Row("TFUSEDMULADD(z, a, b)", lambda a, b: a * KEPT + b, "float", slack=4),
    Row("TFUSEDMULADDRELU(z, a, b)", lambda a, b: np.maximum(a * KEPT + b, 0), "float", slack=4),
    Row("TSUBRELU(z, a, b)", lambda a, b: np.maximum(a - b, 0)),
    Row("TPRELU(z, a, b, tmp)", lambda a, b: np.where(a < 0, a * b, a)),
    Row("TFMOD(z, a, b)", np.fmod, "float"),
    Row("TFMODS(z, a, 3)", lambda a, b: np.fmod(a, 3), "float"),
    Row("TREM(z, a, b, tmp)", np.remainder, "float int32_t"),
    Row("TREMS(z, a, 3, tmp)", lambda a, b: a % 3, "float int32_t"),
    Row("TPOW(z, a, b, tmp)", np.power, "float", low=0.5),
    Row("TPOWS(z, a, 3, tmp)", lambda a, b: a**3, "float"),
    *(
        Row(
            f"auto part = at<{NARROW}>(0x4000); TPART{name}(z, a, part)",
            lambda a, b, f=f: np.where(np.arange(128) < 100, f(a, b), a),
        )
        for name, f in BINARY.items()
        if name != "SUB"
    ),
    Row(
        steps(
            "auto mask = at<Vec<uint8_t, 16, 32>>(0x10000); TCMPS(mask, a, 1, CmpMode::GE)", "TSELS(z, mask, b, tmp, 7)"
        ),
        lambda a, b: np.where(a >= 1, b, 7),
    ),
    Row("TCOLEXPANDDIV(z, a, row)", lambda a, b: a / b[0], low=1),
    Row("TROWEXPANDEXPDIF(z, a, column)", lambda a, b: np.exp(a - column(b)), slack=3),
    Row("TROWPROD(z_column, a, tmp)", lambda a, b: a.prod(1), "float", 0.9, 1.1, 20, limits=False),
    Row("TCOLPROD(z_row, a)", lambda a, b: a.prod(0), "float", 0.9, 1.1, 8, limits=False),
    *(
        Row(f"T{along}ARG{name}({result}, a, tmp)", lambda a, b, f=f, axis=axis: f(a, axis), "float>int32_t")
        for along, result, axis in (("ROW", "z_column", 1), ("COL", "z_row", 0))
        for name, f in (("MAX", np.argmax), ("MIN", np.argmin))
    ),
    Row("TTRI<decltype(tiles.z), 1>(z, 2)", lambda a, b: np.triu(np.ones_like(a), 2), NUMBERS),
    Row(
        "auto left = at<Vec<T, 16, 32>>(0); auto right = at<Vec<T, 16, 96>>(0x4000); TCONCAT(z, left, right)",
        lambda a, b: np.hstack([a.ravel()[:512].reshape(16, 32), b.ravel()[:1536].reshape(16, 96)]),
    ),
    Row("auto part = at<Vec<T, 4, 32>>(0x8000); TEXTRACT(part, a, 2, 16)", lambda a, b: a[2:6, 16:48]),
    Row(
        "auto part = at<Vec<T, 2, 32>>(0); TINSERT(z, part, 1, 16)",
        lambda a, b: np.pad(a[0, :64].reshape(2, 32), [(1, 0), (16, 80)], constant_values=KEPT),
    ),
    Row(
        "Vec<T, 32, 64> other; TRESHAPE(other, a); auto to = at<decltype(other)>(0x8000); TMOV(to, other)",
        lambda a, b: a,
    ),
    Row(
        "Tile<TileType::Vec, T, 16, 128, BLayout::RowMajor, 2, 32> part; TSUBVIEW(part, a, 3, 16);"
        "auto to = at<Vec<T, 2, 32>>(0x8000); TMOV(to, part)",
        lambda a, b: a[3:5, 16:48],
    ),
    Row(
        f"auto part = at<{NARROW}>(0); auto to = at<{padded('PadValueCustom(7.0f)')}>(0x8000);"
        f"TFILLPAD_EXPAND(to, part)",
        lambda a, b: np.where(np.arange(128) < 100, a, 7),
        "float",
    ),
    Row(
        f"auto part = at<{NARROW}>(0x8000); auto to = at<{padded('PadValueCustom16(0x4700)')}>(0x8000);"
        "TFILLPAD_INPLACE(to, part)",
        lambda a, b: np.tile([KEPT] * 100 + [7] * 28, 16),
        "half",
    ),
    Row(
        steps(
            "auto order = at<Vec<uint32_t, 1>>(0x10000); TCI<decltype(order), uint32_t, 1>(order, 127)",
            "TSCATTER(z_row, row, order)",
        ),
        lambda a, b: b[0, ::-1],
        "float",
    ),
    Row(
        steps(INDICES, "auto scores = at<Vec<T, 1, 32>>(0); TSORT32(z_row, scores, order)"),
        lambda a, b: sorted_pairs(a[0], 32),
        "float",
        slack=0,
    ),
    Row(
        steps(
            SORTED,
            "TSORT32(records, scores, order)",
            "auto to = at<decltype(records)>(0x8000); TMRGSORT(to, records, 64)",
        ),
        lambda a, b: sorted_pairs(a[0], 128),
        "float",
        slack=0,
    ),
    Row(
        steps(
            SORTED,
            "TSORT32(records, scores, order)",
            "using List = Vec<T, 1, 64>; auto one = at<List>(0x11000), two = at<List>(0x11100);"
            "auto work = at<Vec<T, 1, GETMRGSORTTMPSIZE<List, List>()>>(0xc000); MrgSortExecutedNumList taken;"
            "TMRGSORT<decltype(tiles.z_row), decltype(work), List, List, false>(z_row, taken, work, one, two)",
        ),
        lambda a, b: sorted_pairs(a[0], 64),
        "float",
        slack=0,
    ),
    # Each of these ways to wait stands between a copy and its use, so a run without it would race.
    *(
        Row(f"Whole<T> from((T*)second); {code}", lambda a, b: abs(b), "float")
        for code in (
            "Event<Op::TLOAD, Op::TABS> loaded = TLOAD(a, from); TABS(z, a, loaded)",
            "Event<Op::TLOAD, Op::TABS> loaded; RecordEvent issued = TLOAD(a, from); loaded = issued;"
            "TSYNC(loaded); TABS(z, a)",
            "Event<Op::TLOAD, Op::TABS> loaded; TLOAD(a, from); loaded.InitAddr(0).Init().Wait(); TABS(z, a)",
            "Event<Op::TLOAD, Op::TABS> loaded; TLOAD(a, from); loaded.Record(); loaded.Wait(); TABS(z, a);"
            "static_assert(std::is_base_of_v<EventBaseTag, decltype(loaded)>)",
            "TLOAD(a, from); PtoSetWaitFlag<PIPE_MTE2, PIPE_V>(); TABS(z, a)",
            "TLOAD(a, from); SYNCALL(); TABS(z, a)",
        )
    ),
    Row(
        "Tile<TileType::Vec, T, 16, 128, BLayout::RowMajor, -1, -1> part; TASSIGN(part, 0x8000);"
        "part.SetValidShape(9, 9); part.SetValidRow(CeilDivision(5, 3)); part.SetValidCol(CeilAlignment(5, 8));"
        "GlobalTensor<T, TileShape2D<T>, BaseShape2D<T>> from((T*)first, {9, 8}, {16, 9});"
        "from.SetShape<3>(part.GetValidRow()); from.SetStride<3>(64);"
        "assert(from.GetShape(4) == part.GetValidCol() && from.GetStride(3) == 64); TLOAD(part, from)",
        lambda a, b: [*a[0, :8], *[KEPT] * 120, *a[0, 64:72]],
        "float",
    ),
]

kernel, test_instruction_matches_numpy = formula_test(ROWS, "tile_formulas.h", (16, 128))
