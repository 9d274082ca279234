#include "machine/launch.h"

#include <ctime>

#include "machine/modes.h"
#include "machine/observer.h"
#include "machine/system.h"
#include "machine/trial.h"
#include "support/call_stacks.h"
#include "support/findings.h"
#include "support/interpreter.h"

namespace kernscope {
namespace {

void run_blocks(Core& core) {
  Launch& launch = *core.launch;
  const uint32_t first = core.identity.physical / launch.per_block(core.identity.kind);
  for (uint32_t group = first; group < launch.blocks; group += launch.blocks_at_once()) {
    core.begin_block(group);
    publish_identity(core);
    launch.bodies[static_cast<int>(core.identity.kind)](launch.arguments);
    if (in_trial) end_trial();
    core.pipes.end_block();
    core.mutexes.end_block();
    notify(&Observer::on_block_end, core);
    leave_modes(core);
    launch.polled_flags.end_block(core);
  }
}

void take_cores(Launch& launch) {
  for (const CoreKind kind : {CoreKind::Cube, CoreKind::Vector}) {
    for (uint32_t index = 0; index < launch.blocks_at_once() * launch.per_block(kind); ++index) {
      Core& core = the_system.core(kind, index);
      core.launch = &launch;
      core.identity = {.kind = kind, .physical = index};
      core.paused_at = 0;
      launch.cores.push_back(&core);
    }
  }
}

// Returns how much shadow memory the launch had.
uint64_t forget_accesses(const Launch& launch) {
  uint64_t shadow_bytes = launch.histories.bytes_used();
  for (Memory* memory : launch.touched) {
    shadow_bytes += memory->origins.bytes_used() + memory->histories.bytes_used();
    memory->histories.reset(0, 0);
    memory->polled = false;
  }
  return shadow_bytes;
}

}  // namespace

uint32_t Launch::blocks_at_once() const {
  return std::min(blocks, kernel.cube_cores ? chip().cube_cores : chip().vector_cores / kernel.vector_cores);
}

void Launch::run() {
  take_cores(*this);
  if (interpreter.frames) send_record("launched-from", Json().objects("frames", frames_of(task.site)));
  the_system.launch = this;
  const uint32_t block_indices = blocks * std::max(kernel.cube_cores, kernel.vector_cores);
  send_record("launch-begin", Json()
                                  .string("kernel", kernel.name)
                                  .number("blocks", block_indices)
                                  .string("compiler", kernel.compiler)
                                  .string("library", kernel.library));
  notify(&Observer::on_launch_begin, *this);
  const clock_t start = clock();
  scheduler.run(run_blocks);
  cross_core.end();
  notify(&Observer::on_launch_end, *this);
  const uint64_t shadow_bytes = forget_accesses(*this);
  const int64_t microseconds = (clock() - start) * 1'000'000 / CLOCKS_PER_SEC;
  if (at_end) at_end();
  flush_findings();
  the_system.launch = nullptr;
  Json record;
  record.string("kernel", kernel.name).number("blocks", blocks);
  record.number("cube_cores", kernel.cube_cores * blocks).number("vector_cores", kernel.vector_cores * blocks);
  send_record("launch", record.number("cpu_microseconds", microseconds).number("shadow_bytes", shadow_bytes));
}

}  // namespace kernscope
