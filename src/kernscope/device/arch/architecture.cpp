#include "arch/architecture.h"

#include <algorithm>

namespace kernscope {

Pipe Architecture::pipe_between(Space from, Space to) const {
  const auto matches = [&](const Path& path) {
    return (path.from == from || path.from == Space::None) && (path.to == to || path.to == Space::None);
  };
  return std::ranges::find_if(paths, matches)->pipe;
}

TypeSet Architecture::types_of(Op op) const {
  const auto row = std::ranges::find(arithmetic, op, &Arithmetic::op);
  return row == arithmetic.end() ? 0 : row->types;
}

}  // namespace kernscope
