// The C API's conversions between registers. A name says the two types, then the rounding, then `_sat` if it
// saturates, and then which slot of each lane holds the narrower element.
#pragma once

#include "c_api/ascend950/types.h"

#define KERNSCOPE_C_CAST(name, slot, rounding, saturates, To, From)                                         \
  KERNSCOPE_THIN inline void name(vector_##To& dst, const vector_##From& src, const vector_bool& mask) {    \
    using namespace kernscope::reg;                                                                         \
    cast(#name, {single<vector_##To>, single<vector_##From>, slot, rounding, saturates}, &dst, &src, mask); \
  }
#define KERNSCOPE_C_SLOTS_1(name, ...) KERNSCOPE_C_CAST(name, 0, __VA_ARGS__)
#define KERNSCOPE_C_SLOTS_2(name, ...) \
  KERNSCOPE_C_SLOTS_1(name, __VA_ARGS__) KERNSCOPE_C_CAST(name##_v2, 1, __VA_ARGS__)
#define KERNSCOPE_C_SLOTS_4(name, ...)   \
  KERNSCOPE_C_SLOTS_2(name, __VA_ARGS__) \
  KERNSCOPE_C_CAST(name##_v3, 2, __VA_ARGS__) KERNSCOPE_C_CAST(name##_v4, 3, __VA_ARGS__)
#define KERNSCOPE_C_PLAIN(name, rounding, slots, ...) KERNSCOPE_C_SLOTS_##slots(name, rounding, false, __VA_ARGS__)
#define KERNSCOPE_C_BOTH(name, rounding, slots, ...)    \
  KERNSCOPE_C_PLAIN(name, rounding, slots, __VA_ARGS__) \
  KERNSCOPE_C_SLOTS_##slots(name##_sat, rounding, true, __VA_ARGS__)
// `forms` is BOTH where there is a `_sat` form. The number of slots and the two types follow.
#define KERNSCOPE_C_CASTS(name, rounding, forms, ...) KERNSCOPE_C_##forms(name, rounding, __VA_ARGS__)
#define KERNSCOPE_C_ROUNDED_CASTS(name, ...)          \
  KERNSCOPE_C_CASTS(name##_rn, ROUND_R, __VA_ARGS__)  \
  KERNSCOPE_C_CASTS(name##_rna, ROUND_A, __VA_ARGS__) \
  KERNSCOPE_C_CASTS(name##_rd, ROUND_F, __VA_ARGS__)  \
  KERNSCOPE_C_CASTS(name##_ru, ROUND_C, __VA_ARGS__)  \
  KERNSCOPE_C_CASTS(name##_rz, ROUND_Z, __VA_ARGS__)

KERNSCOPE_C_CASTS(asc_bfloat162float, ROUND_R, PLAIN, 2, float, bfloat16_t)
KERNSCOPE_C_ROUNDED_CASTS(asc_bfloat162e1m2x2, PLAIN, 4, fp4x2_e1m2_t, bfloat16_t)
KERNSCOPE_C_ROUNDED_CASTS(asc_bfloat162e2m1x2, PLAIN, 4, fp4x2_e2m1_t, bfloat16_t)
KERNSCOPE_C_ROUNDED_CASTS(asc_bfloat162half, BOTH, 1, half, bfloat16_t)
KERNSCOPE_C_ROUNDED_CASTS(asc_bfloat162int32, BOTH, 2, int32_t, bfloat16_t)
KERNSCOPE_C_ROUNDED_CASTS(asc_float2bfloat16, BOTH, 2, bfloat16_t, float)
KERNSCOPE_C_CASTS(asc_float2e4m3_rn, ROUND_R, BOTH, 4, fp8_e4m3fn_t, float)
KERNSCOPE_C_CASTS(asc_float2e5m2_rn, ROUND_R, BOTH, 4, fp8_e5m2_t, float)
KERNSCOPE_C_ROUNDED_CASTS(asc_float2half, BOTH, 2, half, float)
KERNSCOPE_C_CASTS(asc_float2half_ro, ROUND_O, BOTH, 2, half, float)
KERNSCOPE_C_CASTS(asc_float2hif8_rh, ROUND_H, BOTH, 4, hifloat8_t, float)
KERNSCOPE_C_CASTS(asc_float2hif8_rna, ROUND_A, BOTH, 4, hifloat8_t, float)
KERNSCOPE_C_ROUNDED_CASTS(asc_float2int16, BOTH, 2, int16_t, float)
KERNSCOPE_C_ROUNDED_CASTS(asc_float2int32, BOTH, 1, int32_t, float)
KERNSCOPE_C_ROUNDED_CASTS(asc_float2int64, BOTH, 2, int64_t, float)
KERNSCOPE_C_CASTS(asc_e1m2x22bfloat16, ROUND_R, PLAIN, 4, bfloat16_t, fp4x2_e1m2_t)
KERNSCOPE_C_CASTS(asc_e2m1x22bfloat16, ROUND_R, PLAIN, 4, bfloat16_t, fp4x2_e2m1_t)
KERNSCOPE_C_CASTS(asc_e4m32float, ROUND_R, PLAIN, 4, float, fp8_e4m3fn_t)
KERNSCOPE_C_CASTS(asc_e5m22float, ROUND_R, PLAIN, 4, float, fp8_e5m2_t)
KERNSCOPE_C_ROUNDED_CASTS(asc_half2bfloat16, PLAIN, 1, bfloat16_t, half)
KERNSCOPE_C_CASTS(asc_half2float, ROUND_R, PLAIN, 2, float, half)
KERNSCOPE_C_CASTS(asc_half2hif8_rh, ROUND_H, BOTH, 2, hifloat8_t, half)
KERNSCOPE_C_CASTS(asc_half2hif8_rna, ROUND_A, BOTH, 2, hifloat8_t, half)
KERNSCOPE_C_ROUNDED_CASTS(asc_half2int16, BOTH, 1, int16_t, half)
KERNSCOPE_C_ROUNDED_CASTS(asc_half2int32, PLAIN, 2, int32_t, half)
KERNSCOPE_C_ROUNDED_CASTS(asc_half2int4x2, BOTH, 4, int4x2_t, half)
KERNSCOPE_C_ROUNDED_CASTS(asc_half2int8, BOTH, 2, int8_t, half)
KERNSCOPE_C_ROUNDED_CASTS(asc_half2uint8, BOTH, 2, uint8_t, half)
KERNSCOPE_C_CASTS(asc_hif82float, ROUND_R, PLAIN, 4, float, hifloat8_t)
KERNSCOPE_C_CASTS(asc_hif82half, ROUND_R, PLAIN, 2, half, hifloat8_t)
KERNSCOPE_C_CASTS(asc_int162float, ROUND_R, PLAIN, 2, float, int16_t)
KERNSCOPE_C_ROUNDED_CASTS(asc_int162half, PLAIN, 1, half, int16_t)
KERNSCOPE_C_CASTS(asc_int162int32, ROUND_R, PLAIN, 2, int32_t, int16_t)
KERNSCOPE_C_CASTS(asc_int162uint32, ROUND_R, PLAIN, 2, uint32_t, int16_t)
KERNSCOPE_C_CASTS(asc_int162uint8, ROUND_R, BOTH, 2, uint8_t, int16_t)
KERNSCOPE_C_ROUNDED_CASTS(asc_int322float, PLAIN, 1, float, int32_t)
KERNSCOPE_C_CASTS(asc_int322int16, ROUND_R, BOTH, 2, int16_t, int32_t)
KERNSCOPE_C_CASTS(asc_int322int64, ROUND_R, PLAIN, 2, int64_t, int32_t)
KERNSCOPE_C_CASTS(asc_int322uint16, ROUND_R, BOTH, 2, uint16_t, int32_t)
KERNSCOPE_C_CASTS(asc_int322uint8, ROUND_R, BOTH, 4, uint8_t, int32_t)
KERNSCOPE_C_CASTS(asc_int4x22bfloat16, ROUND_R, PLAIN, 4, bfloat16_t, int4x2_t)
KERNSCOPE_C_CASTS(asc_int4x22half, ROUND_R, PLAIN, 4, half, int4x2_t)
KERNSCOPE_C_CASTS(asc_int4x22int16, ROUND_R, PLAIN, 4, int16_t, int4x2_t)
KERNSCOPE_C_ROUNDED_CASTS(asc_int642float, PLAIN, 2, float, int64_t)
KERNSCOPE_C_CASTS(asc_int642int32, ROUND_R, BOTH, 2, int32_t, int64_t)
KERNSCOPE_C_CASTS(asc_int82half, ROUND_R, PLAIN, 2, half, int8_t)
KERNSCOPE_C_CASTS(asc_int82int16, ROUND_R, PLAIN, 2, int16_t, int8_t)
KERNSCOPE_C_CASTS(asc_int82int32, ROUND_R, PLAIN, 4, int32_t, int8_t)
KERNSCOPE_C_CASTS(asc_uint162uint32, ROUND_R, PLAIN, 2, uint32_t, uint16_t)
KERNSCOPE_C_CASTS(asc_uint162uint8, ROUND_R, BOTH, 2, uint8_t, uint16_t)
KERNSCOPE_C_CASTS(asc_uint322int16, ROUND_R, BOTH, 2, int16_t, uint32_t)
KERNSCOPE_C_CASTS(asc_uint322uint16, ROUND_R, BOTH, 2, uint16_t, uint32_t)
KERNSCOPE_C_CASTS(asc_uint322uint8, ROUND_R, BOTH, 4, uint8_t, uint32_t)
KERNSCOPE_C_CASTS(asc_uint82half, ROUND_R, PLAIN, 2, half, uint8_t)
KERNSCOPE_C_CASTS(asc_uint82uint16, ROUND_R, PLAIN, 2, uint16_t, uint8_t)
KERNSCOPE_C_CASTS(asc_uint82uint32, ROUND_R, PLAIN, 4, uint32_t, uint8_t)
