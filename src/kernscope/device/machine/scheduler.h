// Cores are threads that pass one baton, so a run is deterministic and a debugger shows every core's stack.
#pragma once

#include <vector>

#include "machine/core.h"

namespace kernscope {

// Runs `work` on the thread of each core, one core at a time, and returns when all have finished.
void run_cores(const std::vector<Core*>& cores, void (*work)(Core&));
// Sets `block_idx` and `block_num`.
void publish_identity(Core& core);

// Lets the other cores run first.
void yield(Core& core);
// With a seed, sometimes yields.
void maybe_yield(Core& core);
// Returns once `released` holds. If no core can ever make it hold, reports a deadlock.
void block_until(Core& core, Site site, std::string waits_for, std::function<bool()> released);
[[noreturn]] void report_deadlock();
[[noreturn]] void report_endless_loop(Site site, const std::string& evidence);

// A step is roughly the work of one scalar access.
inline constexpr uint64_t kInstructionSteps = 16;
void checkpoint(Core& core);

inline void spend(Core& core, uint64_t steps) {
  if ((core.steps += steps) >= core.next_checkpoint) checkpoint(core);
}

}  // namespace kernscope
