#include "isa/instruction.h"

#include "support/text.h"

namespace kernscope {

Operand Instruction::add(Access&& access) {
  simplify(accesses.emplace_back(std::move(access)).region);
  return static_cast<Operand>(accesses.size() - 1);
}

Operand Instruction::add_target(Access&& target, Atomic how, DType type) {
  if (how != Atomic::None && target.place.space == Space::GM) {
    atomic = how;
    target.mode = Mode::Atomic;
    target.type = type;
  }
  return add(std::move(target));
}

bool Instruction::reject(const char* format, ...) {
  if (!rejection.empty()) return false;
  va_list arguments;
  va_start(arguments, format);
  rejection = vtext(format, arguments);
  va_end(arguments);
  return false;
}

}  // namespace kernscope
