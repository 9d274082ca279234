// The 950's copy of up to five dimensions from GM to UB.
#pragma once

#include "isa/numbers.h"
#include "isa/place.h"

namespace kernscope::nddma {

inline constexpr int kMostDimensions = 5;

// All in elements.
struct Dimension {
  uint64_t size = 1;
  uint64_t source_stride = 0;
  uint64_t target_stride = 0;
  uint32_t left = 0;
  uint32_t right = 0;
};

struct Shape {
  Dimension dimensions[kMostDimensions];  // the innermost first
  uint32_t element;
  bool pads_with_nearest;
  Scalar padding;
};

void copy(const char* api, const Place& dst, const Place& src, const Shape& shape);
void drop_cache();

}  // namespace kernscope::nddma
