"""The cube's loads, products and ways out of L0C, through Ascend C and the C API."""

import numpy as np
from cube_formulas import FINISH, LOAD, MULTIPLY, STORE, cube_row, fractals, hf32, product, shifted, strips
from formulas import Row, formula_test, steps

IMAGE = "uint8_t pads[] = {1, 0, 0, 0}"
# A filter of one pixel, on an image of one row with 32 channels, moved right by a pixel of padding.
WINDOWS = "LoadData3DParamsV2<T>(pads, 1, N, N, N, N, 0, 0, 1, 1, 1, 1, 1, 1, false, false, T(2))"
OUT = "DataCopyCO12DstParams(N, N, N, N, {}, 0, false, true)"


ROWS = [
    cube_row(f"{LOAD}; {FINISH}", product, "half>float bfloat16_t>float float int8_t>int32_t"),
    *(
        cube_row(f"{setting}; {LOAD}; {FINISH}", product)
        for setting in (
            "SetMMRowMajor(); asc_set_mmad_direction_n()",
            "SetMMColumnMajor(); asc_set_mmad_direction_m(); SetMMLayoutTransform(true)",
        )
    ),
    *(
        cube_row(f"{setting}; {LOAD}; {FINISH}", lambda a, b, away=away: product(hf32(a, away), hf32(b, away)), "float")
        for setting, away in (
            ("SetHF32Mode(HF32Mode::ENABLE); SetHF32TransMode(false)", False),
            ("asc_enable_hf32(); asc_enable_hf32_trans(1)", True),
        )
    ),
    cube_row(f"asc_enable_hf32(); asc_set_fp32_mode(); {LOAD}; {FINISH}", product, "float"),
    # Loads.
    cube_row(
        steps(
            LOAD,
            "for (int i : {0, 1}) LoadDataWithTranspose(b2[512 * i], b1, LoadData2dTransposeParams(i, 2, 2, 0, 0))",
            FINISH,
        ),
        lambda a, b: product(a, b.T),
    ),
    cube_row(
        "for (int i : {0, 1}) asc_copy_l12l0a_trans(at(a2) + 512 * i, at(a1), 2 * i, 2, 1, 0, false, 0);"
        f"for (int i : {{0, 1}}) asc_copy_l12l0b_trans(at(b2) + 512 * i, at(b1), i, 2, 2, 0, false, 0); {FINISH}",
        lambda a, b: product(a.T, b.T),
    ),
    cube_row(
        steps(
            "asc_copy_gm2l1_nd2nz(at(a1), (T*)second, 1, N, N, 0, N, N, 1, 0)",
            "for (int i : {0, 1}) asc_copy_l12l0a(at(a2) + 512 * i, at(a1), i, 2, 2, 0)",
            "asc_copy_l12l0b(at(b2), at(b1), 0, 4, 1, 0)",
            "asc_mmad(at(sums), at(a2), at(b2), N, N, N, 0, false, false, true)",
            STORE,
        ),
        lambda a, b: product(b, b),
    ),
    cube_row(
        f"asc_copy_gm2l0a(at(a2), (T*)first, 0, 4, 1, 0); asc_copy_gm2l0b(at(b2), (T*)second, 0, 4, 1, 0); {FINISH}",
        lambda a, b: product(fractals(a), np.hstack(b.reshape(2, 32, 16))),
    ),
    cube_row(
        steps(LOAD, "InitConstValue(a2, InitConstValueParams<T>(1, 4, 0, T(2)))", FINISH),
        lambda a, b: product(np.full_like(a, 2), b),
    ),
    cube_row(steps(LOAD, f"{IMAGE}; LoadData(a2, a1, {WINDOWS})", FINISH), lambda a, b: product(shifted(a), b)),
    cube_row(
        steps(
            LOAD,
            f"{IMAGE}; SetFmatrix(1, N, pads, FmatrixMode::FMATRIX_LEFT); SetLoadDataPaddingValue(T(2));"
            "SetLoadDataBoundary(0); LoadData3DParamsV2Pro pro; pro.channelSize = N; pro.extConfig = N | 16 << 16;"
            "SetLoadDataRepeat(LoadDataRepeatParam(1, 2, 0)); LoadData(a2, a1, pro)",
            FINISH,
        ),
        lambda a, b: product(shifted(a), b),
    ),
    cube_row(
        steps(
            LOAD,
            "uint8_t none[4] = {}; SetFmatrix(1, N, none, FmatrixMode::FMATRIX_LEFT); SetLoadDataBoundary(1024);"
            f"static constexpr IsResetLoad3dConfig kKeep{{false, false}}; {IMAGE};"
            f"LoadData<T, kKeep>(a2, a1, {WINDOWS})",
            FINISH,
        ),
        lambda a, b: product(np.tile(a[:, :16], 2), b),
    ),
    # All indices 0: the first two of every four elements along k are kept.
    cube_row(
        steps(
            "LocalTensor<uint16_t> places(TPosition::B1, 32 << 10, 128); InitConstValue(places, {1, 8, 0, 0})",
            "LocalTensor<T> wide(TPosition::A2, 0, 2 * N * N);"
            "for (int i = 0; i < 4; ++i) LoadData(wide[512 * i], a1, LoadData2DParams(i / 2, 1, 1, 0, 0, false, 0))",
            "LoadDataWithSparse(b2, b1, places.ReinterpretCast<uint8_t>(), LoadData2DParams(0, 2, 1, 0, 0, false, 0))",
            "MmadWithSparse(sums, wide, b2, MmadParams(N, N, 2 * N, 0, false, true))",
            STORE,
        ),
        lambda a, b: product(np.tile(a, 2).reshape(32, 16, 4)[:, :, :2].reshape(32, 32), b),
        "int8_t>int32_t",
    ),
    cube_row(
        steps(
            f"{LOAD}; asc_copy_gm2l1(at(staged), second, N * sizeof(R))",
            "asc_copy_l12bt(0, at(staged), N * sizeof(R))",
            "asc_mmad(at(sums), at(a2), at(b2), N, N, N, 0, false, true, false)",
            STORE,
        ),
        lambda a, b: product(a, b) + b[0],
        "float",
    ),
    # Out of L1 and L0C.
    Row("copy_cbuf_to_gm(result, at(a1), 0, 1, N * N * sizeof(T) / 32, 0, 0)", lambda a, b: strips(a), "half", slack=0),
    cube_row(
        f"{LOAD}; {MULTIPLY}; static constexpr FixpipeConfig kStrips(CO2Layout::NZ);"
        "Fixpipe<R, float, kStrips>(z, sums, FixpipeParamsV220(N, N, N, 2 * N, false))",
        lambda a, b: strips(product(a, b)),
    ),
    cube_row(
        f"{LOAD}; {MULTIPLY}; asc_set_l0c_copy_params(1, 0, 0);"
        "asc_copy_l0c2gm((R*)result, at(sums), N, N, N, N, 0, NoQuant, 1, false, true)",
        lambda a, b: np.maximum(product(a, b), 0),
    ),
    cube_row(
        steps(
            f"{LOAD}; {MULTIPLY}; asc_copy_l0c2l1(at(staged), at(sums), N, N, N, N, 0, F322F16, 0, false, false)",
            "asc_copy_l12gm(result, at(staged), N * N * sizeof(R))",
        ),
        lambda a, b: strips(product(a, b)),
        "half",
        slack=1,
    ),
    *(
        cube_row(
            f"{LOAD}; {MULTIPLY}; SetFixpipeNz2ndFlag(1, 0, 0); {setting}; DataCopy(z, sums, {OUT.format(mode)})",
            lambda a, b: product(a, b) / 2,
            "int8_t>half",
            slack=1,
            limits=True,
        )
        for setting, mode in (
            ("SetFixpipePreQuantFlag(scale_of(0.5))", "DEQF16"),
            ("asc_set_l0c_copy_prequant(scale_of(0.5))", "DEQF16"),
            ("SetFixPipeConfig(m.scales(0.5))", "VDEQF16"),
        )
    ),
]

kernel, test_call_matches_numpy = formula_test(ROWS, "cube_formulas.h", (32, 32))
