"""The intrinsics that the C API has no twin of, and the library's internal calls."""

import numpy as np
from formulas import KEPT, Row, formula_test, sorted_pairs, steps

N = 512
Z, A, B = "at(z)", "at(a)", "at(b)"
SORTED = steps(
    "auto order = t.ReinterpretCast<int32_t>(); CreateVecIndex(order, 0, 64)",
    "Sort32(u, a, t.ReinterpretCast<uint32_t>(), 2)",
)
LISTS = "T* lists[] = {at(u), at(u) + 64, nullptr, nullptr}"
TAKEN = "uint64_t taken = get_vms4_sr(); z.SetValue(0, taken & 0xffff); z.SetValue(1, taken >> 16)"


def taken_until_one_ends(a, b):
    return (a[:64].reshape(2, 32) >= a[:64].reshape(2, 32).min(1).max()).sum(1)


def transposing(name, blocks):
    return (
        "uint64_t to[16], from[16];"
        f"for (int i = 0; i < 16; ++i) to[i] = z[{blocks} * i].GetPhyAddr(), from[i] = a[{blocks} * i].GetPhyAddr();"
        "set_va_reg_sb(VA0, to); set_va_reg_sb(VA1, to + 8); set_va_reg_sb(VA2, from); set_va_reg_sb(VA3, from + 8);"
        f"{name}(VA0, VA2, 1, 0, 0)"
    )


def in_upper_halves(values):
    return np.hstack([np.full(16, KEPT), values])


ROWS = [
    *(
        Row(f"{name}({Z}, {A}, {B}, kRepeats, 1, 1, 1, 4, 8, 8, false)", formula, types, limits=False)
        for name, formula, types in (
            ("vaddreluconv_f322f16", lambda a, b: np.maximum(a + b, 0), "float>half"),
            ("vsubreluconv_f322f16", lambda a, b: np.maximum(a - b, 0), "float>half"),
            ("vaddreluconv_s162s8", lambda a, b: np.maximum(a + b, 0), "int16_t>int8_t"),
            ("vsubreluconv_s162s8", lambda a, b: np.maximum(a - b, 0), "int16_t>int8_t"),
            ("vaddreluconv_f162s8", lambda a, b: np.rint(np.maximum(a + b, 0)), "half>int8_t"),
            ("vsubreluconv_f162s8", lambda a, b: np.rint(np.maximum(a - b, 0)), "half>int8_t"),
            ("vmulconv_f162s8", lambda a, b: np.rint(a * b), "half>int8_t"),
            ("vmulconv_f162u8", lambda a, b: np.rint(a * b), "half>uint8_t"),
        )
    ),
    *(
        Row(
            steps(
                "uint64_t word = uint64_t{1} << 46 | uint64_t{3} << 37 | std::bit_cast<uint32_t>(2.f);"
                "auto table = t.ReinterpretCast<uint64_t>(); for (int i = 0; i < 16; ++i) table.SetValue(i, word)",
                f"set_deqscale({setting}); set_vector_mask(0, 0xffff); {name}({Z}, {A}, 1, 1, 1, 8, 8); ResetMask()",
            ),
            lambda a, b, place=place: place(a[:16] * 2 + 3),
            "int16_t>int8_t",
        )
        for name, setting, place in (
            ("vconv_deqs162b8l", "word", np.asarray),
            ("vconv_deqs162b8h", "word", in_upper_halves),
            ("vconv_vdeqs162b8l", "table.GetPhyAddr() >> 5", np.asarray),
            ("vconv_vdeqs162b8h", "table.GetPhyAddr() >> 5", in_upper_halves),
        )
    ),
    Row(
        f"set_ctrl(sbitset1(get_ctrl(), 59)); vconv_s322s16({Z}, {A}, kRepeats, 1, 1, 4, 8);"
        "set_ctrl(sbitset0(get_ctrl(), 59))",
        lambda a, b: a.astype(np.int16),
        "int32_t>int16_t",
        low=-1e6,
        high=1e6,
    ),
    Row(f"vshr({Z}, {A}, 2, kRepeats, 1, 1, 8, 8, true)", lambda a, b: a + 2 >> 2, "int16_t int32_t", high=90),
    Row(f"vmaxs({Z}, {A}, 1, kRepeats, 1, 1, 8, 8, false, false)", lambda a, b: np.maximum(a, 1)),
    Row(f"vmins({Z}, {A}, 1, kRepeats, 1, 1, 8, 8, false, false)", lambda a, b: np.minimum(a, 1)),
    Row(
        f"vcadd(at(t), {A}, kRepeats, 1, 1, 8, true); z.SetValue(0, std::bit_cast<float>(uint32_t(get_acc_val())))",
        lambda a, b: a.sum(),
        "float",
        slack=20,
        edges=False,
    ),
    Row(
        f"vcmax(at(t), {A}, kRepeats, 1, 1, 8, ONLY_VALUE); uint64_t found = get_max_min_cnt();"
        "z.SetValue(0, std::bit_cast<float>(uint32_t(found))); z.SetValue(1, found >> 32)",
        lambda a, b: [a.max(), a.argmax()],
        "float",
        edges=False,
    ),
    *(
        Row(
            f"BlockReduce{name}IntrinsicsImpl({Z}, {A}, kRepeats, 1, 1, 8)",
            lambda a, b, reduce=reduce: reduce(a.reshape(-1, 8), 1),
            "float",
            slack=4,
            limits=False,
        )
        for name, reduce in (("Sum", np.sum), ("Max", np.max), ("Min", np.min))
    ),
    Row(
        steps("Duplicate(b, 64, 8)", f"vgatherb({Z}, {B}, a.GetPhyAddr(), 8, 1, 1)"),
        lambda a, b: np.tile(a[16:24], 8),
        "uint32_t",
    ),
    Row(transposing("scatter_vnchwconv_b16", 16), lambda a, b: a[:256].reshape(16, 16).T, "half int16_t"),
    Row(transposing("scatter_vnchwconv_b32", 8), lambda a, b: a[:128].reshape(16, 8).T, "float"),
    Row(
        transposing("scatter_vnchwconv_b8", 32),
        lambda a, b: np.hstack([a.reshape(16, 32)[:, :16].T, np.full((16, 16), KEPT)]),
        "int8_t",
    ),
    Row(
        steps(
            "auto blocks = t.ReinterpretCast<uint16_t>(); for (int i = 0; i < 16; ++i) {"
            "blocks.SetValue(i, z[16 * i].GetPhyAddr() >> 5); blocks.SetValue(16 + i, a[16 * i].GetPhyAddr() >> 5); }",
            "auto* table = (uint64_t*)at(blocks); vld_va_reg(VA0, table, L128); vld_va_reg(VA1, table, H128);"
            "vld_va_reg(VA2, table + 4, L128); vld_va_reg(VA3, table + 4, H128);"
            "scatter_vnchwconv_b16(VA0, VA2, 1, 0, 0)",
        ),
        lambda a, b: a[:256].reshape(16, 16).T,
        "half",
    ),
    *(
        Row(steps(SORTED, merge), lambda a, b: sorted_pairs(a, 64), "float", slack=0)
        for merge in (
            f"{LISTS}; vmrgsort4({Z}, lists, 32 | 32 << 16, 1 | 3 << 8)",
            f"{LISTS}; vmrgsort4({Z}, lists, 1, 32, 32, 0, 0, false, 3)",
            "uint16_t lengths[] = {32, 32, 0, 0}; uint32_t taken[4];"
            "MrgSort(z, MrgSortSrcList<T>(u, u[64], u, u), lengths, taken, 3, 1)",
        )
    ),
    *(
        Row(steps(SORTED, merge), taken_until_one_ends, "float", edges=False)
        for merge in (
            f"{LISTS}; vmrgsort4({B}, lists, 32 | 32 << 16, 1 | 3 << 8 | 1 << 12); {TAKEN}",
            "uint16_t lengths[] = {32, 32, 0, 0}; uint32_t taken[4];"
            "MrgSort<T, true>(b, MrgSortSrcList<T>(u, u[64], u, u), lengths, taken, 3, 1);"
            "z.SetValue(0, taken[0]); z.SetValue(1, taken[1])",
        )
    ),
]

kernel, test_call_matches_numpy = formula_test(ROWS, "vector_formulas.h", (N,))
