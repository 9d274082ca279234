#include "machine/core.h"

#include "machine/findings.h"
#include "machine/sites.h"

namespace kernscope {

constinit thread_local Core* running = nullptr;

void called_on_host() {
  const Site site = here("");
  stop_run(report({"bad-argument", Severity::Error, site}, [&](Finding& finding) {
    finding.message = "a device API is called on the host";
    finding.spots = {{site, ""}};
    finding.help = "call it from a `__global__` function, and start that with `<<<blocks, nullptr, stream>>>`";
  }));
}

bool on_host() { return !running; }
const Identity& identity() { return this_core().identity; }
Registers& registers() { return this_core().registers; }
uint64_t cycle() { return ++this_core().steps; }

uint64_t pointer_to(const Place& place) {
  return place.space <= Space::GM ? place.address : this_core().on_chip.pointer_to(place);
}

Place place_of(uint64_t pointer, Space space) {
  if (space != Space::GM && is_device(pointer) && !is_global(pointer)) return this_core().on_chip.place_of(pointer);
  return {.address = pointer, .space = is_global(pointer) ? Space::GM : space};
}

}  // namespace kernscope
