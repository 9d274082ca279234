"""The C API's masks, loads, stores and copies on the 950, against NumPy."""

import numpy as np
from formulas import KEPT, Row, formula_test

import kernscope

ROWS = []


def add(code, twin, types="uint16_t", **options):
    ROWS.append(Row(code, twin, types, **{"low": 0, "high": 60, "edges": False, **options}))


def widened(values, times):
    return np.outer(values, np.eye(times, dtype=int)[0])


def bits_of(values, dtype=np.uint8):
    return np.unpackbits(values.astype(dtype).view(np.uint8), bitorder="little")


# Each load's names, its type, and what it makes of the elements from its address on.
for name, moving, dtype, twin in [
    ("", "_postupdate", "float", lambda a: a[:64]),
    ("_brc", "_brc_postupdate", "uint16_t", lambda a: a[:1].repeat(128)),
    ("_brc_elem", "_brc_elem_postupdate", "float", lambda a: a[:1].repeat(64)),
    ("_brc_v2", "_brc_postupdate_v2", "uint16_t", lambda a: np.tile(a[:16], 8)),
    ("_brc_datablock", "_brc_datablock_postupdate", "float", lambda a: np.tile(a[:8], 8)),
    ("_brc_v3", "_brc_postupdate_v3", "uint16_t", lambda a: a[:8].repeat(16)),
    ("_brc_elem2datablock", "_brc_elem2datablock_postupdate", "float", lambda a: a[:8].repeat(8)),
    ("_unpack", "_unpack_postupdate", "uint16_t", lambda a: widened(a[:64], 2)),
    ("_unpack_v2", "_unpack_postupdate_v2", "uint8_t", lambda a: widened(a[:64], 4)),
    ("_unpack4", "_unpack4_postupdate", "uint8_t", lambda a: widened(a[:64], 4)),
    ("_upsample", "_upsample_postupdate", "uint16_t", lambda a: a[:64].repeat(2)),
    ("_downsample", "_downsample_postupdate", "uint16_t", lambda a: a[:256:2]),
]:
    code = f"asc_loadalign{moving}(v(z), in_a, 32); asc_loadalign{name}(v(z), in_a, 64)"
    add(code, lambda a, _, twin=twin: twin(a[96:]), dtype)
add(
    "asc_loadalign_deintlv_postupdate(v(a), v(b), in_a, 16); asc_loadalign_deintlv(v(a), v(z), in_a)",
    lambda a, _: a[17:272:2],
)
add(
    "asc_loadalign_postupdate(v(z), in_a, 1, 3, all); asc_loadalign(v(z), in_a, 2, 1, all)",
    lambda a, _: a.reshape(-1, 16)[4:20:2],
)
VECTORS = "s4x2 s8 u8 s16 u16 s32 s64 u64 uint64_t f16 bf16 f32 hif8 f8e4m3 f8e5m2 f8e8m0 fp8_e8m0_t f4e2m1x2 f4e1m2x2"
casts = "".join(f"(vector_{name})" for name in VECTORS.split())
add(f"asc_copy(v(z), (vector_uint16_t){casts}v(a), all)", lambda a, _: a[:128])
add("asc_load(v(z), in_a + 3)", lambda a, _: a[3:131])
add(
    "vector_load_unalign u; in_a += 3; asc_loadunalign_pre(u, in_a); asc_loadunalign_postupdate(v(z), u, in_a, 128);"
    "asc_loadunalign(v(z), u, in_a)",
    lambda a, _: a[131:259],
)
add("asc_gather(v(z), in_a, v(b), all)", lambda a, b: a[b[:128]])
add(
    "asc_shiftleft_scalar(v(b), v(b), 5, all); asc_gather_datablock(v(z), in_a, v(b))",
    lambda a, b: a.reshape(-1, 8)[b[:8]],
    "uint32_t",
)
for name in ("asc_update_addr_reg", "asc_create_iter_reg"):
    for bits, dtype in [(8, "uint8_t"), (16, "half"), (32, "float")]:
        loops = "for (uint16_t i = 0; i < 2; ++i) { for (uint16_t j = 0; j < 3; ++j) { "
        code = f"{loops}iter_reg at = {name}_b{bits}(32, 96); asc_loadalign(v(z), in_a, addr_reg(at)); }} }}"
        add(code, lambda a, _, lanes=2048 // bits: a[160:][:lanes], dtype)


def store(code, twin, types="uint16_t"):
    """The code stores into the first register's worth of `out`, through `to`."""
    add(f"T* to = out; {code}; asc_mem_bar(VST_VLD); asc_loadalign(v(z), out)", twin, types)


for name, moving, dtype, step in [
    ("", "_postupdate", "uint16_t", 1),
    ("_pack", "_pack_postupdate", "uint16_t", 2),
    ("_pack_v2", "_pack_postupdate_v2", "uint32_t", 4),
    ("_pack_quarter", "_pack_quarter_postupdate", "uint32_t", 4),
]:
    size = np.dtype(dtype[:-2]).itemsize
    code = f"uint32_t count = {32 * step // size}; c = asc_update_mask_b{8 * size}(count);"
    code += f"asc_storealign{moving}(to, v(a), 32 / sizeof(T), c); asc_storealign{name}(to, v(b), c)"

    def twice(a, b, size=size, step=step):
        return np.r_[a[: 32 * step // size], b[: 32 * step // size]].astype(f"u{size // step}").view(f"u{size}")

    store(code, twice, dtype)
store("asc_storealign_1st_postupdate(to, v(a), 1); asc_storealign_1st(to, v(b), 1)", lambda a, b: [a[0], KEPT, b[0]])
add(
    "asc_storealign_intlv(in_a, v(a), v(b)); asc_mem_bar(VST_VLD); asc_loadalign(v(z), in_a, 128)",
    lambda a, b: np.c_[a, b][64:128],
)
store(
    "c = asc_create_mask_b16(PAT_VL32); asc_storealign_postupdate(to, v(a), 2, 1, c);asc_storealign(to, v(b), 2, 0, c)",
    lambda a, b: np.r_[a[:16], b[:16], a[16:32], b[16:32]],
)
store("asc_store(to + 1, v(a), 20)", lambda a, _: np.r_[KEPT, a[:20]])
store(
    "vector_store_unalign u; asc_storeunalign_postupdate(to, u, v(a), 21); asc_storeunalign(to, u, v(b), 5);"
    "asc_storeunalign_post(to, u, 5)",
    lambda a, b: np.r_[a[:21], b[:5]],
)
store(
    "vector_store_unalign u; asc_storeunalign_postupdate(to, u, v(a), 3); asc_storeunalign_post_postupdate(to, u, 0)",
    lambda a, _: a[:3],
)
store(
    "vector_store_unalign u; asc_clear_ar_spr(); asc_gt_scalar(c, v(a), 30, all);"
    "asc_squeeze_with_status(v(a), v(a), c); asc_storeunalign_postupdate(to, u, v(a)); asc_storeunalign_post(to, u)",
    lambda a, _: a[:128][a[:128] > 30],
)
add(
    "asc_clear_ar_spr(); asc_squeeze_with_status(v(z), v(a), m);"
    "asc_duplicate_scalar(v(z), asc_get_ar_spr() + asc_get_squeeze_status() + asc_get_vf_len())",
    lambda *_: np.full(128, 2 * 246 + 256),
)
store(
    "asc_arange_descend(v(as<int16_t>(b)), 0); asc_scatter(to, v(a), v(b), all)",
    lambda a, _: a[:128][::-1],
)


def mask(code, twin):
    """`p` and `q` are the bits of the inputs' first bytes, and the code leaves its result in `c`."""
    loads = "vector_bool p, q; asc_loadalign(p, in_a); asc_loadalign(q, in_b)"
    shown = f"{loads}; {code}; asc_duplicate_scalar(v(z), 1, c)"
    add(shown, lambda a, b: twin(bits_of(a[:32]), bits_of(b[:32]), a).astype(int), "uint8_t", high=256)


INSIDE = np.arange(256) < 251
mask("asc_not(c, p, m)", lambda p, *_: ~p & INSIDE)
mask("asc_copy(q, p); asc_copy(c, q, m)", lambda p, *_: p & INSIDE)
mask("asc_and(c, p, q, m)", lambda p, q, _: p & q & INSIDE)
mask("asc_or(c, p, q, m)", lambda p, q, _: (p | q) & INSIDE)
mask("asc_xor(c, p, q, m)", lambda p, q, _: (p ^ q) & INSIDE)
mask("asc_select(c, p, q, m)", lambda p, q, _: np.where(INSIDE, p, q))
for name in ("asc_pack", "asc_pack_to_low"):
    mask(f"{name}(c, p)", lambda p, *_: np.r_[p[::2], [0] * 128])
for name in ("asc_pack_v2", "asc_pack_to_high"):
    mask(f"{name}(c, p)", lambda p, *_: np.r_[[0] * 128, p[::2]])
mask("asc_unpack_lower(c, p)", lambda p, *_: widened(p[:128], 2))
mask("asc_unpack_upper(c, p)", lambda p, *_: widened(p[128:], 2))
for size in (1, 2, 4):
    mask(
        f"asc_intlv_b{8 * size}(c, m, p, q)",
        lambda p, q, _, size=size: np.c_[p.reshape(-1, size), q.reshape(-1, size)].ravel()[:256],
    )
    mask(f"asc_deintlv_b{8 * size}(m, c, p, q)", lambda p, q, _, size=size: np.r_[p, q].reshape(-1, size)[1::2])
    code = f"uint32_t count = {256 // size + 9}; asc_update_mask_b{8 * size}(count);"
    code += f"asc_or(c, asc_update_mask_b{8 * size}(count), asc_create_mask_b{8 * size}(PAT_M4), all)"
    mask(code, lambda *_, size=size: widened((np.arange(256 // size) < 9) | (np.arange(256 // size) % 4 == 0), size))
for bits in (16, 32):
    code = f"asc_and(c, asc_get_mask_spr_b{bits}(), p, asc_create_mask_b{bits}(PAT_ALL))"
    mask(code, lambda p, *_, size=bits // 8: widened(p[::size], size))
mask("asc_loadalign_postupdate(c, in_a, 32); asc_loadalign(c, in_a, 32)", lambda _, __, a: bits_of(a[64:96]))
mask(
    "asc_loadalign_upsample_postupdate(c, in_a, 32); asc_loadalign_upsample(c, in_a)",
    lambda _, __, a: bits_of(a[32:48]).repeat(2),
)
mask(
    "asc_loadalign_downsample_postupdate(c, in_a, 64); asc_loadalign_downsample(c, in_a)",
    lambda _, __, a: bits_of(a[64:128])[::2],
)
store(
    "asc_loadalign(c, in_a); asc_storealign_postupdate(to, c, 32); asc_storealign_pack(to, c)",
    lambda a, _: np.r_[a[:32], np.packbits(bits_of(a[:32])[::2], bitorder="little")],
    "uint8_t",
)

kernel, test_row = formula_test(ROWS, "register_formulas.h", 512, chip="950")

# Copies run outside a vector function. `in` and `out` are in GM, and `room` is 512 elements of UB that hold 7.
GENERATED = """
#include "c_api/asc_simd.h"
__global__ __vector__ void copies(__gm__ int32_t* in, __gm__ int32_t* out, int which) {
  __ubuf__ int32_t room[512];
  for (int index = 0; index < 512; ++index) room[index] = 7;
  asc_sync();
  const auto keep = asc_load_l2_cache_mode::NOTALLOC_KEEP;
  if (which == 0) asc_copy_gm2ub_sync(room, in, 64);
  if (which == 1) asc_copy_gm2ub(room, in, 2, 32, 40, 64);
  if (which == 2) asc_copy_gm2ub_align_sync(room, in + 1, 32);
  if (which == 3) asc_copy_gm2ub_align(room, in, 4, 8, 0, 0, false, keep, 12, 8);
  if (which == 4) {
    asc_set_copy_pad_val(-1);
    asc_copy_gm2ub_align(room, in, 2, 20, 1, 2, true, keep, 0, 64);
  }
  if (which == 5) {
    asc_set_gm2ub_loop_size(2, 2);
    asc_set_gm2ub_loop1_stride(400, 32);
    asc_set_gm2ub_loop2_stride(4, 64);
    asc_copy_gm2ub_align(room, in, 32);
    asc_set_gm2ub_loop_size(1, 1);
  }
  if (which > 5) asc_copy_gm2ub(room, in, sizeof(room));
  asc_sync();
  if (which == 6) asc_copy_ub2ub_sync(room, room + 64, 32);
  if (which == 7) asc_copy_ub2ub(room, room + 64, 2, 1, 1, 0);
  asc_sync();
  if (which < 8) asc_copy_ub2gm_sync(out, room, 128);
  if (which == 8) asc_copy_ub2gm(out, room, 2, 8, 12, 32);
  if (which == 9) asc_copy_ub2gm_align(out, room, 3, 8, asc_store_l2_cache_mode::NOTALLOC_CLEAN, 12, 8);
  if (which == 10) {
    asc_set_ub2gm_loop_size(2, 2);
    asc_set_ub2gm_loop1_stride(32, 4);
    asc_set_ub2gm_loop2_stride(128, 8);
    asc_copy_ub2gm_align_sync(out, room, 4);
    asc_set_ub2gm_loop_size(1, 1);
  }
  if (which == 11) {
    const uint64_t before = asc_get_ctrl();
    asc_set_ctrl(before | uint64_t{1} << 53);
    room[0] = (asc_get_ctrl() ^ before) >> 50;
    asc_set_ctrl(before);
    asc_sync();
    asc_copy_ub2gm_align(out, room, 4);
  }
}
"""
COPIED = [
    np.r_[0:16, [7] * 16],
    np.r_[0:8, [7] * 8, 10:18, [7] * 8],
    np.r_[1:9, [7] * 24],
    np.r_[0, 1, 3, 4, 6, 7, 9, 10, [7] * 24],
    np.tile(np.r_[-1, 0:5, -1, -1, [7] * 8], 2),
    np.r_[0:8, 100:108, 1:9, 101:109],
    np.r_[64:72, 8:32],
    np.r_[64:72, 80:88, 16:32],
    [0, 1, KEPT, 8, 9],
    [0, 1, KEPT, 2, 3, KEPT, 4, 5],
    [0, 8, 32, 40],
    [8],
]


def test_copies(tmp_path):
    (tmp_path / "copies.asc").write_text(GENERATED)
    with kernscope.load(tmp_path / "copies.asc", chip="950") as copies:
        for which, expected in enumerate(COPIED):
            out = np.full(40, KEPT, np.int32)
            report = copies.launch(1, np.arange(512, dtype=np.int32), kernscope.inout(out), which)
            assert report.findings == [], str(report)
            assert list(out) == [*expected, *[KEPT] * (40 - len(expected))], which
