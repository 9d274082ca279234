// Conversions to and from half and `half2`.
#pragma once

#include "ascend950/simt/conversions.h"

KERNSCOPE_CONVERSIONS_OF(half, half)
KERNSCOPE_SATURATING_CONVERSIONS(__int2half, half, int)
KERNSCOPE_SATURATING_CONVERSIONS(__uint2half, half, unsigned)

KERNSCOPE_CONVERSION(__float2half, half, float, Even, false)
KERNSCOPE_CONVERSIONS(__float2half, half, float)
KERNSCOPE_SATURATING_CONVERSIONS(__float2half, half, float)
KERNSCOPE_CONVERSION(__float2half_ro, half, float, Odd, false)
KERNSCOPE_CONVERSION(__float2half_ro_sat, half, float, Odd, true)

KERNSCOPE_CONVERSIONS(__float22half2, half2, float2)
KERNSCOPE_SATURATING_CONVERSIONS(__float22half2, half2, float2)
KERNSCOPE_CONVERSION(__float22half2_ro, half2, float2, Odd, false)
KERNSCOPE_CONVERSION(__float22half2_ro_sat, half2, float2, Odd, true)

KERNSCOPE_THIN inline float __half2float(half x) { return x; }
KERNSCOPE_THIN inline float2 __half22float2(half2 x) { return {x.x, x.y}; }
KERNSCOPE_THIN inline half2 __floats2half2_rn(float x, float y) { return __float22half2_rn({x, y}); }
KERNSCOPE_THIN inline half __ushort_as_half(unsigned short x) { return __builtin_bit_cast(half, x); }

KERNSCOPE_THIN inline half2 make_half2(half x, half y) { return {x, y}; }
KERNSCOPE_THIN inline half2 __halves2half2(half x, half y) { return {x, y}; }
KERNSCOPE_THIN inline half __low2half(half2 x) { return x.x; }
KERNSCOPE_THIN inline half __high2half(half2 x) { return x.y; }
KERNSCOPE_THIN inline float __low2float(half2 x) { return x.x; }
KERNSCOPE_THIN inline float __high2float(half2 x) { return x.y; }
KERNSCOPE_THIN inline half2 __low2half2(half2 x) { return {x.x, x.x}; }
KERNSCOPE_THIN inline half2 __high2half2(half2 x) { return {x.y, x.y}; }
KERNSCOPE_THIN inline half2 __lowhigh2highlow(half2 x) { return {x.y, x.x}; }
KERNSCOPE_THIN inline half2 __lows2half2(half2 x, half2 y) { return {x.x, y.x}; }
KERNSCOPE_THIN inline half2 __highs2half2(half2 x, half2 y) { return {x.y, y.y}; }

#define ASCRT_ZERO_FP16 __ushort_as_half(0)
#define ASCRT_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define ASCRT_MIN_DENORM_FP16 __ushort_as_half(1)
#define ASCRT_ONE_FP16 half(1)
#define ASCRT_MAX_NORMAL_FP16 __ushort_as_half(half::kInfinity - 1)
#define ASCRT_INF_FP16 __ushort_as_half(half::kInfinity)
#define ASCRT_NAN_FP16 __ushort_as_half(0x7fff)
