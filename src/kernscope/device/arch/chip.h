// The chip of this run. Its numbers come from the Python side, which has them from chips/chips.toml.
#pragma once

#include <string>

#include "arch/architecture.h"

namespace kernscope {

struct Chip {
  std::string name;
  const Architecture& architecture;
  uint32_t cube_cores;
  uint32_t vector_cores;
  uint32_t capacity[kSpaces] = {};
  uint32_t alignment[kSpaces] = {};
};

Chip read_chip();

inline const Chip& chip() {
  static const Chip& chosen = *new Chip(read_chip());
  return chosen;
}

inline const Architecture& architecture() { return chip().architecture; }
inline uint32_t capacity_of(Space space) { return chip().capacity[static_cast<int>(space)]; }
// What buffers may take up, which can be more than instructions reach.
inline uint32_t reservable_in(Space space) {
  return space == Space::FB ? architecture().all_fixpipe_buffers_bytes : capacity_of(space);
}
inline uint32_t alignment_of(Space space) { return chip().alignment[static_cast<int>(space)]; }

}  // namespace kernscope
