// The floats of 8 and 4 bits, one number at a time. A 4-bit one is the low half of its byte.
#pragma once

#include "arch/element_types.h"
#include "arch/operations.h"

namespace kernscope {

// What a conversion does with a number that its target cannot hold.
enum class Overflow : uint8_t {
  Passes,             // a float becomes infinity, or NaN if it has none; an integer keeps its low bits
  Saturates,          // it becomes the nearest finite number, and NaN becomes 0
  SaturatesKeepsNan,  // the same, but the two fp8 types keep NaN
};

constexpr bool is_small_float(DType type) { return is_float(type) && bits_in(type) <= 8; }

float decode_small_float(DType type, uint8_t bits);
// The 4-bit types always saturate, and e8m0 takes the exponent whatever the modes. Hybrid rounding takes its threshold
// from the low bits of the number as `source` holds it.
uint8_t encode_small_float(DType type, float value, Rounding rounding, Overflow overflow, DType source = DType::F32);

}  // namespace kernscope
