// Vectors of two to four numbers, such as `float4` and `half2`. The vendor's compiler has them built in.
#pragma once

#include "isa/numbers.h"

#define ext_vector_type __kernscope_vector_type__  // for the rewriter

namespace kernscope::numbers {

template <class T, int kLength>
struct ShortVector;

template <class T>
struct alignas(2 * sizeof(T)) ShortVector<T, 2> {
  T x;
  T y;
};

template <class T>
struct alignas(4 * sizeof(T)) ShortVector<T, 3> {
  T x;
  T y;
  T z;
};

template <class T>
struct alignas(4 * sizeof(T)) ShortVector<T, 4> {
  T x;
  T y;
  T z;
  T w;
};

template <class T>
using Pair = ShortVector<T, 2>;

#define KERNSCOPE_OPERATOR(op)                                                                       \
  template <class T, int n>                                                                          \
  KERNSCOPE_THIN constexpr ShortVector<T, n> operator op(ShortVector<T, n> a, ShortVector<T, n> b) { \
    a.x = static_cast<T>(a.x op b.x);                                                                \
    a.y = static_cast<T>(a.y op b.y);                                                                \
    if constexpr (n > 2) a.z = static_cast<T>(a.z op b.z);                                           \
    if constexpr (n > 3) a.w = static_cast<T>(a.w op b.w);                                           \
    return a;                                                                                        \
  }                                                                                                  \
  template <class T, int n>                                                                          \
  constexpr ShortVector<T, n>& operator op##=(ShortVector<T, n>& a, ShortVector<T, n> b) {           \
    return a = a op b;                                                                               \
  }
KERNSCOPE_OPERATOR(+)
KERNSCOPE_OPERATOR(-)
KERNSCOPE_OPERATOR(*)
KERNSCOPE_OPERATOR(/)
#undef KERNSCOPE_OPERATOR

}  // namespace kernscope::numbers

#define KERNSCOPE_SHORT_VECTOR_ELEMENTS(each)                                                                       \
  each(char, signed char) each(uchar, unsigned char) each(short, short) each(ushort, unsigned short) each(int, int) \
      each(uint, unsigned) each(long, long) each(ulong, unsigned long) each(longlong, long long)                    \
          each(ulonglong, unsigned long long) each(float, float)

#define KERNSCOPE_SHORT_VECTORS(stem, T)                 \
  using stem##2 = kernscope::numbers::ShortVector<T, 2>; \
  using stem##3 = kernscope::numbers::ShortVector<T, 3>; \
  using stem##4 = kernscope::numbers::ShortVector<T, 4>;
KERNSCOPE_SHORT_VECTOR_ELEMENTS(KERNSCOPE_SHORT_VECTORS)
#undef KERNSCOPE_SHORT_VECTORS

using half2 = kernscope::numbers::Pair<half>;
using bfloat16x2_t = kernscope::numbers::Pair<bfloat16_t>;
using hifloat8x2_t = kernscope::numbers::Pair<kernscope::hifloat8_t>;
using float8_e4m3x2_t = kernscope::numbers::Pair<kernscope::fp8_e4m3fn_t>;
using float8_e5m2x2_t = kernscope::numbers::Pair<kernscope::fp8_e5m2_t>;
