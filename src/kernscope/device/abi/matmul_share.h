// The Matmul objects of one TPipe take turns, so they all start at the same place in L1, and in L0C.
#pragma once

#include <cstdint>

namespace kernscope::cube {

struct MatmulShare {
  bool taken = false;
  uint32_t l1_start = 0, l0c_start = 0;
  uint32_t l1_end = 0;  // of the object that reaches furthest
};

}  // namespace kernscope::cube
