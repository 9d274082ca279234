"""PTO's products, its ways out of an accumulator, and the rings between a cube core and a vector core."""

from formulas import Row, formula_test, steps

MULTIPLY, STORE = "TMATMUL(sums, left, right)", "TSTORE(z, sums)"
BIAS = steps(
    "auto staged = at<Line<TileType::Mat, R>>(0x4000); Whole<R, 1> from((R*)second); TLOAD(staged, from)",
    "auto bias = at<Line<TileType::Bias, R>>(0); TMOV(bias, staged)",
)
VECTOR = steps(
    "auto line = at<Line<TileType::Mat, T, 128>>(0x6000); Whole<T, 1, 128> row((T*)first); TLOAD(line, row)",
    "auto one = at<TileLeft<T, 1, 128, 1, 32>>(0); TMOV(one, line)",
    "auto sum = at<TileAcc<R, 16, 32, 1, 32>>(0); Whole<R, 1> out((R*)result)",
)
STRIPS = "GlobalTensor<R, TileShape2D<R, 32, 32, Layout::NZ>, BaseShape2D<R, 32, 32, Layout::NZ>, Layout::NZ>"
RING = "using Ring = TPipe<0, DIR_C2V, 4096, 1>; Ring ring(result, 0, 0)"
DOUBLE = "TADD(tile, tile, tile); pipe_barrier(PIPE_ALL); Whole<R> out((R*)result); TSTORE(out, tile)"


def product(a, b):
    return (a[:, :, None] * b).sum(1)


def cube_row(code, expected, types="half>float", **options):
    return Row(code, expected, types, **{"slack": 20, "limits": False} | options)


ROWS = [
    cube_row(steps(MULTIPLY, STORE), product, "half>float float int8_t>int32_t"),
    cube_row(steps(BIAS, "TMATMUL_BIAS(sums, left, right, bias)", STORE), lambda a, b: product(a, b) + b[0], "float"),
    cube_row(
        steps(VECTOR, "TGEMV(sum, one, right)", "TGEMV_ACC(sum, sum, one, right)", "TSTORE(out, sum)"),
        lambda a, b: 2 * product(a[:1], b),
        "float",
    ),
    cube_row(
        steps(BIAS, VECTOR, "TGEMV_BIAS(sum, one, right, bias)", "TSTORE(out, sum)"),
        lambda a, b: product(a[:1], b) + b[0],
        "float",
    ),
    cube_row(
        steps(
            "auto top = at<TileLeftCompact<T, 32, 32, 16, 16>>(0);"
            "auto side = at<TileRightCompact<T, 32, 32, 16, 32>>(0);"
            "top.SetKAligned(true); assert(top.GetKAligned()); TEXTRACT(top, a1, 16, 0); TEXTRACT(side, b1, 16, 0)",
            "auto part = at<TileAccCompact<R, 32, 32, 16, 32>>(0); TMATMUL(part, top, side)",
            "Whole<R, 16> out((R*)result); TSTORE(out, part)",
        ),
        lambda a, b: product(a[16:, :16], b[16:]),
    ),
    cube_row(
        steps(MULTIPLY, "auto scales = tiles.scales(0.5); TSTORE_FP(z, sums, scales)"),
        lambda a, b: product(a, b) / 2,
        "int8_t>half",
        slack=1,
    ),
    *(
        cube_row(
            steps(
                MULTIPLY,
                f"auto scales = tiles.scales(0.5); auto kept = at<Staged<R>>(0x4000); {call}",
                f"{STRIPS} out((R*)result); TSTORE(out, kept)",
            ),
            lambda a, b: (product(a, b) / 2).reshape(32, 2, 16).transpose(1, 0, 2),
            "int8_t>half",
            slack=1,
        )
        for call in (
            "TMOV_FP(kept, sums, scales)",
            "TEXTRACT_FP(kept, sums, scales, 0, 0)",
            "TINSERT_FP(kept, sums, scales, 0, 0)",
        )
    ),
    cube_row(
        steps(MULTIPLY, f"{RING}; Ring::Producer& end = ring.prod; end.setAllocateStatus(true)")
        + "; TPUSH<Ring, decltype(tiles.sums), TILE_NO_SPLIT>(ring, sums); ON_VECTOR "
        + steps(
            f"{RING}; Ring::Consumer& end = ring.cons; end.setWaitStatus(true); Tile<TileType::Vec, R, 32, 32> tile;"
            "TPOP<Ring, decltype(tile), TILE_NO_SPLIT>(ring, tile); TFREE(ring)",
            DOUBLE,
        ),
        lambda a, b: 2 * product(a, b),
    ),
    cube_row(
        steps(MULTIPLY, f"{RING}; Whole<R> slot; TALLOC<Ring, Whole<R>, TILE_NO_SPLIT>(ring, slot); TSTORE(slot, sums)")
        + "; TPUSH<Ring, Whole<R>, TILE_NO_SPLIT>(ring, slot); ON_VECTOR "
        + steps(
            f"{RING}; Whole<R> slot; TPOP<Ring, Whole<R>, TILE_NO_SPLIT>(ring, slot);"
            "auto tile = at<Tile<TileType::Vec, R, 32, 32>>(0); TLOAD(tile, slot);"
            "TFREE<Ring, Whole<R>, TILE_NO_SPLIT>(ring, slot)",
            DOUBLE,
        ),
        lambda a, b: 2 * product(a, b),
    ),
]

kernel, test_instruction_matches_numpy = formula_test(ROWS, "cube_tile_formulas.h", (32, 32))
