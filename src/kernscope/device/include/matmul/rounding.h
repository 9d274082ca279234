// The rounding helpers that come with the Matmul object's header.
#pragma once

#include <cstdint>

namespace AscendC {

template <class T>
constexpr T Ceil(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}
template <class T>
constexpr T CeilAlign(T value, T unit) {
  return Ceil<T>(value, unit) * unit;
}
template <class T>
constexpr T Align(T value, T unit) {
  return unit == 0 ? 0 : CeilAlign<T>(value, unit);
}
template <class T>
constexpr T AlignDown(T value, T unit) {
  return unit == 0 ? 0 : value / unit * unit;
}

// Arguments of two different types come here, and are cut to 16 bits as on a device.
constexpr uint16_t CeilDiv(uint16_t value, uint16_t divisor) { return Ceil<uint32_t>(value, divisor); }
constexpr uint16_t CeilAlign(uint16_t value, uint16_t unit) { return CeilDiv(value, unit) * unit; }

}  // namespace AscendC
