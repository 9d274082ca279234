// Many elements to one.
#pragma once

#include "compute/values.h"
#include "isa/formula.h"

namespace kernscope {

// One result for every `length` adjacent elements. Neighbours are combined in pairs until one is left, as the vector
// unit does, and each step is rounded to `type`.
Values reduce(Site site, const Formula& formula, DType type, const Values& values, uint64_t length);
// All of them, from the first to the last.
Values reduce_in_order(Site site, const Formula& formula, DType type, const Values& values);

}  // namespace kernscope
