// Element-wise arithmetic on the vector unit.
#pragma once

#include "kernscope/hardware.h"
#include "kernscope/numbers.h"

namespace kernscope::vector {

void add(const char* api, DType type, const Place& dst, const Place& src0, const Place& src1, int64_t count);

}  // namespace kernscope::vector
