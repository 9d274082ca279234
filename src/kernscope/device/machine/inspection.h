// What the gdb extension reads and sets. It never calls into the program, so it is safe wherever that has stopped.
#pragma once

#include <map>

#include "machine/launch.h"
#include "support/call_stacks.h"

namespace kernscope {

struct Watch {
  const Memory* memory;
  int64_t begin;
  int64_t end;
};

struct Inspection {
  static constexpr int kMostWatches = 16;

  Launch* const* launch;
  const Chip* chip;
  const std::vector<Stack>* stacks;
  const std::map<uint64_t, Memory>* allocations;
  bool races_checked;
  uint64_t launches;
  Core* running;

  // Set by the debugger.
  Core* favoured;  // runs whenever it can
  int watch_count;
  Watch watches[kMostWatches];

  // What the last stop is about.
  const char* finding;  // its record
  int watch_hit;
  Site watch_site;
};

// Called before each launch.
void expose_to_debugger();

}  // namespace kernscope

extern "C" {
extern kernscope::Inspection kernscope_inspection;
// A debugger breaks in these.
void kernscope_on_launch();
void kernscope_on_finding();
void kernscope_on_watch();
void kernscope_on_favoured_end();
}
