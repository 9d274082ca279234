// Casts, quantisation and ReLU on the way out of L0C.
#pragma once

#include "compute/matrix/layout.h"
#include "isa/instruction.h"

namespace kernscope::cube {

Scaling scaling_of(QuantMode_t mode);
// Rejects the instruction unless the mode turns the source's type into the target's.
bool check_conversion(Instruction& instruction, const Conversion& conversion);
// `sums` are rows of `columns`, and `scales` has one for each column where the mode takes them.
Values converted(Site site, Values sums, uint64_t columns, const Conversion& conversion, const Values& scales,
                 bool saturating);

}  // namespace kernscope::cube
