// Integer division and alignment, under the names that the operator libraries use. A zero divisor changes nothing.
#pragma once

namespace Ops::Base {

template <class T>
constexpr T FloorDiv(T value, T divisor) {
  return divisor == 0 ? value : value / divisor;
}

template <class T>
constexpr T CeilDiv(T value, T divisor) {
  return divisor == 0 ? value : (value + divisor - 1) / divisor;
}

template <class T>
constexpr T FloorAlign(T value, T unit) {
  return unit == 0 ? value : value / unit * unit;
}

template <class T>
constexpr T CeilAlign(T value, T unit) {
  return unit == 0 ? value : CeilDiv(value, unit) * unit;
}

}  // namespace Ops::Base
