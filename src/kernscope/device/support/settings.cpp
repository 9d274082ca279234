#include "support/settings.h"

#include <cstdlib>

#include "support/text.h"

namespace kernscope {

std::string setting(const std::string& name) {
  const char* given = getenv("KERNSCOPE_SETTINGS");
  const std::string words = text(" %s ", given ? given : "");
  const size_t found = words.find(" " + name + "=");
  if (found == std::string::npos) return "";
  const size_t value = found + name.size() + 2;
  return words.substr(value, words.find(' ', value) - value);
}

uint64_t numeric_setting(const std::string& name) { return strtoull(setting(name).c_str(), nullptr, 10); }

Settings read_settings() {
  return {
      .seed = numeric_setting("seed"),
      .step_limit = numeric_setting("step_limit"),
      .fill = static_cast<uint8_t>(numeric_setting("fill")),
      .check_races = numeric_setting("check_races") != 0,
      .check_unused = numeric_setting("check_unused") != 0,
      .core_file = numeric_setting("core_file") != 0,
      .timeline = numeric_setting("timeline") != 0,
  };
}

}  // namespace kernscope
