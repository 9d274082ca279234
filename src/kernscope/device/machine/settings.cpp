#include "machine/settings.h"

#include <cstdlib>

#include "machine/text.h"

namespace kernscope {
namespace {

uint64_t number(const std::string& name) { return strtoull(setting(name).c_str(), nullptr, 10); }

Settings read_settings() {
  Settings read{};
  read.chip = setting("chip");
  read.cube_cores = number("cube_cores");
  read.vector_cores = number("vector_cores");
  for (int space = static_cast<int>(Space::UB); space < kSpaces; ++space) {
    read.capacity[space] = number(text("%s.capacity", name_of(static_cast<Space>(space))));
    read.alignment[space] = number(text("%s.alignment", name_of(static_cast<Space>(space))));
  }
  read.alignment[static_cast<int>(Space::None)] = read.alignment[static_cast<int>(Space::GM)] = 1;
  read.seed = number("seed");
  read.step_limit = number("step_limit");
  read.fill = number("fill");
  read.check_races = number("check_races");
  read.check_unused = number("check_unused");
  read.core_file = number("core_file");
  read.timeline = number("timeline");
  return read;
}

}  // namespace

std::string setting(const std::string& name) {
  const char* given = getenv("KERNSCOPE_SETTINGS");
  const std::string words = text(" %s ", given ? given : "");
  const size_t found = words.find(" " + name + "=");
  if (found == std::string::npos) return "";
  const size_t value = found + name.size() + 2;
  return words.substr(value, words.find(' ', value) - value);
}

const Settings& settings() {
  static const Settings& read = *new Settings(read_settings());
  return read;
}

}  // namespace kernscope
