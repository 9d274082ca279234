// What the threads' families of maths share.
#pragma once

#include <cmath>
#include <cstdlib>

#include "abi/thread_maths.h"
#include "ascend950/simt/short_vectors.h"

// The vendor's compiler has these built in. Without this, `abs` of a float would be C's, which takes an int.
using std::abs;
// glibc declares these names and does not define them.
#define __ceilf ceilf
#define __expf expf
#define __fabsf fabsf
#define __floorf floorf
#define __logf logf
#define __rintf rintf
#define __roundf roundf
#define __sqrtf sqrtf

namespace kernscope::thread_maths {

template <class T>
concept Half = std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>;

template <class To, class From>
KERNSCOPE_THIN To converted(From value, Rounding rounding, bool asks_to_saturate = false) {
  if constexpr (requires { value.y; }) {
    using Element = decltype(To::x);
    return {converted<Element>(value.x, rounding, asks_to_saturate),
            converted<Element>(value.y, rounding, asks_to_saturate)};
  } else {
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof(From));
    bits = convert_bits(dtype_of<To>, dtype_of<From>, bits, rounding, asks_to_saturate);
    To result;
    __builtin_memcpy(static_cast<void*>(&result), &bits, sizeof(To));
    return result;
  }
}

template <class T>
KERNSCOPE_THIN T result_in(double value) {
  if constexpr (Half<T>) {
    return __builtin_bit_cast(T, narrow_result(dtype_of<T>, value));
  } else {
    return static_cast<T>(value);
  }
}

template <class... Floats>
KERNSCOPE_THIN double length_of(Floats... parts) {
  double sum = 0;
  ((sum = plus_square(sum, parts)), ...);
  return std::sqrt(sum);
}

// These four reach memory through a pointer, so they are checked as the caller's own code is.
inline double length_of_array(int count, const float* parts) {
  double sum = plus_square(0, parts[0]);
  for (int index = 1; index < count; ++index) sum = plus_square(sum, parts[index]);
  return std::sqrt(sum);
}

inline float split_exponent(float x, int* exponent) {
  int own = 0;
  const float fraction = std::frexp(x, &own);
  *exponent = own;
  return fraction;
}

inline float split_whole(float x, float* whole) {
  float own = 0;
  const float fraction = std::modf(x, &own);
  *whole = own;
  return fraction;
}

inline float remainder_and_quotient(float x, float y, int* quotient) {
  int own = 0;
  const float remainder = std::remquo(x, y, &own);
  *quotient = own % 8;
  return remainder;
}

}  // namespace kernscope::thread_maths
