// The extreme values of the element types.
#pragma once

#include <bit>
#include <limits>

#include "ascendc/vector_arithmetic.h"

namespace AscendC {

// Each value also has a form that fills a tensor.
#define KERNSCOPE_LIMIT(Name, ...)                  \
  static constexpr T Name() { return __VA_ARGS__; } \
  static void Name(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, Name(), count); }

template <class T>
struct NumericLimits {
  KERNSCOPE_LIMIT(Max, either(std::numeric_limits<T>::max(), kInfinity - 1))
  KERNSCOPE_LIMIT(Lowest, either(std::numeric_limits<T>::lowest(), kSign | (kInfinity - 1)))
  KERNSCOPE_LIMIT(Min, either(std::numeric_limits<T>::min(), kLeastNormal))
  KERNSCOPE_LIMIT(Infinity, from_bits(kInfinity))
  KERNSCOPE_LIMIT(NegativeInfinity, from_bits(kSign | kInfinity))
  KERNSCOPE_LIMIT(QuietNaN, from_bits(kInfinity | kLeastNormal / 2))
  KERNSCOPE_LIMIT(SignalingNaN, from_bits(kInfinity | kLeastNormal / 4))
  KERNSCOPE_LIMIT(DeNormMin, from_bits(1))

 private:
  static constexpr uint32_t kSign = sizeof(T) == 2 ? 0x8000 : 0x80000000;
  static constexpr uint32_t kLeastNormal = 1 << (sizeof(T) == 4 ? 23 : std::is_same_v<T, half> ? 10 : 7);
  static constexpr uint32_t kInfinity = kSign - kLeastNormal;

  static constexpr T from_bits(uint32_t bits) {
    static_assert(SupportType<T, half, bfloat16_t, float>(), "only half, bfloat16_t and float have this value");
    return std::bit_cast<T>(static_cast<std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>>(bits));
  }
  static constexpr T either(T of_an_integer, uint32_t bits_of_a_float) {
    if constexpr (std::is_integral_v<T>) {
      return of_an_integer;
    } else {
      return from_bits(bits_of_a_float);
    }
  }
};

}  // namespace AscendC
