// The options of this run, as the Python side passes them.
#pragma once

#include <cstdint>
#include <string>

namespace kernscope {

struct Settings {
  uint64_t seed;
  uint64_t step_limit;
  uint8_t fill;
  bool check_races;
  bool check_unused;
  bool core_file;
  bool timeline;
};

Settings read_settings();
inline const Settings& settings() {
  static const Settings given = read_settings();
  return given;
}

// Any one of the `name=value` words that the settings come in; empty or 0 if it is absent.
std::string setting(const std::string& name);
uint64_t numeric_setting(const std::string& name);

}  // namespace kernscope
