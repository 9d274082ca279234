// Locks and unlocks as steps of a pipe. They are waits and sets whose two ends are one pipe, which no flag's are.
#pragma once

#include "machine/observer.h"

namespace kernscope {

// The mutexes of queues' buffers are numbered from here.
inline constexpr uint32_t kFirstQueueMutex = 32;

inline bool is_of_mutex(const PipeStep& step) { return step.kind != PipeStep::kWork && step.peer == step.pipe; }

// An unlock is told just after the work that stands for it. Neither has a time of its own.
inline void tell_of_mutex(Core& core, Site site, Pipe pipe, PipeStep::Kind kind, uint32_t id) {
  const PipeStep step{0, site, pipe, kind, pipe, static_cast<uint8_t>(id)};
  for (Observer* observer : observers().of_pipe_steps) observer->on_pipe_step(core, step);
}

}  // namespace kernscope
