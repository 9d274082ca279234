#include "machine/scalar.h"

#include "checks/bounds.h"
#include "checks/definedness.h"
#include "checks/races.h"
#include "machine/inspection.h"
#include "machine/launch.h"
#include "machine/scheduler.h"
#include "machine/sites.h"
#include "machine/text.h"

namespace kernscope {
namespace {

// References that tensor calls have just returned. Accesses through them get automatic synchronisation.
struct Reference {
  uint64_t pointer;
  const char* api;
  DType viewed_as;
};
thread_local Reference references[4];
thread_local uint32_t next_reference;

__attribute__((always_inline)) inline bool reachable(Core& core, const char* api, Space space) {
  if (space <= Space::GM || (space == Space::UB && core.is_vector())) return true;
  if (core.has(space) || !active_launch->mixed()) {
    bad_argument(api, "the scalar unit of %s cannot reach %s", core.name.c_str(), name_of(space));
  }
  return false;
}

// The slow path, which words the finding.
__attribute__((noinline)) Memory* check_slowly(Site site, const Place& place, uint64_t bytes, Mode mode,
                                               uint32_t alignment, bool& observed) {
  Access access{"", mode, place, span(bytes), alignment};
  const bool sound = check_bounds(site, access);
  observed = access.observed;
  return sound ? access.memory : nullptr;
}

// The bytes to read or write, or null if the access must not be made.
__attribute__((always_inline)) inline std::byte* scalar_access(Core& core, const char* api, const Place& place,
                                                               int64_t delta, uint64_t bytes, Mode mode,
                                                               uint32_t alignment, Cache cache) {
  spend(core, 1);
  if (!reachable(core, api, place.space)) return nullptr;
  const Site site = here(api);
  const uint64_t address = place.address + delta;
  bool observed = true;
  Memory* memory = plainly_inside(core, place, address, bytes);
  if (!memory || address & (alignment - 1))
    memory = check_slowly(site, place + delta, bytes, mode, alignment, observed);
  if (!memory) return nullptr;
  memory->used = true;
  const uint64_t begin = address - memory->address_of(0);
  if (mode != Mode::Read && kernscope_inspection.watch_count) check_watches(site, *memory, begin, begin + bytes);
  if (observed) observe_scalar(core, site, *memory, begin, begin + bytes, mode, place.tensor, cache);
  if (memory->listener) memory->listener->touched(site, place.viewed_as, mode != Mode::Read, begin, begin + bytes);
  if (memory->origins.plainly(begin, begin + bytes, kDefined)) return memory->data + begin;
  if (mode == Mode::Write) {
    memory->origins.fill(begin, begin + bytes, kDefined);
  } else if (observed && !core.pipes.any_stalled()) {  // else the write that it lacks may only be held back
    for_each_undefined(*memory, begin, begin + bytes, [&](uint64_t, uint64_t, Origin origin) {
      const Access access{"", mode, place, span(bytes), alignment, {}, false, memory};
      report_undefined_use(site, traced(origin, site, access), "as a scalar");
    });
  }
  return memory->data + begin;
}

}  // namespace

uint64_t load_scalar(const char* api, const Place& place, int64_t offset, uint32_t bytes, Cache cache) {
  uint64_t bits = 0;
  const std::byte* from = scalar_access(this_core(), api, place, offset, bytes, Mode::Read, bytes, cache);
  if (from) bytes == 4 ? memcpy(&bits, from, 4) : memcpy(&bits, from, bytes);
  return bits;
}

void store_scalar(const char* api, const Place& place, int64_t offset, uint32_t bytes, Cache cache, uint64_t bits) {
  std::byte* to = scalar_access(this_core(), api, place, offset, bytes, Mode::Write, bytes, cache);
  if (to) bytes == 4 ? memcpy(to, &bits, 4) : memcpy(to, &bits, bytes);
}

void* scalar_for_atomic(const char* api, uint64_t address, uint32_t bytes) {
  return scalar_access(this_core(), api, {.address = address, .space = Space::GM}, 0, bytes, Mode::Atomic, bytes,
                       Cache::Bypass);
}

void* scalar_reference(const char* api, const Place& place, int64_t offset, uint32_t bytes) {
  alignas(16) static std::byte nowhere[256];
  Core& core = this_core();
  const uint64_t address = place.address + offset;
  bool observed = true;
  if (!reachable(core, api, place.space)) return nowhere;
  Memory* memory = plainly_inside(core, place, address, bytes);
  if (!memory) memory = check_slowly(here(api), place + offset, bytes, Mode::Read, 1, observed);
  if (!memory) return nowhere;
  std::byte* pointer = memory->data + (address - memory->address_of(0));
  references[next_reference++ % std::size(references)] = {reinterpret_cast<uint64_t>(pointer), api, place.viewed_as};
  return pointer;
}

void raw_access(Core& core, uint64_t pointer, uint64_t bytes, Mode mode, uint32_t alignment) {
  Place place = is_global(pointer) ? Place{.address = pointer, .space = Space::GM} : core.on_chip.place_of(pointer);
  const char* api = "a raw pointer";
  for (const Reference& reference : references) {
    if (reference.pointer != pointer) continue;
    place.tensor = true;
    place.viewed_as = reference.viewed_as;
    api = reference.api;
  }
  if (!scalar_access(core, api, place, 0, bytes, mode, alignment, Cache::Through)) absorb_stray_access(pointer, bytes);
}

}  // namespace kernscope
