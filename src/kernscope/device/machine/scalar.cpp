#include "machine/scalar.h"

#include "arch/names.h"
#include "machine/accessing.h"
#include "machine/launch.h"
#include "machine/system.h"
#include "support/call_stacks.h"

namespace kernscope {
namespace {

struct ScalarAccess {
  const char* api;
  const Place& place;
  int64_t offset;
  uint64_t bytes;
  Mode mode;
  uint32_t alignment;
  Cache cache = Cache::Through;

  uint64_t address() const { return place.address + offset; }
  Access in_full() const { return {"", mode, place + offset, span(bytes), DType::Opaque, alignment}; }
};

__attribute__((always_inline)) inline bool reachable(Core& core, const char* api, Space space) {
  if (space <= Space::GM || (space == Space::UB && core.is_vector())) return true;
  if (core.has(space) || !core.launch->mixed()) {
    bad_argument(api, "the scalar unit of %s cannot reach %s", core.name.c_str(), name_of(space));
  }
  return false;
}

// The memory, if the gate could have nothing against the access.
__attribute__((always_inline)) inline Memory* plainly_inside(Core& core, const ScalarAccess& access) {
  const Place& place = access.place;
  const uint64_t address = access.address();
  if (place.space == Space::None || address & (access.alignment - 1)) return nullptr;
  Memory* memory = place.space == Space::GM ? the_system.memory.near(address) : &core.on_chip.memory(place.space);
  if (!memory || memory->freed) return nullptr;
  const uint64_t offset = address - memory->address_of(0);
  if (offset >= memory->size || access.bytes > memory->size - offset) return nullptr;
  if (place.owner && (address < place.begin || address + access.bytes > place.end)) return nullptr;
  if (place.slot && (!core.slots.contains(place.slot) || core.slots[place.slot].buffer.lease != place.lease))
    return nullptr;
  return memory;
}

struct Admission {
  Memory* memory;  // null if the access must not be made
  bool observed = true;
  bool strays = false;
};

__attribute__((noinline)) Admission ask_the_gate(Site site, const ScalarAccess& scalar) {
  Access access = scalar.in_full();
  const bool sound = admit(site, access);
  return {sound ? access.memory : nullptr, access.observed, access.strays};
}

__attribute__((noinline)) std::byte* stray_bytes(Core& core, Site site, const ScalarAccess& scalar) {
  Access access = scalar.in_full();
  locate(access);
  access.strays = true;
  announce_stray(site, access, core);
  if (access.mode == Mode::Write) access.memory->origins.fill(access.low, access.high, kDefined);
  return access.memory->data + access.low;
}

__attribute__((noinline)) void check_defined(Site site, const ScalarAccess& scalar) {
  Access access = scalar.in_full();
  locate(access);
  require_defined(site, access, "as a scalar");
}

// The bytes to read or write, or null if the access must not be made.
__attribute__((always_inline)) inline std::byte* bytes_for(Core& core, const ScalarAccess& access) {
  spend(core, 1);
  if (!reachable(core, access.api, access.place.space)) return nullptr;
  const Site site = here(access.api);
  Admission admission{plainly_inside(core, access)};
  if (!admission.memory) admission = ask_the_gate(site, access);
  if (!admission.memory) return nullptr;
  if (admission.strays) return stray_bytes(core, site, access);
  Memory& memory = *admission.memory;
  memory.used = true;
  const uint64_t begin = access.address() - memory.address_of(0);
  const uint64_t end = begin + access.bytes;
  const Touch touch{site, access.mode, memory, begin, end, access.place, &core};
  announce(touch);
  if (admission.observed) order_scalar_access(touch, access.cache);
  if (memory.origins.plainly(begin, end, kDefined)) return memory.data + begin;
  if (access.mode == Mode::Write) {
    memory.origins.fill(begin, end, kDefined);
  } else if (admission.observed && !core.pipes.any_stalled() && !memory.origins.all_are(begin, end, kDefined)) {
    check_defined(site, access);  // with a stalled pipe, the write that it lacks may only be held back
  }
  return memory.data + begin;
}

// A size that is known here spares the commonest access a call.
__attribute__((always_inline)) inline void copy_scalar(void* to, const void* from, uint32_t bytes) {
  if (bytes == sizeof(uint32_t)) {
    memcpy(to, from, sizeof(uint32_t));
  } else {
    memcpy(to, from, bytes);
  }
}

}  // namespace

uint64_t load_scalar(const char* api, const Place& place, int64_t offset, uint32_t bytes, Cache cache) {
  uint64_t bits = 0;
  const std::byte* from = bytes_for(this_core(), {api, place, offset, bytes, Mode::Read, bytes, cache});
  if (from) copy_scalar(&bits, from, bytes);
  return bits;
}

void store_scalar(const char* api, const Place& place, int64_t offset, uint32_t bytes, Cache cache, uint64_t bits) {
  std::byte* to = bytes_for(this_core(), {api, place, offset, bytes, Mode::Write, bytes, cache});
  if (to) copy_scalar(to, &bits, bytes);
}

void* scalar_for_atomic(const char* api, uint64_t address, uint32_t bytes) {
  const Place place{.address = address, .space = Space::GM};
  return bytes_for(this_core(), {api, place, 0, bytes, Mode::Atomic, bytes, Cache::Bypass});
}

void* scalar_reference(const char* api, const Place& place, int64_t offset, uint32_t bytes) {
  alignas(16) static std::byte nowhere[256];
  Core& core = this_core();
  const ScalarAccess access{api, place, offset, bytes, Mode::Read, 1};
  if (!reachable(core, api, place.space)) return nowhere;
  Admission admission{plainly_inside(core, access)};
  if (!admission.memory) admission = ask_the_gate(here(api), access);
  if (!admission.memory) return nowhere;
  auto pointer =
      reinterpret_cast<uint64_t>(admission.memory->data + (access.address() - admission.memory->address_of(0)));
  // A pointer that is bounded by the buffer cannot be taken for one to its neighbour.
  if (admission.strays && place.space != Space::GM) pointer = core.on_chip.pointer_to(place + offset);
  core.references[core.next_reference++ % std::size(core.references)] = {pointer, admission.strays ? nullptr : api,
                                                                         place.viewed_as};
  return reinterpret_cast<void*>(pointer);
}

void raw_access(Core& core, uint64_t pointer, uint64_t bytes, Mode mode, uint32_t alignment) {
  Place place = is_global(pointer) ? Place{.address = pointer, .space = Space::GM} : core.on_chip.place_of(pointer);
  const char* api = "a raw pointer";
  for (const Core::Reference& reference : core.references) {
    if (reference.pointer != pointer) continue;
    if (!reference.api) return;  // it strays, which has been reported
    place.tensor = true;
    place.viewed_as = reference.viewed_as;
    api = reference.api;
  }
  if (!bytes_for(core, {api, place, 0, bytes, mode, alignment})) absorb_stray_access(pointer, bytes);
}

}  // namespace kernscope
