#pragma once

#include "arch/operations.h"
#include "isa/numbers.h"

namespace kernscope {

// Element-wise arithmetic, with all that it needs besides its operands.
struct Formula {
  Op op;
  Scalar scalar = {};  // of the source's type
  Rounding rounding = Rounding::Even;
  float scale = 1;
  bool saturate = false;  // a 16-bit float result is clamped, and NaN becomes 0
  bool wraps = false;     // a conversion to an integer keeps the low bits, where it would saturate
};

}  // namespace kernscope
