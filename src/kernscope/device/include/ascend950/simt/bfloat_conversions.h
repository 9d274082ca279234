// Conversions to and from bfloat16 and its pairs.
#pragma once

#include "ascend950/simt/conversions.h"

KERNSCOPE_CONVERSIONS_OF(bfloat16, bfloat16_t)
KERNSCOPE_CONVERSIONS(__half2bfloat16, bfloat16_t, half)
KERNSCOPE_CONVERSIONS(__bfloat162half, half, bfloat16_t)
KERNSCOPE_SATURATING_CONVERSIONS(__bfloat162half, half, bfloat16_t)

KERNSCOPE_CONVERSION(__float2bfloat16, bfloat16_t, float, Even, false)
KERNSCOPE_CONVERSIONS(__float2bfloat16, bfloat16_t, float)
KERNSCOPE_SATURATING_CONVERSIONS(__float2bfloat16, bfloat16_t, float)
KERNSCOPE_CONVERSIONS(__float22bfloat162, bfloat16x2_t, float2)
KERNSCOPE_SATURATING_CONVERSIONS(__float22bfloat162, bfloat16x2_t, float2)

KERNSCOPE_THIN inline float __bfloat162float(bfloat16_t x) { return x; }
KERNSCOPE_THIN inline float2 __bfloat1622float2(bfloat16x2_t x) { return {x.x, x.y}; }
KERNSCOPE_THIN inline bfloat16x2_t __float2bfloat162_rn(float x) { return __float22bfloat162_rn({x, x}); }
KERNSCOPE_THIN inline bfloat16x2_t __floats2bfloat162_rn(float x, float y) { return __float22bfloat162_rn({x, y}); }
KERNSCOPE_THIN inline bfloat16_t __ushort_as_bfloat16(unsigned short x) { return __builtin_bit_cast(bfloat16_t, x); }

KERNSCOPE_THIN inline bfloat16x2_t make_bfloat162(bfloat16_t x, bfloat16_t y) { return {x, y}; }
KERNSCOPE_THIN inline bfloat16x2_t __halves2bfloat162(bfloat16_t x, bfloat16_t y) { return {x, y}; }
KERNSCOPE_THIN inline bfloat16x2_t __bfloat162bfloat162(bfloat16_t x) { return {x, x}; }
KERNSCOPE_THIN inline bfloat16_t __low2bfloat16(bfloat16x2_t x) { return x.x; }
KERNSCOPE_THIN inline bfloat16_t __high2bfloat16(bfloat16x2_t x) { return x.y; }
KERNSCOPE_THIN inline float __low2float(bfloat16x2_t x) { return x.x; }
KERNSCOPE_THIN inline float __high2float(bfloat16x2_t x) { return x.y; }
KERNSCOPE_THIN inline bfloat16x2_t __low2bfloat162(bfloat16x2_t x) { return {x.x, x.x}; }
KERNSCOPE_THIN inline bfloat16x2_t __high2bfloat162(bfloat16x2_t x) { return {x.y, x.y}; }
KERNSCOPE_THIN inline bfloat16x2_t __lowhigh2highlow(bfloat16x2_t x) { return {x.y, x.x}; }
KERNSCOPE_THIN inline bfloat16x2_t __lows2bfloat162(bfloat16x2_t x, bfloat16x2_t y) { return {x.x, y.x}; }
KERNSCOPE_THIN inline bfloat16x2_t __highs2bfloat162(bfloat16x2_t x, bfloat16x2_t y) { return {x.y, y.y}; }

#define ASCRT_ZERO_BF16 __ushort_as_bfloat16(0)
#define ASCRT_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define ASCRT_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define ASCRT_ONE_BF16 bfloat16_t(1)
#define ASCRT_MAX_NORMAL_BF16 __ushort_as_bfloat16(bfloat16_t::kInfinity - 1)
#define ASCRT_INF_BF16 __ushort_as_bfloat16(bfloat16_t::kInfinity)
#define ASCRT_NAN_BF16 __ushort_as_bfloat16(0x7fff)
