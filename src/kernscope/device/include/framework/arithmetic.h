// The operator libraries' rounding. A divisor of 0 gives the dividend, and a step of 0 gives 0.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <string_view>

namespace Ops::Base {

// Towards zero, despite its name.
template <std::integral T>
T FloorDiv(T dividend, T divisor) {
  return divisor ? dividend / divisor : dividend;
}

template <std::integral T>
T CeilDiv(T dividend, T divisor) {
  if (!divisor) return dividend;
  const bool falls_short = dividend % divisor != 0 && (dividend < 0) == (divisor < 0);
  return dividend / divisor + falls_short;
}

template <std::integral T>
T FloorAlign(T value, T step) {
  return step ? value - value % step : 0;
}

// It saturates.
template <std::integral T>
T CeilAlign(T value, T step) {
  constexpr T kLargest = std::numeric_limits<T>::max();
  if (!step) return 0;
  const T steps = CeilDiv(value, step);
  return steps > kLargest / step ? kLargest : steps * step;
}

template <std::floating_point T>
bool IsFloatEqual(T a, T b) {
  if (std::isunordered(a, b)) return false;
  if (std::isinf(a) || std::isinf(b)) return std::signbit(a) == std::signbit(b);
  return std::abs(a - b) <= std::numeric_limits<T>::epsilon();
}

inline uint64_t LastPow2(uint64_t value) { return std::bit_floor(value | 1); }

// Tiling uses it for the keys of its caches, so any good hash serves.
inline uint32_t MurmurHash(const void* bytes, uint32_t size, uint32_t seed = 271828) {
  return std::hash<std::string_view>()({static_cast<const char*>(bytes), size}) ^ seed;
}

}  // namespace Ops::Base
