// How a block of the 950 shares UB between `__ubuf__` objects and the dynamic area, in which all other buffers lie.
//
// The compiler puts all objects first. We learn of one only when its declaration runs, so those that come after the
// first use of the dynamic area are put at the far end.
#pragma once

#include <optional>

#include "isa/place.h"

namespace kernscope {

struct UbLayout {
  // Fixes it, if it was open.
  uint32_t dynamic_begin() { return *(dynamic = dynamic.value_or(first_objects)); }
  uint64_t static_bytes() const { return first_objects + late_objects; }

  uint32_t first_objects = 0;  // bytes
  uint32_t late_objects = 0;
  uint32_t late_margin = 0;  // left free behind them
  std::optional<uint32_t> dynamic;
  Place highest;  // of the buffers that have been handed out there
};

}  // namespace kernscope
