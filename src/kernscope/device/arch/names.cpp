#include "arch/names.h"

#include <bit>
#include <cstdlib>

namespace kernscope {

const char* name_of(Space space) {
  static constexpr const char* kNames[] = {
      "nowhere",
#define KERNSCOPE_SPACE(name) #name,
#include "arch/spaces.def"
  };
  return kNames[static_cast<int>(space)];
}

const char* name_of(Pipe pipe) {
  static constexpr const char* kNames[] = {
#define KERNSCOPE_PIPE(name) #name,
#include "arch/pipes.def"
  };
  return kNames[static_cast<int>(pipe)];
}

std::string name_of(Event event) { return text("%s_%s", name_of(event.source), name_of(event.target)); }

std::string names_of(TypeSet types) {
  std::string names;
  for (; types; types &= types - 1) {
    const bool is_last = std::has_single_bit(types);
    if (!names.empty()) names += is_last ? " or " : ", ";
    names += name_of(static_cast<DType>(std::countr_zero(types)));
  }
  return names;
}

std::string range_text(Space space, int64_t begin, int64_t end) {
  const auto hex = [](int64_t value) { return text("%s0x%lx", value < 0 ? "-" : "", std::abs(value)); };
  return text("%s %s..%s", name_of(space), hex(begin).c_str(), hex(end).c_str());
}

}  // namespace kernscope
