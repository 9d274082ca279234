// The C API's vector instructions: each has a `count` form, and a repeat form that uses the mask register.
#pragma once

#include "c_api/system.h"

inline void asc_set_mask_count() { set_mask_count(); }
inline void asc_set_mask_norm() { set_mask_norm(); }
inline void asc_set_vector_mask(uint64_t mask1, uint64_t mask0) { set_vector_mask(mask1, mask0); }

#define KERNSCOPE_C_UNARY(name, Rule)                       \
  KERNSCOPE_RAW_UNARY(name, Rule)                           \
  template <class T>                                        \
  void name(T* dst, T* src, uint32_t count) {               \
    using namespace kernscope::vector;                      \
    unary(#name, Op::Rule, first(count), at(dst), at(src)); \
  }                                                         \
  KERNSCOPE_SYNC_FORM(name)
KERNSCOPE_C_UNARY(asc_abs, Abs)
KERNSCOPE_C_UNARY(asc_exp, Exp)
KERNSCOPE_C_UNARY(asc_log, Ln)
KERNSCOPE_C_UNARY(asc_sqrt, Sqrt)
KERNSCOPE_C_UNARY(asc_rsqrt, Rsqrt)
KERNSCOPE_C_UNARY(asc_rcp, Reciprocal)
KERNSCOPE_C_UNARY(asc_relu, Relu)
KERNSCOPE_C_UNARY(asc_not, Not)

#define KERNSCOPE_C_BINARY(name, Rule)                                  \
  KERNSCOPE_RAW_BINARY(name, Rule)                                      \
  template <class T, class U>                                           \
  void name(T* dst, U* src0, U* src1, uint32_t count) {                 \
    using namespace kernscope::vector;                                  \
    binary(#name, Op::Rule, first(count), at(dst), at(src0), at(src1)); \
  }                                                                     \
  KERNSCOPE_SYNC_FORM(name)
KERNSCOPE_C_BINARY(asc_add, Add)
KERNSCOPE_C_BINARY(asc_sub, Sub)
KERNSCOPE_C_BINARY(asc_mul, Mul)
KERNSCOPE_C_BINARY(asc_div, Div)
KERNSCOPE_C_BINARY(asc_max, Max)
KERNSCOPE_C_BINARY(asc_min, Min)
KERNSCOPE_C_BINARY(asc_and, And)
KERNSCOPE_C_BINARY(asc_or, Or)
KERNSCOPE_C_BINARY(asc_add_relu, AddRelu)
KERNSCOPE_C_BINARY(asc_sub_relu, SubRelu)
KERNSCOPE_C_BINARY(asc_fma, MulAddDst)
KERNSCOPE_C_BINARY(asc_mul_add, FusedMulAdd)
KERNSCOPE_C_BINARY(asc_mul_add_relu, MulAddRelu)
KERNSCOPE_C_BINARY(asc_mul_cast_half2int8, Mul)
KERNSCOPE_C_BINARY(asc_mul_cast_half2uint8, Mul)

#define KERNSCOPE_C_WITH_SCALAR(name, Rule)                                       \
  KERNSCOPE_RAW_WITH_SCALAR(name, Rule)                                           \
  template <class T, class U>                                                     \
  void name(T* dst, U* src, std::type_identity_t<U> value, uint32_t count) {      \
    using namespace kernscope::vector;                                            \
    unary(#name, Op::Rule, first(count), at(dst), at(src), as_element<U>(value)); \
  }                                                                               \
  KERNSCOPE_SYNC_FORM(name)
KERNSCOPE_C_WITH_SCALAR(asc_add_scalar, Add)
KERNSCOPE_C_WITH_SCALAR(asc_sub_scalar, Sub)
KERNSCOPE_C_WITH_SCALAR(asc_mul_scalar, Mul)
KERNSCOPE_C_WITH_SCALAR(asc_max_scalar, Max)
KERNSCOPE_C_WITH_SCALAR(asc_min_scalar, Min)
KERNSCOPE_C_WITH_SCALAR(asc_axpy, MulAddDst)
KERNSCOPE_C_WITH_SCALAR(asc_leakyrelu, LeakyRelu)
KERNSCOPE_C_WITH_SCALAR(asc_shiftleft, ShiftLeft)
KERNSCOPE_C_WITH_SCALAR(asc_shiftright, ShiftRight)
KERNSCOPE_C_WITH_SCALAR(asc_shiftright_round, ShiftRightRounded)

#define KERNSCOPE_C_CAST(name, From, To, Mode)                                           \
  KERNSCOPE_RAW_CAST(name, From, To, Mode)                                               \
  inline void name(void* dst, void* src, uint32_t count) {                               \
    using namespace kernscope::vector;                                                   \
    cast(#name, Rounding::Mode, first(count), at(dst, 1, kPacked, kernscope::DType::To), \
         at(src, 1, kPacked, kernscope::DType::From));                                   \
  }                                                                                      \
  KERNSCOPE_SYNC_FORM(name)
#define KERNSCOPE_C_ROUNDED_CASTS(name, From, To) \
  KERNSCOPE_C_CAST(name##_rn, From, To, Even)     \
  KERNSCOPE_C_CAST(name##_rna, From, To, Away)    \
  KERNSCOPE_C_CAST(name##_rd, From, To, Floor)    \
  KERNSCOPE_C_CAST(name##_ru, From, To, Ceil)     \
  KERNSCOPE_C_CAST(name##_rz, From, To, Trunc)
KERNSCOPE_C_ROUNDED_CASTS(asc_bfloat162int32, BF16, I32)
KERNSCOPE_C_ROUNDED_CASTS(asc_float2bfloat16, F32, BF16)
KERNSCOPE_C_ROUNDED_CASTS(asc_float2float, F32, F32)
KERNSCOPE_C_ROUNDED_CASTS(asc_float2half, F32, F16)
KERNSCOPE_C_ROUNDED_CASTS(asc_float2int16, F32, I16)
KERNSCOPE_C_ROUNDED_CASTS(asc_float2int32, F32, I32)
KERNSCOPE_C_ROUNDED_CASTS(asc_float2int64, F32, I64)
KERNSCOPE_C_ROUNDED_CASTS(asc_half2int16, F16, I16)
KERNSCOPE_C_ROUNDED_CASTS(asc_half2int32, F16, I32)
KERNSCOPE_C_ROUNDED_CASTS(asc_half2int4, F16, I4)
KERNSCOPE_C_ROUNDED_CASTS(asc_half2int8, F16, I8)
KERNSCOPE_C_ROUNDED_CASTS(asc_half2uint8, F16, U8)
KERNSCOPE_C_ROUNDED_CASTS(asc_int162half, I16, F16)
KERNSCOPE_C_ROUNDED_CASTS(asc_int322float, I32, F32)
KERNSCOPE_C_ROUNDED_CASTS(asc_int642float, I64, F32)
KERNSCOPE_C_CAST(asc_bfloat162float, BF16, F32, None)
KERNSCOPE_C_CAST(asc_float2half, F32, F16, None)
KERNSCOPE_C_CAST(asc_half2float, F16, F32, None)
KERNSCOPE_C_CAST(asc_half2int4, F16, I4, None)
KERNSCOPE_C_CAST(asc_half2int8, F16, I8, None)
KERNSCOPE_C_CAST(asc_half2uint8, F16, U8, None)
KERNSCOPE_C_CAST(asc_int162float, I16, F32, None)
KERNSCOPE_C_CAST(asc_int162half, I16, F16, None)
KERNSCOPE_C_CAST(asc_int322float, I32, F32, None)
KERNSCOPE_C_CAST(asc_int322int16, I32, I16, None)
KERNSCOPE_C_CAST(asc_int322int64, I32, I64, None)
KERNSCOPE_C_CAST(asc_int42half, I4, F16, None)
KERNSCOPE_C_CAST(asc_int642int32, I64, I32, None)
KERNSCOPE_C_CAST(asc_int82half, I8, F16, None)
KERNSCOPE_C_CAST(asc_uint82half, U8, F16, None)
KERNSCOPE_C_CAST(asc_float2half_ro, F32, F16, Odd)
KERNSCOPE_C_CAST(asc_deq_int322half, I32, F16, None)

#define KERNSCOPE_C_QUANTIZE(name, per_lane, upper_half)                                                    \
  template <class T>                                                                                        \
  void name(T* dst, int16_t* src, uint32_t count) {                                                         \
    using namespace kernscope::vector;                                                                      \
    quantize(#name, first(count), at(dst), at(src), per_lane, upper_half);                                  \
  }                                                                                                         \
  template <class T>                                                                                        \
  void name(T* dst, int16_t* src, uint8_t repeat, uint16_t dstBlock, uint16_t srcBlock, uint16_t dstRepeat, \
            uint16_t srcRepeat) {                                                                           \
    using namespace kernscope::vector;                                                                      \
    quantize(#name, repeated(repeat), at(dst, dstBlock, dstRepeat), at(src, srcBlock, srcRepeat), per_lane, \
             upper_half);                                                                                   \
  }                                                                                                         \
  KERNSCOPE_SYNC_FORM(name)
KERNSCOPE_C_QUANTIZE(asc_deq_int162b8_l, false, false)
KERNSCOPE_C_QUANTIZE(asc_deq_int162b8_h, false, true)
KERNSCOPE_C_QUANTIZE(asc_vdeq_int162b8_l, true, false)
KERNSCOPE_C_QUANTIZE(asc_vdeq_int162b8_h, true, true)

inline void asc_set_deq_scale(half scale) { AscendC::SetDeqScale(scale); }
inline void asc_set_deq_scale(float scale, int16_t offset, bool sign_mode) {
  AscendC::SetDeqScale(scale, offset, sign_mode);
}
inline void asc_set_deq_scale(uint64_t* tmp, const float scales[], const int16_t offsets[], const bool sign_modes[]) {
  AscendC::SetDeqScale(AscendC::LocalTensor<uint64_t>(kernscope::vector::raw(tmp), AscendC::TPosition::VECCALC),
                       {scales, offsets, sign_modes});
}

#define KERNSCOPE_C_REDUCE(name, Rule, Part, Result)                                                       \
  KERNSCOPE_RAW_REDUCE(name, Rule, Part, Result)                                                           \
  template <class T>                                                                                       \
  void name(T* dst, T* src, uint32_t count) {                                                              \
    using namespace kernscope::vector;                                                                     \
    reduce_groups(#name, Reduction::Rule, Group::Part, first(count), raw(dst), 1, at(src), Yield::Result); \
  }                                                                                                        \
  KERNSCOPE_SYNC_FORM(name)
KERNSCOPE_C_REDUCE(asc_pair_reduce_sum, Sum, Pair, Value)
KERNSCOPE_C_REDUCE(asc_datablock_reduce_sum, Sum, Block, Value)
KERNSCOPE_C_REDUCE(asc_datablock_reduce_max, Max, Block, Value)
KERNSCOPE_C_REDUCE(asc_datablock_reduce_min, Min, Block, Value)
KERNSCOPE_C_REDUCE(asc_repeat_reduce_sum, Sum, Repeat, Value)
KERNSCOPE_C_REDUCE(asc_repeat_reduce_max_value_index, Max, Repeat, ValueIndex)
KERNSCOPE_C_REDUCE(asc_repeat_reduce_max_index_value, Max, Repeat, IndexValue)
KERNSCOPE_C_REDUCE(asc_repeat_reduce_max_only_value, Max, Repeat, Value)
KERNSCOPE_C_REDUCE(asc_repeat_reduce_max_only_index, Max, Repeat, Index)
KERNSCOPE_C_REDUCE(asc_repeat_reduce_min_value_index, Min, Repeat, ValueIndex)
KERNSCOPE_C_REDUCE(asc_repeat_reduce_min_index_value, Min, Repeat, IndexValue)
KERNSCOPE_C_REDUCE(asc_repeat_reduce_min_only_value, Min, Repeat, Value)
KERNSCOPE_C_REDUCE(asc_repeat_reduce_min_only_index, Min, Repeat, Index)

#define KERNSCOPE_C_EXTREME(name)                            \
  template <class T>                                         \
  void name(T& val, uint32_t& index) {                       \
    val = kernscope::vector::reduced_extreme(#name).as<T>(); \
    index = kernscope::vector::reduced_index(#name).bits;    \
  }
KERNSCOPE_C_EXTREME(asc_get_reduce_max_cnt)
KERNSCOPE_C_EXTREME(asc_get_reduce_min_cnt)

#define KERNSCOPE_C_COMPARE(name, Rule)                  \
  KERNSCOPE_RAW_COMPARE(name, name, name##_scalar, Rule) \
  KERNSCOPE_SYNC_FORM(name)                              \
  KERNSCOPE_SYNC_FORM(name##_scalar)
KERNSCOPE_C_COMPARE(asc_lt, Less)
KERNSCOPE_C_COMPARE(asc_gt, Greater)
KERNSCOPE_C_COMPARE(asc_eq, Equal)
KERNSCOPE_C_COMPARE(asc_le, LessEqual)
KERNSCOPE_C_COMPARE(asc_ge, GreaterEqual)
KERNSCOPE_C_COMPARE(asc_ne, NotEqual)

inline void asc_set_cmp_mask(const void* sel_mask) { set_cmpmask(sel_mask); }
inline void asc_get_cmp_mask(void* dst) { get_cmpmask(dst); }
inline int64_t asc_get_rsvd_count() { return get_rsvd_cnt(); }

template <class T>
void asc_select(T* dst, T* src0, T* src1, uint8_t repeat, uint8_t dstBlock, uint8_t src0Block, uint8_t src1Block,
                uint8_t dstRepeat, uint8_t src0Repeat, uint8_t src1Repeat) {
  using namespace kernscope::vector;
  select_by_register("asc_select", Selection::SameBitsEachRepeat, repeated(repeat), at(dst, dstBlock, dstRepeat),
                     at(src0, src0Block, src0Repeat), at(src1, src1Block, src1Repeat));
}
template <class T>
void asc_select(T* dst, T* src0, T* src1, uint32_t count) {
  using namespace kernscope::vector;
  select_by_register("asc_select", Selection::SameBitsEachRepeat, first(count), at(dst), at(src0), at(src1));
}

KERNSCOPE_RAW_COMPRESS(asc_reduce)
template <class T>
void asc_reduce(T* dst, T* src0, void* src1, uint32_t count) {
  using namespace kernscope::vector;
  compress("asc_reduce", first(count), raw(dst), at(src0, 1, 0), {0, raw(src1)});
}

template <class T>
void asc_duplicate(T* dst, std::type_identity_t<T> src, uint8_t repeat, uint16_t dstBlock, uint16_t dstRepeat) {
  using namespace kernscope::vector;
  fill("asc_duplicate", repeated(repeat), at(dst, dstBlock, dstRepeat), as_element<T>(src));
}
template <class T>
void asc_duplicate(T* dst, std::type_identity_t<T> src, uint32_t count) {
  using namespace kernscope::vector;
  fill("asc_duplicate", first(count), at(dst), as_element<T>(src));
}

template <class T>
void asc_copy(T* dst, T* src, uint8_t repeat, uint16_t dstBlock, uint16_t srcBlock, uint16_t dstRepeat,
              uint16_t srcRepeat) {
  using namespace kernscope::vector;
  copy_lanes("asc_copy", repeated(repeat), at(dst, dstBlock, dstRepeat), at(src, srcBlock, srcRepeat));
}
template <class T>
void asc_copy(T* dst, T* src, uint32_t count) {
  using namespace kernscope::vector;
  copy_lanes("asc_copy", first(count), at(dst, 1, 0), at(src, 1, 0));
}

template <class T>
void asc_gather(T* dst, T* src, uint32_t* src_offset, uint16_t dstRepeat, uint8_t repeat) {
  using namespace kernscope::vector;
  gather_elements("asc_gather", repeated(repeat), at(dst, 1, dstRepeat), raw(src), raw(src_offset), 0);
}
template <class T>
void asc_gather(T* dst, T* src, uint32_t* src_offset, uint32_t count) {
  using namespace kernscope::vector;
  gather_elements("asc_gather", first(count), at(dst), raw(src), raw(src_offset), 0);
}

template <class T>
void asc_gather_datablock(T* dst, T* src, uint32_t* src_offset, uint16_t dstRepeat, uint8_t dstBlock, uint8_t repeat) {
  using namespace kernscope::vector;
  gather_blocks("asc_gather_datablock", repeat, at(dst, dstBlock, dstRepeat), raw(src), raw(src_offset));
}

template <class T>
void asc_transpose(T* dst, T* src) {
  using namespace kernscope::vector;
  transpose_square("asc_transpose", kernscope::dtype_of<T>, raw(dst), raw(src));
}

KERNSCOPE_RAW_BROADCAST(asc_brcb)
KERNSCOPE_RAW_SORT(asc_bitsort)

constexpr int ASC_C_API_MRGSORT_ELEMENT_LEN = kernscope::vector::kMergedLists;

template <class T>
void asc_mrgsort4(T* dst, T* const src[], uint8_t repeat, uint16_t length0, uint16_t length1, uint16_t length2,
                  uint16_t length3, bool if_exhausted_suspension, uint8_t valid_bit) {
  using namespace kernscope::vector;
  merge_sorted("asc_mrgsort4", kernscope::dtype_of<T>, raw(dst),
               {{raw(src[0]), raw(src[1]), raw(src[2]), raw(src[3])},
                {length0, length1, length2, length3},
                valid_bit,
                if_exhausted_suspension,
                repeat});
}
inline void asc_get_vms4_sr(uint16_t sorted_num[]) {
  AscendC::GetMrgSortResult(sorted_num[0], sorted_num[1], sorted_num[2], sorted_num[3]);
}

KERNSCOPE_SYNC_FORM(asc_select)
KERNSCOPE_SYNC_FORM(asc_reduce)
KERNSCOPE_SYNC_FORM(asc_duplicate)
KERNSCOPE_SYNC_FORM(asc_copy)
KERNSCOPE_SYNC_FORM(asc_gather)
KERNSCOPE_SYNC_FORM(asc_gather_datablock)
KERNSCOPE_SYNC_FORM(asc_transpose)
KERNSCOPE_SYNC_FORM(asc_brcb)
KERNSCOPE_SYNC_FORM(asc_bitsort)
KERNSCOPE_SYNC_FORM(asc_mrgsort4)
