// The C API's loads and stores at any element's address.
#pragma once

#include "c_api/ascend950/transfers.h"

KERNSCOPE_C_TRANSFER(asc_load, KERNSCOPE_C_DATA dst, T* src) {
  kernscope::reg::load_from<T>("asc_load", dst, nullptr, src, 0);
}
KERNSCOPE_C_TRANSFER(asc_store, T* dst, const KERNSCOPE_C_DATA src, uint32_t count = AscendC::GetVecLen() / sizeof(T)) {
  kernscope::reg::store_to<T>("asc_store", dst, src, nullptr, count);
}

KERNSCOPE_C_TRANSFER(asc_loadunalign_pre, vector_align& carry, T* src, addr_reg offset = {}) {
  kernscope::reg::prime_unaligned("asc_loadunalign_pre", carry, kernscope::reg::displaced(src, offset.bytes),
                                  sizeof(T));
}
KERNSCOPE_C_TRANSFER(asc_loadunalign, KERNSCOPE_C_DATA dst, vector_align& carry, T* src) {
  kernscope::reg::load_from<T>("asc_loadunalign", dst, &carry, src, UINT64_MAX);
}
KERNSCOPE_C_TRANSFER(asc_loadunalign_postupdate, KERNSCOPE_C_DATA dst, vector_align& carry, T*& src, uint32_t step) {
  kernscope::reg::load_from<T>("asc_loadunalign_postupdate", dst, &carry, src, step * sizeof(T));
  src += step;
}

KERNSCOPE_C_TRANSFER(asc_storeunalign, T* dst, vector_align& carry, const KERNSCOPE_C_DATA src, uint32_t count) {
  kernscope::reg::store_to<T>("asc_storeunalign", dst, src, &carry, count);
}
KERNSCOPE_C_TRANSFER(asc_storeunalign_postupdate, T*& dst, vector_align& carry, const KERNSCOPE_C_DATA src,
                     uint32_t count) {
  kernscope::reg::store_to<T>("asc_storeunalign_postupdate", dst, src, &carry, count);
  dst += count;
}
KERNSCOPE_C_TRANSFER(asc_storeunalign_postupdate, T*& dst, vector_align& carry, const vector_bool& src) {
  using namespace kernscope::reg;
  store_mask_unaligned("asc_storeunalign_postupdate", advance(dst, kRegisterBytes / 8 / sizeof(T)), src, carry,
                       sizeof(T));
}
KERNSCOPE_C_TRANSFER(asc_storeunalign_post, T* dst, vector_align& carry, KERNSCOPE_C_OFFSET offset) {
  kernscope::reg::flush_unaligned("asc_storeunalign_post", kernscope::reg::displaced(dst, offset.bytes), carry);
}
KERNSCOPE_C_TRANSFER(asc_storeunalign_post_postupdate, T*& dst, vector_align& carry, int32_t step) {
  kernscope::reg::flush_unaligned("asc_storeunalign_post_postupdate", dst, carry);
  dst += step;
}

// These two take their offset from the AR register, which `asc_squeeze_with_status` advances.
KERNSCOPE_C_TRANSFER(asc_storeunalign_postupdate, T* dst, vector_align& carry, const KERNSCOPE_C_DATA src) {
  kernscope::reg::store_squeezed("asc_storeunalign_postupdate", dst, src, carry, sizeof(T), true);
}
KERNSCOPE_C_TRANSFER(asc_storeunalign_post, T* dst, vector_align& carry) {
  kernscope::reg::flush_squeezed("asc_storeunalign_post", dst, carry);
}
