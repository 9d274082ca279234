// Gives an instruction to the running core. Its pipe runs it at once, or later if it stands behind a wait.
#pragma once

#include "isa/instruction.h"
#include "machine/execution.h"

namespace kernscope {

// `api` is the name that a finding will use for the call. In a mixed kernel, a core skips the other kind's
// instructions.
void issue(const char* api, Instruction&& instruction);

inline void issue(const char* api, Instruction&& instruction, Instruction::Routine routine) {
  instruction.routine = std::move(routine);
  issue(api, std::move(instruction));
}

// For an instruction that has its site already, on any pipe: a vector core stands in for the cube core that serves it.
void issue_on(Core& core, Instruction&& instruction);

}  // namespace kernscope
