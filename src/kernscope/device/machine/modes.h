// Atomic mode, mask mode and the mask stay on a core when a block ends.
//
// Each block here starts with the defaults all the same, and knows which of them a device would not have had.
#pragma once

#include "abi/core.h"
#include "isa/instruction.h"

namespace kernscope {

struct Core;

// The registers of the block that comes after one which ended with `last`.
Registers registers_after(const Registers& last);
// Tells the observers of modes that the block leaves on.
void leave_modes(Core& core);

// After the mask register was written.
void note_mask(Core& core);
// Before a vector instruction takes its lanes from the mask register.
void rely_on_mask(Core& core);
void rely_on_mask_mode(Core& core);
// For an instruction that is being issued while an earlier block's atomic mode is on.
void rely_on_atomic_mode(Core& core, const Instruction& instruction);

inline Site& left_at(Registers& held, Lasting which) { return held.left_at[static_cast<int>(which)]; }

// Normal mode, and every lane.
inline void reset_mask(Registers& held) {
  held.counter_mask = false;
  held.mask[0] = held.mask[1] = UINT64_MAX;
  left_at(held, Lasting::CounterMode) = left_at(held, Lasting::Mask) = 0;
}

}  // namespace kernscope
