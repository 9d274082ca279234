// The gate: bounds, lifetime and alignment. An access that fails it is reported and not made.
#pragma once

#include <set>
#include <tuple>

#include "machine/access.h"
#include "machine/core.h"

namespace kernscope {

constexpr bool holds_fractals(Space space) { return space >= Space::L0A && space <= Space::L0C; }
// The extent of every buffer that the block has made in those memories.
struct FractalBuffers : std::set<std::tuple<Space, uint32_t, uint32_t>> {};

// Finds the access's memory and extent. False if it has no memory.
bool locate(Access& access);
// Locates the access and reports what is wrong with it. False if it must not be made.
bool check_bounds(Site site, Access& access);
// Reports a buffer that does not fit between `begin` and `end` of its memory.
void check_capacity(const Place& buffer, uint32_t begin, uint32_t end);

// The quick test for scalars: the memory if nothing is wrong, else null.
inline Memory* plainly_inside(Core& core, const Place& place, uint64_t address, uint64_t bytes) {
  if (place.space == Space::GM) {
    Memory* memory = global_near(address);
    if (!memory || memory->freed) return nullptr;
    const uint64_t offset = address - memory->address_of(0);
    return offset < memory->size && bytes <= memory->size - offset ? memory : nullptr;
  }
  if (place.space == Space::None) return nullptr;
  Memory& memory = core.on_chip.memory(place.space);
  if (address >= memory.size || bytes > memory.size - address) return nullptr;
  if (place.owner && (address < place.begin || address + bytes > place.end)) return nullptr;
  if (place.slot && (!core.slots.contains(place.slot) || core.slots[place.slot].buffer.lease != place.lease))
    return nullptr;
  return &memory;
}

}  // namespace kernscope
