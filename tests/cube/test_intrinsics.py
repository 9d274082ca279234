"""The cube's intrinsics, and the library's internal calls."""

import numpy as np
from cube_formulas import FINISH, LOAD, MULTIPLY, STORE, cube_row, fractals, hf32, product, shifted, strips
from formulas import Row, formula_test, steps

MODE = "addr_cal_mode_t::inc"
SUMS = f"{LOAD}; {MULTIPLY}"
# An image of one row of 32 pixels, with a pixel of padding on its left, under a filter of one pixel.
IMAGE = "uint64_t{1} << 32 | 1 << 16 | N"
WINDOWS = "N, N, 0, 0, 1, 1, 1, 1, 1, 1, false, false, false"
# The bytes of `a1` and `b1` as 32 x 64 matrices of 4-bit numbers.
NIBBLES = "mad_s4(at(sums), (void*)at(a2), (void*)at(b2), N, 2 * N, N, 0, false, false, true)"


def nibbles(a):
    return np.stack([(a & 15 ^ 8) - 8, a >> 4], -1).reshape(len(a), -1)


def filling(name, target, value):
    return steps(LOAD, f"{name}(at({target}), 1 | N * N * sizeof(T) / 512 << 16, {value})", FINISH)


def twos_for(target):
    return lambda a, b: product(np.full_like(a, 2), b) if target == "a2" else product(a, np.full_like(b, 2))


# The suffix of each form, its value, and the type in which that value is 2.
FILLS = [
    ("", "half(2)", "half>float"),
    ("", "0x4000'0000u", "float"),
    ("_h", "half(2)", "half>float"),
    ("_ui", "0x4000'0000u", "float"),
    ("_bf16", "bfloat16_t(2)", "bfloat16_t>float"),
]

ROWS = [
    *(
        Row(
            steps(
                f"copy_gm_to_cbuf_multi_nd2nz_{suffix}(at(a1), second, 0, 1, N, N, 0, N, N, 1, 0)",
                "copy_cbuf_to_gm(result, at(a1), 0, 1, N * N * sizeof(T) / 32, 0, 0)",
            ),
            lambda a, b, width=width: strips(b, width),
            types,
            slack=0,
        )
        for suffix, width, types in (("b8", 32, "int8_t"), ("b16", 16, "half"), ("b32s", 8, "float"))
    ),
    *(
        Row(steps(copy, "copy_cbuf_to_gm(result, at(a1), 0, 1, 64, 0, 0)"), formula, "half", slack=0)
        for copy, formula in (
            ("copy_gm_to_cbuf(at(a1), second, 0, 1, 64, 0, 0, PAD_NONE)", lambda a, b: b),
            (
                "load_gm_to_cbuf(at(a1), (T*)second, 3, 4, 1, 0, 0, addr_cal_mode_t::dec)",
                lambda a, b: b.reshape(4, -1)[::-1],
            ),
        )
    ),
    cube_row(
        steps(
            f"for (int i : {{0, 1}}) load_cbuf_to_ca(at(a2) + 512 * i, at(a1), i, 2, 2, 0, 0, false, {MODE})",
            "load_cbuf_to_cb(at(b2), at(b1), 0, 4, 1, 0, 0, false, inc)",
            "mad(at(sums), at(a2), at(b2), N, N, N, 0, false, false, true)",
            "mad(at(sums), at(a2), at(b2), N, N, N, 0, 0, 0, false, false, false, false)",
            STORE,
        ),
        lambda a, b: 2 * product(a, b),
    ),
    cube_row(
        "for (int i : {0, 1}) load_cbuf_to_ca_transpose(at(a2) + 512 * i, at(a1), 2 * i, 2, 1, 0, false, 0);"
        f"for (int i : {{0, 1}}) load_cbuf_to_cb_transpose(at(b2) + 512 * i, at(b1), i, 2, 2, 0, false, 0); {FINISH}",
        lambda a, b: product(a.T, b.T),
    ),
    cube_row(
        f"load_gm_to_ca(at(a2), (T*)first, 0, 4, 1, 0, 0, {MODE});"
        f"load_gm_to_cb(at(b2), (T*)second, 0, 4, 1, 0, 0, {MODE}); {FINISH}",
        lambda a, b: product(fractals(a), np.hstack(b.reshape(2, 32, 16))),
    ),
    *(
        cube_row(
            steps(loads, NIBBLES, STORE),
            lambda a, b: product(nibbles(a), nibbles(b)),
            "int8_t>int32_t",
            low=-128,
            high=128,
        )
        for loads in (
            f"load_cbuf_to_ca_s4(at(a2), at(a1), 0, 2, 1, 0, 0, false, {MODE});"
            f"load_cbuf_to_cb_s4(at(b2), at(b1), 0, 2, 1, 0, 0, false, {MODE})",
            f"load_gm_to_ca_s4(at(a2), first, 0, 2, 1, 0, 0, {MODE});"
            f"load_gm_to_cb_s4(at(b2), second, 0, 2, 1, 0, 0, {MODE})",
            f"{LOAD}; set_fmatrix(1 << 16 | N);"
            "img2colv2_cbuf_to_ca_s4(at(a2), at(a1), 2 * N, N, 0, 0, 1, 1, 1, 1, 1, 1,"
            "false, false, false, false, 2 * N)",
        )
    ),
    # One square of 64 x 64: the rows of `b` twice over.
    cube_row(
        steps(
            f"{LOAD}; LocalTensor<T> square(TPosition::B1, 32 << 10, 2 * N * N), turned(TPosition::B2, 0, 2 * N * N);"
            "for (int i : {0, 1}) DataCopy(square[N * N * i], b, N * N)",
            "load_cbuf_to_cb_transpose_s4(at(turned), at(square), 0, 1, 1, 0, false, 0)",
            NIBBLES,
            STORE,
        ),
        lambda a, b: product(nibbles(a), np.tile(nibbles(b), (2, 1)).T[:32]),
        "int8_t>int32_t",
        low=-128,
        high=128,
    ),
    *(
        cube_row(
            steps(LOAD, f"{setting}; img2colv2_cbuf_to_ca(at(a2), at(a1), {WINDOWS}, {second}, N)", FINISH),
            lambda a, b: product(shifted(a), b),
        )
        for setting, second in (
            (f"set_fmatrix({IMAGE}); set_padding(half(2).bits); set_l1_3d_size(0); set_l3d_rpt(1 << 16)", "false"),
            (f"set_fmatrix_b({IMAGE}); set_padding(half(2).bits)", "true"),
            ("uint8_t pads[] = {1, 0, 0, 0}; Load3DSetFMatrixCal(1, N, pads); Load3DSetPaddingCal(T(2))", "false"),
            ("uint8_t pads[] = {1, 0, 0, 0}; Load3DSetFMatrixBCal(1, N, pads); Load3DSetPaddingCal(T(2))", "true"),
        )
    ),
    cube_row(
        steps(LOAD, f"set_fmatrix(1 << 16 | N); img2colv2_cbuf_to_cb(at(b2), at(b1), {WINDOWS}, false, N)", FINISH),
        lambda a, b: product(a, b.T),
    ),
    *(
        cube_row(filling(f"create_{memory}_matrix{suffix}", target, value), twos_for(target), types)
        for memory, target in (("ca", "a2"), ("cb", "b2"))
        for suffix, value, types in FILLS
    ),
    *(
        cube_row(
            steps(f"create_cbuf_matrix{suffix}(at(a1), 1 | N * N * sizeof(T) / 32 << 16, {value})", LOAD, FINISH),
            twos_for("a2"),
            types,
        )
        for suffix, value, types in FILLS
    ),
    # All indices 0: the first two of every four elements along k are kept.
    cube_row(
        steps(
            "LocalTensor<uint16_t> places(TPosition::B1, 32 << 10, 128); InitConstValue(places, {1, 8, 0, 0})",
            "LocalTensor<T> wide(TPosition::A2, 0, 2 * N * N);"
            "for (int i = 0; i < 4; ++i)"
            "LoadDataImpl(wide[512 * i], a1, LoadData2DParams(i / 2, 1, 1, 0, 0, false, 0))",
            "load_cbuf_to_cb_sp(at(b2), (T*)(uint32_t(b1.GetPhyAddr()) | places.GetPhyAddr() << 32), 0, 2)",
            "mad_sp(at(sums), at(wide), at(b2), N, 2 * N, N, 0, false, true)",
            STORE,
        ),
        lambda a, b: product(np.tile(a, 2).reshape(32, 16, 4)[:, :, :2].reshape(32, 32), b),
        "int8_t>int32_t",
    ),
    *(
        cube_row(
            steps(
                f"{LOAD}; copy_gm_to_cbuf(at(staged), second, 0, 1, 4, 0, 0, PAD_NONE)",
                "copy_cbuf_to_bt(128, at(staged), false, 1, 2, 0, 0)",
                multiply,
                STORE,
            ),
            lambda a, b: product(a, b) + b[0],
            "float",
        )
        for multiply in (
            "mad(at(sums), at(a2), at(b2), 128, N, N, N, 0, false, true, false)",
            "mad((float*)(uint64_t{128} << 32), at(a2), at(b2), N, N, N, 0, false, true, false)",
        )
    ),
    cube_row(
        steps(
            f"set_ctrl(sbitset1(get_ctrl(), 46)); {LOAD}",
            "MmadImpl(sums, a2, b2, MmadParams(N, N, N, 0, false, true))",
            STORE,
        ),
        lambda a, b: product(hf32(a, False), hf32(b, False)),
        "float",
    ),
    *(
        cube_row(f"{SUMS}; {way_out}", lambda a, b: np.maximum(product(a, b), 0))
        for way_out in (
            "set_nd_para(1); copy_matrix_cc_to_gm((R*)result, at(sums), 0, N, N, N, N, 0, NoQuant, 1, false, true)",
            "SetNdParaImpl(1); const uint64_t one = 1;"
            "copy_matrix_cc_to_gm((R*)result, at(sums), N << 4 | N << 16 | one * N << 32, N | one << 39 | one << 43)",
            "FixpipeParams<float> params(2, 2 * N, 0, N); params.reluEn = true;"
            "params.nz2ndParams = Nz2NdParams{true, 1, 0, 0, N}; Fixpipe(z, sums, params)",
        )
    ),
    *(
        cube_row(f"{SUMS}; {way_out}", lambda a, b: strips(product(a, b)), "half", slack=1)
        for way_out in (
            steps(
                "copy_matrix_cc_to_cbuf(at(staged), at(sums), 0, N, N, N, N, 0, F322F16, 0, false, false)",
                "copy_cbuf_to_gm(result, at(staged), 0, 1, 64, 0, 0)",
            ),
            "FixpipeParams<float> params(2, 2 * N, 0, 0); params.quantParams = QuantParams(F322F16);"
            "Fixpipe(z, sums, params)",
        )
    ),
    *(
        cube_row(
            f"{SUMS}; set_nd_para(1); {way_out}", lambda a, b: product(a, b) / 2, "int8_t>half", slack=1, limits=True
        )
        for way_out in (
            "set_quant_pre(scale_of(0.5));"
            "copy_matrix_cc_to_gm((R*)result, at(sums), 0, N, N, N, N, 0, DEQF16, 0, false, true)",
            steps(
                "m.scales(0.5); copy_cbuf_to_fbuf((void*)512, (void*)(32 << 10), 1, 2, 0, 0)",
                "m.scales(3); set_fpc(512 >> 7 << 8); assert(get_fpc() == 0x400);"
                "copy_matrix_cc_to_gm((R*)result, at(sums), 0, N, N, N, N, 0, VDEQF16, 0, false, true)",
            ),
            "SetFixPipeConfig(m.scales(0.5)); Fixpipe(z, sums, FixpipeParamsV220(N, N, N, N, false, VDEQF16))",
        )
    ),
]

kernel, test_call_matches_numpy = formula_test(ROWS, "cube_formulas.h", (32, 32))
