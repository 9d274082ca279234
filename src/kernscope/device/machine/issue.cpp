#include "machine/issue.h"

#include "arch/names.h"
#include "machine/launch.h"
#include "machine/modes.h"
#include "support/call_stacks.h"

namespace kernscope {

void issue(const char* api, Instruction&& instruction) {
  Core& core = this_core();
  if (core.has(instruction.pipe)) {
    instruction.site = here(api);
    issue_on(core, std::move(instruction));
  } else if (!core.launch->mixed()) {
    bad_argument(api, "it runs on pipe %s, which %s lacks", name_of(instruction.pipe), core.name.c_str());
  }
}

void issue_on(Core& core, Instruction&& instruction) {
  spend(core, kInstructionSteps);
  core.launch->scheduler.maybe_yield(core);
  for (Observer* observer : observers().of_instructions) observer->on_instruction(core, instruction);
  if (left_at(core.registers, Lasting::Atomic)) rely_on_atomic_mode(core, instruction);
  const Pipe pipe = instruction.pipe;
  const Site site = instruction.site;
  if (!core.pipes.stalled(pipe)) return Execution(core, instruction, core.pipes.start(pipe, site)).run();
  core.pipes.hold(pipe, site, [&core, held = std::move(instruction)](const Issue& issued) mutable {
    Execution(core, held, issued).run();
  });
}

}  // namespace kernscope
