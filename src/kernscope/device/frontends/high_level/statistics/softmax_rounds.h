// The softmax family works some rows at a time. These take the temporary space and the events that its rounds need.
#pragma once

#include "abi/high_level/statistics.h"
#include "frontends/high_level/composite/call.h"

namespace kernscope::statistics {

bool works_in_basic_blocks(const Softmax& given, Rows rows, const SoftmaxRounds& rounds);

// Both give the rows of the last round.
uint32_t use_for_softmax(composite::Call& call, const Softmax& given, const Scratch& scratch, Rows rows,
                         SoftmaxRounds rounds);
uint32_t use_for_gradient(composite::Call& call, const Tensor& src, const Scratch& scratch, Rows rows,
                          SoftmaxRounds rounds, bool front);

}  // namespace kernscope::statistics
