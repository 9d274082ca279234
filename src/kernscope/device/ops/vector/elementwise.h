// For operations that name their operands themselves.
#pragma once

#include "kernscope/elementwise.h"
#include "ops/vector/grid.h"

namespace kernscope::vector {

// The source's values, copied if writing the target element by element could change them before they are read.
Values load_beside(Operation& op, const Access& source, const Access& target);

// Loads, computes and stores. `a` and `b` are null where the formula has no such source.
void carry_out(Operation& op, const Formula& formula, DType target, const Access& dst, DType source, const Access* a,
               const Access* b);

}  // namespace kernscope::vector
