// The C API's calls that compute on registers.
#pragma once

#include "c_api/ascend950/types.h"

KERNSCOPE_VECTOR_UNARY(asc_abs, Abs)
KERNSCOPE_VECTOR_UNARY(asc_neg, Neg)
KERNSCOPE_VECTOR_UNARY(asc_not, Not)
KERNSCOPE_VECTOR_UNARY(asc_relu, Relu)
KERNSCOPE_VECTOR_UNARY(asc_exp, Exp)
KERNSCOPE_VECTOR_UNARY(asc_ln, Ln)
KERNSCOPE_VECTOR_UNARY(asc_sqrt, Sqrt)
KERNSCOPE_VECTOR_BINARY(asc_add, Add)
KERNSCOPE_VECTOR_BINARY(asc_sub, Sub)
KERNSCOPE_VECTOR_BINARY(asc_mul, Mul)
KERNSCOPE_VECTOR_BINARY(asc_div, Div)
KERNSCOPE_VECTOR_BINARY(asc_max, Max)
KERNSCOPE_VECTOR_BINARY(asc_min, Min)
KERNSCOPE_VECTOR_BINARY(asc_and, And)
KERNSCOPE_VECTOR_BINARY(asc_or, Or)
KERNSCOPE_VECTOR_BINARY(asc_xor, Xor)
KERNSCOPE_VECTOR_BINARY(asc_prelu, LeakyRelu)
KERNSCOPE_VECTOR_BINARY(asc_abs_sub, AbsDif)
KERNSCOPE_VECTOR_BINARY(asc_madd, FusedMulAdd)
KERNSCOPE_VECTOR_WITH_SCALAR(asc_add_scalar, Add)
KERNSCOPE_VECTOR_WITH_SCALAR(asc_mul_scalar, Mul)
KERNSCOPE_VECTOR_WITH_SCALAR(asc_max_scalar, Max)
KERNSCOPE_VECTOR_WITH_SCALAR(asc_min_scalar, Min)
KERNSCOPE_VECTOR_WITH_SCALAR(asc_leakyrelu, LeakyRelu)
KERNSCOPE_VECTOR_WITH_SCALAR(asc_axpy, MulAddDst)
KERNSCOPE_VECTOR_SHIFTS(asc_shiftleft, asc_shiftleft_scalar, ShiftLeftIntoSign)
KERNSCOPE_VECTOR_SHIFTS(asc_shiftright, asc_shiftright_scalar, ShiftRight)
KERNSCOPE_VECTOR_CARRIES(asc_add, asc_addc, Add)
KERNSCOPE_VECTOR_CARRIES(asc_sub, asc_subc, Sub)
KERNSCOPE_VECTOR_MULTIPLY_WIDE(asc_mull)
KERNSCOPE_VECTOR_COMPARES(asc_eq, asc_eq_scalar, Equal)
KERNSCOPE_VECTOR_COMPARES(asc_ne, asc_ne_scalar, NotEqual)
KERNSCOPE_VECTOR_COMPARES(asc_lt, asc_lt_scalar, Less)
KERNSCOPE_VECTOR_COMPARES(asc_le, asc_le_scalar, LessEqual)
KERNSCOPE_VECTOR_COMPARES(asc_gt, asc_gt_scalar, Greater)
KERNSCOPE_VECTOR_COMPARES(asc_ge, asc_ge_scalar, GreaterEqual)
KERNSCOPE_VECTOR_REDUCE(asc_reduce_sum, Add, Register)
KERNSCOPE_VECTOR_REDUCE(asc_reduce_max, Max, Register)
KERNSCOPE_VECTOR_REDUCE(asc_reduce_min, Min, Register)
KERNSCOPE_VECTOR_REDUCE(asc_reduce_sum_datablock, Add, Block)
KERNSCOPE_VECTOR_REDUCE(asc_reduce_max_datablock, Max, Block)
KERNSCOPE_VECTOR_REDUCE(asc_reduce_min_datablock, Min, Block)
KERNSCOPE_VECTOR_REDUCE(asc_pair_reduce_sum, Add, Pair)
KERNSCOPE_VECTOR_MOVES(asc_select, asc_intlv, asc_deintlv, asc_gather, asc_unsqueeze)
KERNSCOPE_VECTOR_FILLS(asc_duplicate_scalar, asc_duplicate_scalar)

KERNSCOPE_ON_REGISTER(asc_duplicate, R& dst, KERNSCOPE_LIKE_R src, const vector_bool& mask) {
  using namespace kernscope::reg;
  duplicate_lane("asc_duplicate", single<R>, Merge::Zeroing, at(dst), &src, false, mask);
}
KERNSCOPE_ON_REGISTER(asc_copy, R& dst, KERNSCOPE_LIKE_R src, const vector_bool& mask) {
  using namespace kernscope::reg;
  copy_lanes("asc_copy", single<R>, Merge::Merging, at(dst), &src, &mask);
}

#define KERNSCOPE_C_ARANGE(name, descending)                                                         \
  KERNSCOPE_ON_REGISTER(name, R& dst, auto least) {                                                  \
    using namespace kernscope::reg;                                                                  \
    arange(#name, single<R>, at(dst), scalar_for<typename VectorOf<R>::Element>(least), descending); \
  }
KERNSCOPE_C_ARANGE(asc_arange, false)
KERNSCOPE_C_ARANGE(asc_arange_descend, true)

#define KERNSCOPE_C_SQUEEZE(name, counts_bytes)                                        \
  KERNSCOPE_ON_REGISTER(name, R& dst, KERNSCOPE_LIKE_R src, const vector_bool& mask) { \
    using namespace kernscope::reg;                                                    \
    squeeze(#name, single<R>, counts_bytes, at(dst), &src, mask);                      \
  }
KERNSCOPE_C_SQUEEZE(asc_squeeze, false)
KERNSCOPE_C_SQUEEZE(asc_squeeze_v2, true)
KERNSCOPE_C_SQUEEZE(asc_squeeze_with_status, true)

#define KERNSCOPE_C_HALVES(name, call, Wide, upper)                                                    \
  template <class To, class From>                                                                      \
  KERNSCOPE_THIN void name(kernscope::reg::Vector<To>& dst, const kernscope::reg::Vector<From>& src) { \
    kernscope::reg::call(#name, {kernscope::dtype_of<Wide>}, upper, &dst, &src);                       \
  }
KERNSCOPE_C_HALVES(asc_pack, pack, From, false)
KERNSCOPE_C_HALVES(asc_pack_v2, pack, From, true)
KERNSCOPE_C_HALVES(asc_pack_to_low, pack, From, false)
KERNSCOPE_C_HALVES(asc_pack_to_high, pack, From, true)
KERNSCOPE_C_HALVES(asc_unpack_lower, unpack, To, false)
KERNSCOPE_C_HALVES(asc_unpack_upper, unpack, To, true)

#define KERNSCOPE_C_HISTOGRAM(name, which_half, cumulative)                                         \
  KERNSCOPE_THIN inline void name(vector_u16& dst, const vector_u8& src, const vector_bool& mask) { \
    kernscope::reg::histogram(#name, which_half, cumulative, &dst, &src, mask);                     \
  }
KERNSCOPE_C_HISTOGRAM(asc_frequency_histogram_bin0, 0, false)
KERNSCOPE_C_HISTOGRAM(asc_frequency_histogram_bin1, 1, false)
KERNSCOPE_C_HISTOGRAM(asc_cumulative_histogram_bin0, 0, true)
KERNSCOPE_C_HISTOGRAM(asc_cumulative_histogram_bin1, 1, true)

#define KERNSCOPE_C_FUSED_CASTS(exp_name, scale_name, slot)                                                         \
  KERNSCOPE_ON_REGISTER(exp_name, vector_f32& dst, const R& src0, KERNSCOPE_LIKE_R src1, const vector_bool& mask) { \
    using namespace kernscope::reg;                                                                                 \
    exp_of_difference(#exp_name, {single<vector_f32>, single<R>, slot}, &dst, &src0, &src1, mask);                  \
  }                                                                                                                 \
  KERNSCOPE_THIN inline void scale_name(vector_f16& dst, const vector_f32& src, float factor,                       \
                                        const vector_bool& mask) {                                                  \
    kernscope::reg::scale_to_half(#scale_name, slot, &dst, &src, factor, mask);                                     \
  }
KERNSCOPE_C_FUSED_CASTS(asc_exp_sub, asc_muls, 0)
KERNSCOPE_C_FUSED_CASTS(asc_exp_sub_v2, asc_muls_v2, 1)

#define KERNSCOPE_C_ROUND(name, rounding)                                              \
  KERNSCOPE_ON_REGISTER(name, R& dst, KERNSCOPE_LIKE_R src, const vector_bool& mask) { \
    using namespace kernscope::reg;                                                    \
    round_to_whole(#name, {single<R>, single<R>, 0, rounding}, at(dst), &src, mask);   \
  }
KERNSCOPE_C_ROUND(asc_rint, ROUND_R)
KERNSCOPE_C_ROUND(asc_round, ROUND_A)
KERNSCOPE_C_ROUND(asc_floor, ROUND_F)
KERNSCOPE_C_ROUND(asc_ceil, ROUND_C)
KERNSCOPE_C_ROUND(asc_trunc, ROUND_Z)
