// Conversions between any two element types, with a choice of what overflow does.
#pragma once

#include "abi/small_floats.h"

namespace kernscope {

// Elements of 4 bits lie two to a byte, the first in its low half. A type converted to itself is rounded to whole
// numbers. Results in float never saturate; integers that become floats or wider integers always do.
void cast_numbers(Rounding rounding, Overflow overflow, DType target, void* out, DType source, const void* in,
                  uint64_t count);

}  // namespace kernscope
