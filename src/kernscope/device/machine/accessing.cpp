#include "machine/accessing.h"

#include "compute/undefined.h"
#include "machine/system.h"

namespace kernscope {

bool locate(Access& access) {
  const Place& place = access.place;
  access.memory = nullptr;
  if (place.space == Space::GM) {
    access.memory = the_system.memory.near(place.address);
  } else if (place.space != Space::None) {
    access.memory = &this_core().on_chip.memory(place.space);
  }
  access.offset = place.address - (access.memory ? access.memory->address_of(0) : 0);
  if (!access.alignment) access.alignment = alignment_of(place.space);
  measure(access);
  return access.memory;
}

bool admit(Site site, Access& access) {
  locate(access);
  if (access.low == access.high) return true;
  if (access.memory && running) access.memory->used = true;
  for (Observer* observer : observers().gates) {
    if (!observer->admits(site, access)) return false;
  }
  // An overrun of an allocation has been reported, and what it reads there should not be as well.
  Memory& memory = *access.memory;
  if (memory.space == Space::GM && access.high > static_cast<int64_t>(memory.size))
    memory.origins.fill(memory.size, access.high, kDefined);
  return true;
}

void announce_stray(Site site, const Access& access, Core& core) {
  const Range seen = extent_of(access).within({0, access.memory->padded});
  if (seen.bytes())
    announce({site, access.mode, *access.memory, seen.begin, seen.end, access.place, &core, nullptr, &access});
}

void excuse_stray_bytes(const Access& access) {
  const Range inside = checked_part(access);
  for_each_run(access, [&](uint64_t start, uint64_t bytes) {
    access.memory->origins.fill(start, std::min(start + bytes, inside.begin), kDefined);
    access.memory->origins.fill(std::max(start, inside.end), start + bytes, kDefined);
  });
}

void excuse_write(Site site, const Access& access) {
  if (!access.memory || access.memory->freed) return;
  Memory& memory = *access.memory;
  const uint64_t begin = std::clamp<int64_t>(access.low, 0, memory.padded);
  const uint64_t end = std::clamp<int64_t>(access.high, 0, memory.padded);
  if (begin == end) return;
  memory.origins.fill(begin, end, kDefined);
  notify(&Observer::on_excused_write, Touch{site, Mode::Write, memory, begin, end, access.place, running});
}

Origin origin_when_read(Site site, Origin origin, const Access& access) {
  const Place& place = access.place;
  return after_read(site, origin, place.space, place.space == Space::GM ? access.memory->allocated : place.owner);
}

void require_defined(Site site, const Access& access, const char* use) {
  const Range part = checked_part(access);
  access.memory->for_each_undefined(part.begin, part.end, [&](uint64_t, uint64_t, Origin origin) {
    notify(&Observer::on_undefined_use, site, origin_when_read(site, origin, access), use);
  });
}

void announce(Conflict conflict, Hazard hazard) {
  conflict.hazard = hazard;
  notify(&Observer::on_conflict, conflict);
}

}  // namespace kernscope
