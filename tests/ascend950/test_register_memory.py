"""Masks, loads and stores of registers, under their new and old names, against NumPy."""

import re

import numpy as np
from formulas import KEPT, Row, formula_test

UNSIGNED = {8: "uint8_t", 16: "uint16_t", 32: "uint32_t", 64: "uint64_t"}
OLD_NAMES = {
    **{"LoadAlign": "DataCopy", "StoreAlign": "DataCopy", "LoadUnAlign": "DataCopyUnAlign"},
    **{"StoreUnAlign": "DataCopyUnAlign", "LoadUnAlignPre": "DataCopyUnAlignPre"},
    **{"StoreUnAlignPost": "DataCopyUnAlignPost", "Gather": "DataCopyGather", "GatherB": "DataCopyGatherB"},
    **{"Scatter": "DataCopyScatter", "Move": "MaskMov", "Not": "MaskNot", "And": "MaskAnd", "Or": "MaskOr"},
    **{"Xor": "MaskXor", "Select": "MaskSel", "Pack": "MaskPack", "UnPack": "MaskUnPack"},
    **{"Interleave": "MaskInterleave", "DeInterleave": "MaskDeInterleave"},
}
KEEP = "StoreAlign(z, r, all)"
PAIR = "RegTensor<T, SPLIT> w; uint32_t n = 50; p = UpdateMask<T, SPLIT>(n)"
INDICES = "RegTensor<{0}> i; LoadAlign(i, ({0}*)b)"


def row(code, expected, bits, high=None):
    high = high or 2.0 ** min(bits, 62)
    return Row(code, expected, UNSIGNED[bits], low=0, high=high, slack=0, edges=False)


def with_old_names(each):
    code = re.sub(r"\w+", lambda word: OLD_NAMES.get(word[0], word[0]), each.code)
    return [each, Row(**vars(each) | {"code": code})]


def placed(values, at):
    result = np.full(np.max(at) + 1, KEPT, object)
    result[at] = values
    return result.astype(values.dtype)


def woven(*parts):
    return np.stack(parts, 1).ravel()


def bits_of(values, count=256):
    return np.unpackbits(values.astype(np.uint8), bitorder="little")[:count].astype(bool)


def packed(bits):
    return np.packbits(bits, bitorder="little")


def mask_of(lanes, element):
    return packed(np.isin(np.arange(256), np.array(lanes, int) * element))


def distributions():
    def store(name, bits, expected):
        code = f"LoadAlign(r, a); StoreAlign<T, StoreDist::DIST_{name}>(z, r, m)"
        return row(code, lambda a, b: expected(a, 2048 // bits), bits)

    def load(name, bits, expected):
        code = f"LoadAlign<T, LoadDist::DIST_{name}>(r, a); {KEEP}"
        return row(code, lambda a, b: expected(a, 2048 // bits), bits)

    for bits in (8, 16, 32):
        yield load(f"BRC_B{bits}", bits, lambda a, n: np.full(n, a[0]))
        yield load(f"UNPACK_B{bits}", bits, lambda a, n: woven(a[: n // 2], 0 * a[: n // 2]))
        yield store(f"NORM_B{bits}", bits, lambda a, n: a[: n - 5])
        yield store(f"FIRST_ELEMENT_B{bits}", bits, lambda a, n: a[:1])
        yield store(f"PACK_B{2 * bits}", bits, lambda a, n: a[: n - 5 : 2])
        n = 2048 // bits
        split = f"LoadAlign<T, LoadDist::DIST_DINTLV_B{bits}>(r, s, a); {KEEP}; StoreAlign(z + N, s, all)"
        yield row(split, lambda a, b, n=n: np.r_[a[: 2 * n : 2], a[1 : 2 * n : 2]], bits)
        join = f"LoadAlign(r, a); LoadAlign(s, b); StoreAlign<T, StoreDist::DIST_INTLV_B{bits}>(z, r, s, m)"
        yield row(join, lambda a, b, n=n: woven(a[:n], b[:n]), bits)
    for bits in (8, 16):
        yield load(f"US_B{bits}", bits, lambda a, n: a[: n // 2].repeat(2))
        yield load(f"DS_B{bits}", bits, lambda a, n: a[: 2 * n : 2])
        yield load(f"E2B_B{2 * bits}", 2 * bits, lambda a, n: a[:8].repeat(n // 8))
    yield load("UNPACK4_B8", 8, lambda a, n: woven(a[:64], *[0 * a[:64]] * 3))
    yield load("BLK", 16, lambda a, n: np.tile(a[:16], 8))
    yield store("PACK4_B32", 8, lambda a, n: a[: n - 5 : 4])
    yield store("NORM", 64, lambda a, n: a[: n - 5])


def addressing():
    twice = "for (uint16_t i = 0; i < 2; ++i)"
    moving = f"{twice} {{ LoadAlign<T, POST>(r, a, 8); StoreAlign<T, POST>(z, r, N, all); }}"
    yield from with_old_names(row(moving, lambda a, b: np.r_[a[:64], a[8:72]], 32))
    offsets = "AddrReg at = CreateAddrReg<T>(2, 8, 1, 16, 3, 0, 1, 32); LoadAlign(r, a, at); StoreAlign(z, r, at, m)"
    yield row(offsets, lambda a, b: placed(a[64:123], np.r_[64:123]), 32)
    pairs = "LoadAlign<T, POST, LoadDist::DIST_DINTLV_B32>(r, s, a, 8); AddrReg at = CreateAddrReg<T>(1, 8)"
    pairs += "; LoadAlign<T, LoadDist::DIST_DINTLV_B32>(r, s, a, at)"
    pairs += "; StoreAlign<T, StoreDist::DIST_INTLV_B32>(z, r, s, at, all)"
    yield row(pairs, lambda a, b: placed(a[16:144], np.r_[8:136]), 32)
    blocks = np.arange(64) // 8 * 16 + np.arange(64) % 8
    yield row(f"LoadAlign<T, BLOCKS>(r, a, 2, m); {KEEP}", lambda a, b: a[blocks], 32)
    half = "p = CreateMask<T, MaskPattern::H>(); LoadAlign<T, BLOCKS, POST>(r, a, 0, 1, p)"
    half += f"; LoadAlign<T, BLOCKS, PostLiteral::POST_MODE_NORMAL>(r, a, 0, 2, p); {KEEP}"
    yield row(half, lambda a, b: np.r_[np.tile(a[24:32], 4), [0] * 32], 32)
    yield row("LoadAlign(r, a); StoreAlign<T, BLOCKS>(z, r, 2, m)", lambda a, b: placed(a[:59], blocks[:59]), 32)
    spread = f"LoadAlign(r, a); {twice} StoreAlign<T, BLOCKS, POST>(z, r, 2, 1, all)"
    yield row(spread, lambda a, b: a[:64].reshape(8, 8).repeat(2, 0), 32)
    widened = "RegTensor<float> f; vlds(r, a, 0, UNPK_B16); Cast<float, T, layoutZMrgZ>(f, r, all)"
    narrowed = "Cast<T, float, LayoutZMrgZRndRSatNS>(s, f, all); StoreAlign<T, StoreDist::DIST_PACK_B32>(z, s, all)"
    yield Row(f"{widened}; {narrowed}", lambda a, b: a[:64], "half", slack=0)
    yield row(f"{PAIR}; LoadAlign(w, a); StoreAlign(z, w, p)", lambda a, b: a[:50], 64)
    high = f"{PAIR}; LoadAlign(w, a); StoreAlign((uint32_t*)z, (RegTensor<uint32_t>&)w.reg[1], all)"
    yield row(high, lambda a, b: a[:64:2] >> 32 | a[1:64:2] >> 32 << 32, 64)


def unaligned():
    thrice = "for (uint16_t i = 0; i < 3; ++i)"
    run = (
        f"a += 3; z += 1; LoadUnAlignPre(in, a); {thrice} {{ LoadUnAlign(r, in, a, 21); StoreUnAlign(z, r, out, 21); }}"
    )
    run += " StoreUnAlignPost(z, out, 0)"
    for bits in (8, 64):
        yield from with_old_names(row(run, lambda a, b: placed(a[3:66], np.r_[1:64]), bits))
    whole = "LoadUnAlignPre(in, a + 1); LoadUnAlign(r, in, a + 1); LoadUnAlign(r, in, a + 1 + N)"
    yield row(f"{whole}; {KEEP}", lambda a, b: a[65:129], 32)
    offsets = f"AddrReg at; a += 1; z += 2; {thrice} {{ at = CreateAddrReg<T>(i, N); LoadUnAlignPre(in, a, at);"
    offsets += " LoadUnAlign(r, in, a, at, 0); StoreUnAlign(z, r, out, at); } StoreUnAlignPost(z, out, at)"
    yield row(offsets, lambda a, b: placed(a[1:193], np.r_[2:194]), 32)
    yield row("Load(r, a + 5); Store(z, r); Store(z + N, r, 3)", lambda a, b: np.r_[a[5:133], a[5:8]], 16)
    pair = f"{PAIR}; LoadUnAlignPre(in, ++a); LoadUnAlign(w, in, a, 50); StoreUnAlign(z, w, out, 50)"
    yield row(f"{pair}; StoreUnAlignPost(z, out, 0)", lambda a, b: a[1:51], 64)
    squeezed = f"ClearSpr<SpecialPurposeReg::AR>(); p = CreateMask<T, MaskPattern::M3>(); {thrice} {{"
    squeezed += (
        " LoadAlign(r, a + i * N); Squeeze<T, Reg::GatherMaskMode::STORE_REG>(s, r, p); StoreUnAlign(z, s, out); }"
    )
    squeezed += " StoreUnAlignPost(z, out); z[66] = GetSpr<SpecialPurposeReg::AR>()"
    yield row(squeezed, lambda a, b: np.r_[a[:192].reshape(3, 64)[:, ::3].ravel(), 264], 32)


def indexed():
    for bits, n in ((16, 128), (32, 64), (64, 32)):
        gather = f"{INDICES.format('T')}; Gather(r, a, i, m); {KEEP}"
        yield row(gather, lambda a, b, n=n: np.r_[a[b[: n - 5]], np.zeros(5, a.dtype)], bits, 512)
    yield from with_old_names(
        row(f"{INDICES.format('T')}; Gather(r, (uint8_t*)a, i, all); {KEEP}", gathered_bytes, 16, 512)
    )
    falling = "RegTensor<{0}> i; Arange<{0}, IndexOrder::DECREASE_ORDER>(i, 2); auto& u = (RegTensor<u{0}>&)i"
    scatter = "; LoadAlign(r, a); Scatter(z, r, u, m)"
    words = falling.format("int32_t")
    yield from with_old_names(row(words + scatter, lambda a, b: placed(a[:59], 65 - np.r_[:59]), 32))
    yield row(words + scatter, lambda a, b: placed(a[:27], 65 - np.r_[:27]), 64)
    yield row(falling.format("int16_t") + scatter, lambda a, b: placed(a[:251:2], 129 - np.r_[:126]), 8)
    pair = f"{words}; {PAIR}; Gather(w, a, u, p); Scatter(z, w, u, p)"
    yield row(pair, lambda a, b: placed(a[16:66], np.r_[16:66]), 64)
    blocks = f"{INDICES.format('T')}; Muls(i, i, 32, all); p = CreateMask<T, MaskPattern::VL4>(); GatherB(r, a, i, p)"
    yield from with_old_names(
        row(f"{blocks}; {KEEP}", lambda a, b: np.r_[a.reshape(-1, 8)[b[:4]].ravel(), [0] * 32], 32, 64)
    )


def gathered_bytes(a, b):
    return a.astype(np.uint16).view(np.uint8)[b[:128]]


def masks():
    def made(code, expected):
        return row(f"{code}; StoreAlign(z, p)", lambda a, b: expected, 8)

    def combined(code, expected):
        loads = "MaskReg c; LoadAlign(p, a); LoadAlign(q, b); LoadAlign(c, a + 32)"
        stores = "StoreAlign(z, p); StoreAlign(z + 32, q)"
        return row(
            f"{loads}; {code}; {stores}",
            lambda a, b: packed(np.r_[expected(bits_of(a), bits_of(b), bits_of(a[32:]))]),
            8,
        )

    patterns = {"ALL": range(128), "ALLF": [], "M3": range(0, 128, 3), "M4": range(0, 128, 4), "H": range(64)}
    patterns |= {"Q": range(32)} | {f"VL{count}": range(count) for count in (1, 2, 3, 4, 8, 16, 32, 64, 128)}
    every = "; ".join(
        f"p = CreateMask<half, MaskPattern::{name}>(); StoreAlign<T, POST>(z, p, 32)" for name in patterns
    )
    yield row(every, lambda a, b: np.concatenate([mask_of(lanes, 2) for lanes in patterns.values()]), 8)
    yield made("p = CreateMask<int64_t, MaskPattern::H>()", mask_of(range(16), 8))
    yield made("uint32_t n = 70; p = UpdateMask<float>(n); p = UpdateMask<float>(n)", mask_of(range(6), 4))
    yield made("uint32_t n = 7; p = UpdateMask<float>(n); p = UpdateMask<float>(n)", mask_of([], 4))
    for bits in (8, 16, 32):
        yield made(f"p = pset_b{bits}(PAT_VL3)", mask_of(range(3), bits // 8))
        yield made(f"uint32_t n = 9; p = plt_b{bits}(n, POST_UPDATE)", mask_of(range(9), bits // 8))
    vector_mask = bits_of(np.array([0x0F00_0000_0000_0F35, 0x00FF_0000_0000_0001], np.uint64).view(np.uint8))
    yield made("p = MoveMask<half>()", packed(vector_mask.repeat(2)))
    yield made("p = MoveMask<float>()", packed(vector_mask[:64].repeat(4)))
    generated = "LoadAlign(r, a); MaskGenWithRegTensor<float, 3>(p, (RegTensor<float>&)r); StoreAlign(z, p)"
    yield row(generated, lambda a, b: packed(bits_of(a[24:], 64).repeat(4)), 8)
    up = "LoadAlign<T, POST, MaskDist::DIST_US>(p, a, 16); LoadAlign<T, MaskDist::DIST_US>(p, a); StoreAlign(z, p)"
    yield row(up, lambda a, b: packed(bits_of(a[16:], 128).repeat(2)), 8)
    down = "LoadAlign<T, MaskDist::DIST_DS>(p, a, CreateAddrReg<T>(1, 32)); StoreAlign<T, MaskDist::DIST_PACK>(z, p)"
    yield row(down, lambda a, b: packed(bits_of(a[32:], 512)[::4]), 8)
    lanes = "LoadAlign(p, a); auto* to = (uint32_t*)z; StoreUnAlign(to, p, out); StoreUnAlignPost(to, out, 0)"
    yield row(lanes, lambda a, b: packed(bits_of(a)[::4]), 8)
    nothing = np.zeros(128, bool)
    for code, expected in {
        "Move(p, q)": lambda p, q, c: (q, q),
        "Move(p, q, c)": lambda p, q, c: (q & c, q),
        "Not(p, p, c)": lambda p, q, c: (~p & c, q),
        "And(p, p, q, c)": lambda p, q, c: (p & q & c, q),
        "Or(p, p, q, c)": lambda p, q, c: ((p | q) & c, q),
        "Xor(p, p, q, c)": lambda p, q, c: ((p ^ q) & c, q),
        "Select(p, p, q, c)": lambda p, q, c: (np.where(c, p, q), q),
        "Pack(p, p); Pack<HighLowPart::HIGHEST>(q, q)": lambda p, q, c: (p[::2], nothing, nothing, q[::2]),
        "UnPack(p, p); UnPack<HighLowPart::HIGHEST>(q, q)": lambda p, q, c: (
            woven(p[:128], nothing),
            woven(q[128:], nothing),
        ),
        "Interleave<half>(p, q, p, q)": lambda p, q, c: woven(p.reshape(-1, 2), q.reshape(-1, 2)),
        "DeInterleave<float>(p, q, p, q)": lambda p, q, c: np.r_[p, q].reshape(-1, 2, 4).swapaxes(0, 1).ravel(),
    }.items():
        yield from with_old_names(combined(code, expected))
    logic = "pand(p, p, q, all); pxor(q, q, c, all); pnot(c, c, all); psel(p, p, q, c); por(q, p, c, all)"
    yield combined(logic, lambda p, q, c: (chosen := np.where(c, ~q, p & q), chosen | ~c))
    halves = "ppack(p, p, HIGHER); punpack(q, q, LOWER)"
    yield combined(halves, lambda p, q, c: (nothing, p[::2], woven(q[:128], nothing)))
    for size in (1, 2, 4):
        weave = f"pintlv_b{8 * size}(p, q, p, q)"
        yield combined(weave, lambda p, q, c, size=size: woven(p.reshape(-1, size), q.reshape(-1, size)))
        yield combined(f"{weave}; pdintlv_b{8 * size}(q, p, p, q)", lambda p, q, c: (q, p))


def instructions():
    moving = "vlds(r, a, 64, NORM, POST_UPDATE); vlds(r, a, 1, BRC_B32); vsts(r, z, 8, ONEPT_B32, m, POST_UPDATE)"
    yield row(f"{moving}; vsts(r, z, 8, NORM_B32, m)", lambda a, b: placed(np.full(60, a[65]), np.r_[0, 16:75]), 32)
    pairs = "vlds(r, s, a, 8, DINTLV_B32, POST_UPDATE); vlds(r, s, a, 8, DINTLV_B32); vsts(s, r, z, 0, INTLV_B32, m)"
    yield row(pairs, lambda a, b: woven(a[17:144:2], a[16:144:2]), 32)
    odd = "vector_align u; vldas(u, ++a); vldus(r, u, a, 2, POST_UPDATE); vldus(r, u, a)"
    odd += "; vstus(out, 3, r, z, POST_UPDATE)"
    odd += "; vstas(out, z, 1, POST_UPDATE); vstus(out, 1, r, z, POST_UPDATE); vstas(out, z, 0)"
    yield row(odd, lambda a, b: placed(a[[3, 4, 5, 3]], [0, 1, 2, 4]), 32)
    by_index = "vector_u32 i; vlds(i, b, 0, NORM); vgather2(r, a, i, all); vscatter(r, z, i, all)"
    yield row(by_index, lambda a, b: placed(a[b[:64]], b[:64]), 32, 512)
    offset = "vector_address at = CreateAddrReg<T>(1, 8); UnalignReg u; LoadUnAlignPre(u, a, at)"
    yield row(f"{offset}; LoadUnAlign(r, u, a, at, 0); {KEEP}", lambda a, b: a[8:72], 32)


ROWS = [*distributions(), *addressing(), *unaligned(), *indexed(), *masks(), *instructions()]
kernel, test_row = formula_test(ROWS, "register_memory.h", 512, chip="950")
