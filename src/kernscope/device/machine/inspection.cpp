#include "machine/inspection.h"

// This file alone is built with debug information, which gives gdb the machine's types and nothing to step into.
kernscope::Inspection kernscope_inspection;

namespace kernscope {

void expose_to_debugger() {
  Inspection& view = kernscope_inspection;
  view.launch = &active_launch;
  view.settings = &settings();
  view.stacks = &all_stacks();
  view.histories = &history_nodes;
  view.allocations = &all_allocations();
  view.holder = nullptr;
  ++view.launches;
  kernscope_on_launch();
}

bool check_watches(Site site, const Memory& memory, int64_t begin, int64_t end) {
  Inspection& view = kernscope_inspection;
  for (int index = 0; index < view.watch_count; ++index) {
    const Watch& watch = view.watches[index];
    if (watch.memory != &memory || watch.end <= begin || end <= watch.begin) continue;
    view.watch_hit = index;
    view.watch_site = site;
    kernscope_on_watch();
    return true;
  }
  return false;
}

}  // namespace kernscope

#define KERNSCOPE_HOOK(declaration) \
  __attribute__((noipa)) void declaration { asm volatile("" ::: "memory"); }
KERNSCOPE_HOOK(kernscope_on_launch())
KERNSCOPE_HOOK(kernscope_on_finding())
KERNSCOPE_HOOK(kernscope_on_watch())
KERNSCOPE_HOOK(kernscope_on_favoured_end())
