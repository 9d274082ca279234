#include "machine/inspection.h"

#include "machine/system.h"
#include "support/settings.h"

// This file alone is built with debug information, which gives gdb the machine's types and nothing to step into.
kernscope::Inspection kernscope_inspection;

namespace kernscope {

void expose_to_debugger() {
  Inspection& view = kernscope_inspection;
  view.launch = &the_system.launch;
  view.chip = &chip();
  view.stacks = &all_stacks();
  view.allocations = &the_system.memory.all();
  view.races_checked = settings().check_races;
  view.running = nullptr;
  ++view.launches;
  kernscope_on_launch();
}

}  // namespace kernscope

#define KERNSCOPE_HOOK(declaration) \
  __attribute__((noipa)) void declaration { asm volatile("" ::: "memory"); }
KERNSCOPE_HOOK(kernscope_on_launch())
KERNSCOPE_HOOK(kernscope_on_finding())
KERNSCOPE_HOOK(kernscope_on_watch())
KERNSCOPE_HOOK(kernscope_on_favoured_end())
