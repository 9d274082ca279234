// The softmax family works some rows at a time. These take the temporary space and the events that its rounds need.
#pragma once

#include "abi/high_level/statistics.h"
#include "frontends/high_level/composite/call.h"

namespace kernscope::statistics {

bool works_in_basic_blocks(const Softmax& given, Rows rows, const SoftmaxRounds& rounds);

struct LastRound {
  uint32_t rows;
  bool shorter = false;  // than those before it
};

LastRound use_for_softmax(composite::Call& call, const Softmax& given, const Scratch& scratch, Rows rows,
                          SoftmaxRounds rounds);
LastRound use_for_gradient(composite::Call& call, const Tensor& src, const Scratch& scratch, Rows rows,
                           SoftmaxRounds rounds, bool front);

}  // namespace kernscope::statistics
