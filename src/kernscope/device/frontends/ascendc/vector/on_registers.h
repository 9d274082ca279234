// The element-wise calls of a chip where they are loops over registers.
#pragma once

#include "abi/tensor_extras.h"

namespace kernscope::vector {

// The pair of types has been checked.
void cast_on_registers(const char* api, Rounding rounding, const Lanes& lanes, const Strided& dst, const Strided& src);

}  // namespace kernscope::vector
