// Conversions whose names say how they round, such as `__float2int_rn`. These are the ones among 32 and 64 bits.
#pragma once

#include "ascend950/simt/numbers.h"

#define KERNSCOPE_CONVERSION(name, To, From, mode, saturating)                               \
  KERNSCOPE_THIN inline To name(From x) {                                                    \
    return kernscope::thread_maths::converted<To>(x, kernscope::Rounding::mode, saturating); \
  }
#define KERNSCOPE_FIVE_MODES(stem, suffix, To, From, saturating)       \
  KERNSCOPE_CONVERSION(stem##_rn##suffix, To, From, Even, saturating)  \
  KERNSCOPE_CONVERSION(stem##_rz##suffix, To, From, Trunc, saturating) \
  KERNSCOPE_CONVERSION(stem##_rd##suffix, To, From, Floor, saturating) \
  KERNSCOPE_CONVERSION(stem##_ru##suffix, To, From, Ceil, saturating)  \
  KERNSCOPE_CONVERSION(stem##_rna##suffix, To, From, Away, saturating)
#define KERNSCOPE_CONVERSIONS(stem, To, From) KERNSCOPE_FIVE_MODES(stem, , To, From, false)
#define KERNSCOPE_SATURATING_CONVERSIONS(stem, To, From) KERNSCOPE_FIVE_MODES(stem, _sat, To, From, true)

// To itself, and to and from each type of integer.
#define KERNSCOPE_CONVERSIONS_OF(word, T)                      \
  KERNSCOPE_CONVERSIONS(__##word##2##word, T, T)               \
  KERNSCOPE_CONVERSIONS(__##word##2int, int, T)                \
  KERNSCOPE_CONVERSIONS(__##word##2uint, unsigned, T)          \
  KERNSCOPE_CONVERSIONS(__##word##2ll, long long, T)           \
  KERNSCOPE_CONVERSIONS(__##word##2ull, unsigned long long, T) \
  KERNSCOPE_CONVERSIONS(__int2##word, T, int)                  \
  KERNSCOPE_CONVERSIONS(__uint2##word, T, unsigned)            \
  KERNSCOPE_CONVERSIONS(__ll2##word, T, long long)             \
  KERNSCOPE_CONVERSIONS(__ull2##word, T, unsigned long long)

KERNSCOPE_CONVERSIONS_OF(float, float)

KERNSCOPE_THIN inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
KERNSCOPE_THIN inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
KERNSCOPE_THIN inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
KERNSCOPE_THIN inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
