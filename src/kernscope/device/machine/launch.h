// One kernel launch, from the host's call to the end of its last block. It owns all that its cores share.
#pragma once

#include <vector>

#include "abi/launch.h"
#include "machine/cross_core.h"
#include "machine/host_pointers.h"
#include "machine/polled_flags.h"
#include "machine/scheduler.h"
#include "machine/streams.h"

namespace kernscope {

struct Launch {
  uint32_t per_block(CoreKind kind) const { return kind == CoreKind::Cube ? kernel.cube_cores : kernel.vector_cores; }
  bool mixed() const { return kernel.cube_cores && kernel.vector_cores; }
  // Blocks past this number wait their turn.
  uint32_t blocks_at_once() const;
  void run();

  Kernel kernel;
  uint32_t blocks;
  Task task;             // on no stream, if the host waits for the launch to end
  KernelBody bodies[2];  // by kind of core
  void* const* arguments;
  Geometry geometry = {};

  std::vector<Core*> cores = {};
  Scheduler scheduler{*this};
  CrossCore cross_core{*this};
  Histories histories = {};
  PolledFlags polled_flags = {};
  HostPointers host_pointers = {};
  std::vector<Memory*> touched = {};  // all that has a history
  Range messages = {};  // where a toolkit's library passes messages between cores, by a protocol of its own
  uint64_t global_writes = 0;
  Site barrier = 0;  // the first at which all its cores wait for each other
  bool any_cached_store = false;
  void (*at_end)() = nullptr;  // set by the first call that prints
};

// A step is roughly the work of one scalar access.
inline constexpr uint64_t kInstructionSteps = 16;

inline void spend(Core& core, uint64_t steps) {
  core.steps += steps;
  if (core.steps >= core.next_checkpoint) core.launch->scheduler.checkpoint(core);
}

}  // namespace kernscope
