// The operator libraries' 16-bit floats.
#pragma once

#include "isa/numbers.h"

namespace Ops::Base {

struct fp16_t {
  fp16_t(uint16_t bits = 0) : val(bits) {}  // only this type is taken as bits
  template <class T>
    requires std::is_arithmetic_v<T>
  fp16_t(T number) : val(std::bit_cast<uint16_t>(kernscope::numbers::Float16<10>(number))) {}
  operator float() const { return toFloat(); }
  float toFloat() const { return std::bit_cast<kernscope::numbers::Float16<10>>(val); }

  uint16_t val;
};

struct bfloat16 {
  bfloat16(float number = 0) : value(std::bit_cast<uint16_t>(kernscope::numbers::Float16<7>(number))) {}
  operator float() const { return std::bit_cast<kernscope::numbers::Float16<7>>(value); }

  uint16_t value;
};

}  // namespace Ops::Base
