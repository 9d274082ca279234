// The C API's masks.
#pragma once

#include "c_api/ascend950/types.h"

#define KERNSCOPE_C_MASKS(bits)                                                                                 \
  KERNSCOPE_THIN vector_bool asc_create_mask_b##bits(auto pattern) { return pset_b##bits(pattern); }            \
  KERNSCOPE_THIN inline vector_bool asc_update_mask_b##bits(uint32_t& remaining) {                              \
    return kernscope::reg::next_mask(bits / 8, remaining);                                                      \
  }                                                                                                             \
  KERNSCOPE_THIN inline void asc_intlv_b##bits(vector_bool& dst0, vector_bool& dst1, const vector_bool& src0,   \
                                               const vector_bool& src1) {                                       \
    kernscope::reg::interleave_masks("asc_intlv_b" #bits, dst0, dst1, src0, src1, bits / 8);                    \
  }                                                                                                             \
  KERNSCOPE_THIN inline void asc_deintlv_b##bits(vector_bool& dst0, vector_bool& dst1, const vector_bool& src0, \
                                                 const vector_bool& src1) {                                     \
    kernscope::reg::deinterleave_masks("asc_deintlv_b" #bits, dst0, dst1, src0, src1, bits / 8);                \
  }
KERNSCOPE_C_MASKS(8)
KERNSCOPE_C_MASKS(16)
KERNSCOPE_C_MASKS(32)

inline vector_bool asc_get_mask_spr_b16() { return kernscope::reg::mask_from_vector_mask("asc_get_mask_spr_b16", 2); }
inline vector_bool asc_get_mask_spr_b32() { return kernscope::reg::mask_from_vector_mask("asc_get_mask_spr_b32", 4); }

#define KERNSCOPE_C_MASK_OF_ONE(name, op)                                                              \
  KERNSCOPE_THIN inline void name(vector_bool& dst, const vector_bool& src, const vector_bool& mask) { \
    kernscope::reg::combine_masks(#name, kernscope::reg::MaskOp::op, dst, src, src, mask);             \
  }
KERNSCOPE_C_MASK_OF_ONE(asc_not, Not)
KERNSCOPE_C_MASK_OF_ONE(asc_copy, Move)

KERNSCOPE_THIN inline void asc_copy(vector_bool& dst, const vector_bool& src) { dst = src; }
template <class T>
KERNSCOPE_THIN void asc_copy(vector_bool& dst, const kernscope::reg::Vector<T>& src, int16_t part) {
  constexpr int kParts = 8 * sizeof(T);
  if (part < 0 || part >= kParts) return kernscope::bad_argument("asc_copy", "`part` must be below %d", kParts);
  kernscope::reg::mask_from_register("asc_copy", dst, src, sizeof(T), part);
}

#define KERNSCOPE_C_MASK_OF_TWO(name, op)                                                             \
  KERNSCOPE_THIN inline void name(vector_bool& dst, const vector_bool& src0, const vector_bool& src1, \
                                  const vector_bool& mask) {                                          \
    kernscope::reg::combine_masks(#name, kernscope::reg::MaskOp::op, dst, src0, src1, mask);          \
  }
KERNSCOPE_C_MASK_OF_TWO(asc_and, And)
KERNSCOPE_C_MASK_OF_TWO(asc_or, Or)
KERNSCOPE_C_MASK_OF_TWO(asc_xor, Xor)
KERNSCOPE_C_MASK_OF_TWO(asc_select, Select)

#define KERNSCOPE_C_MASK_HALF(name, routine, upper)                           \
  KERNSCOPE_THIN inline void name(vector_bool& dst, const vector_bool& src) { \
    kernscope::reg::routine(#name, dst, src, upper);                          \
  }
KERNSCOPE_C_MASK_HALF(asc_pack, pack_mask, false)
KERNSCOPE_C_MASK_HALF(asc_pack_v2, pack_mask, true)
KERNSCOPE_C_MASK_HALF(asc_pack_to_low, pack_mask, false)
KERNSCOPE_C_MASK_HALF(asc_pack_to_high, pack_mask, true)
KERNSCOPE_C_MASK_HALF(asc_unpack_lower, unpack_mask, false)
KERNSCOPE_C_MASK_HALF(asc_unpack_upper, unpack_mask, true)
