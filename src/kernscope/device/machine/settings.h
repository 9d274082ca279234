// The chip and the options of this run, as the Python side passes them.
#pragma once

#include <string>

#include "kernscope/hardware.h"

namespace kernscope {

struct Settings {
  std::string chip;
  uint32_t cube_cores;
  uint32_t vector_cores;
  uint32_t capacity[kSpaces];
  uint32_t alignment[kSpaces];
  uint64_t seed;
  uint64_t step_limit;
  uint8_t fill;
  bool check_races;
  bool check_unused;
  bool core_file;
  bool timeline;
};

const Settings& settings();
// Any one of the `name=value` words that the settings come in; empty if it is absent.
std::string setting(const std::string& name);

inline uint32_t capacity_of(Space space) { return settings().capacity[static_cast<int>(space)]; }
inline uint32_t alignment_of(Space space) { return settings().alignment[static_cast<int>(space)]; }

}  // namespace kernscope
