// Checks of the arguments of cube instructions.
#pragma once

#include <initializer_list>

#include "machine/operation.h"
#include "machine/text.h"

namespace kernscope::cube {

struct Range {
  const char* name;
  int64_t value;
  int64_t least;
  int64_t most;
};

// Reports the first value that is outside its range.
inline bool within(Operation& op, std::initializer_list<Range> ranges) {
  for (const auto& [name, value, least, most] : ranges) {
    if (value >= least && value <= most) continue;
    op.reject("`%s` is %ld, and must be from %ld to %ld", name, value, least, most);
    return false;
  }
  return true;
}

// A tensor with no buffer passes: the bounds check has the better words for it.
inline bool lies_in(Operation& op, const Access& operand, std::initializer_list<Space> spaces) {
  const Space space = operand.place.space;
  if (space == Space::None || std::find(spaces.begin(), spaces.end(), space) != spaces.end()) return true;
  std::string wanted;
  for (const Space allowed : spaces) wanted += (wanted.empty() ? "" : " or ") + std::string(name_of(allowed));
  op.reject("`%s` is in %s, and must be in %s", operand.role, name_of(space), wanted.c_str());
  return false;
}

}  // namespace kernscope::cube
