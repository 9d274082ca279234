// What a cube core keeps besides its memories.
#pragma once

#include "arch/chip.h"
#include "compute/matrix/layout.h"
#include "isa/instruction.h"

namespace kernscope::cube {

// Two bits for each byte of L0B.
struct SparseIndices {
  static constexpr uint32_t kPerByte = 4;

  Values bits{capacity_of(Space::L0B) / kPerByte, 1};
};

// The unit flags hand L0C between pipes M and FIX fractal by fractal, in place of events. Mmad waits for a clear flag
// and Fixpipe for a set one; with `unitFlag` 3 each then flips it. `sums` is the instruction's operand in L0C.
void issue_with_unit_flag(const char* api, Instruction instruction, uint8_t unit_flag, const Access& sums);

}  // namespace kernscope::cube
