// The debugger's watchpoints.
#include <cstdlib>

#include "machine/inspection.h"

namespace kernscope {
namespace {

struct Watches : Observer {
  void on_access(const Touch& touch) override {
    Inspection& view = kernscope_inspection;
    if (touch.mode == Mode::Read) return;
    for (int index = 0; index < view.watch_count; ++index) {
      const Watch& watch = view.watches[index];
      bool hit = false;
      if (watch.memory != &touch.memory) continue;
      touch.for_each_run(
          [&](int64_t start, int64_t bytes) { hit |= start < watch.end && watch.begin < start + bytes; });
      if (!hit) continue;
      view.watch_hit = index;
      view.watch_site = touch.site;
      return kernscope_on_watch();
    }
  }
};

// Only a debugger sets them, and a call for each scalar access would slow every other run.
const bool registered = getenv("KERNSCOPE_DEBUGGER") && observe_with<Watches>();

}  // namespace
}  // namespace kernscope
