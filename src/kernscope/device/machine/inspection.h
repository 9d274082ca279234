// What the gdb extension reads and sets. It never calls into the program, so it is safe wherever that has stopped.
#pragma once

#include <map>

#include "checks/history.h"
#include "machine/launch.h"
#include "machine/settings.h"
#include "machine/sites.h"

namespace kernscope {

struct Watch {
  const Memory* memory;
  int64_t begin;
  int64_t end;
};

struct Inspection {
  static constexpr int kMostWatches = 16;

  Launch* const* launch;
  const Settings* settings;
  const std::vector<Stack>* stacks;
  const std::vector<HistoryNode>* histories;
  const std::map<uint64_t, Memory>* allocations;
  uint64_t launches;
  Core* holder;  // of the baton

  // Set by the debugger.
  Core* favoured;  // gets the baton whenever it can run
  int watch_count;
  Watch watches[kMostWatches];

  // What the last stop is about.
  const char* finding;  // its record
  int watch_hit;
  Site watch_site;
};

// Called before each launch.
void expose_to_debugger();
// Stops in the debugger, and is true, if a write of these bytes meets a watchpoint.
bool check_watches(Site site, const Memory& memory, int64_t begin, int64_t end);

}  // namespace kernscope

extern "C" {
extern kernscope::Inspection kernscope_inspection;
// A debugger breaks in these.
void kernscope_on_launch();
void kernscope_on_finding();
void kernscope_on_watch();
void kernscope_on_favoured_end();
}
