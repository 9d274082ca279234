// Scaling between floats and small integers.
#pragma once

#include "abi/high_level/math.h"

namespace kernscope::math {

// A scale or an offset: one number, or a matrix whose elements each serve `down` rows and `across` columns.
struct Coefficient {
  Source source = {};
  uint32_t pitch = 0;
  uint32_t down = UINT32_MAX;
  uint32_t across = 1;
};

struct Scaling {
  Tensor dst, src;
  Coefficient scale, offset;
  bool offset_first;  // scale * (src + offset), not scale * src + offset
  uint32_t rows, columns, source_pitch, target_pitch;
};
void rescale(const char* api, const Scaling& scaling, const Scratch& scratch);

}  // namespace kernscope::math
