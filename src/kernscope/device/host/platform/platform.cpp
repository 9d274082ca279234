#include "abi/platform.h"

#include <map>

#include "arch/chip.h"
#include "support/settings.h"

namespace kernscope::platform {

uint32_t cores(CoreKind kind) { return kind == CoreKind::Cube ? chip().cube_cores : chip().vector_cores; }
uint32_t capacity(Space space) { return capacity_of(space); }

const char* fact(const char* name) {
  static std::map<std::string, std::string> known;
  return known.try_emplace(name, setting(name)).first->second.c_str();
}

}  // namespace kernscope::platform
