// Checks of the arguments of cube instructions.
#pragma once

#include <initializer_list>

#include "arch/names.h"
#include "isa/instruction.h"

namespace kernscope::cube {

struct Bounded {
  const char* name;
  int64_t value;
  int64_t least;
  int64_t most;
};

// Rejects the instruction for the first value that is outside its range.
inline void require_within(Instruction& instruction, std::initializer_list<Bounded> values) {
  for (const auto& [name, value, least, most] : values) {
    if (value >= least && value <= most) continue;
    instruction.reject("`%s` is %ld, and must be from %ld to %ld", name, value, least, most);
  }
}

// A tensor with no buffer passes: the bounds check has the better words for it.
inline void require_in(Instruction& instruction, const char* role, Space space, std::initializer_list<Space> spaces) {
  if (space == Space::None || std::ranges::count(spaces, space)) return;
  std::string wanted;
  for (const Space allowed : spaces) wanted += (wanted.empty() ? "" : " or ") + std::string(name_of(allowed));
  instruction.reject("`%s` is in %s, and must be in %s", role, name_of(space), wanted.c_str());
}

inline void require_in(Instruction& instruction, Operand operand, std::initializer_list<Space> spaces) {
  require_in(instruction, instruction[operand].role, instruction[operand].place.space, spaces);
}

}  // namespace kernscope::cube
