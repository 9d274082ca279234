// Our own choice of a Matmul tiling. It is valid and consistent, and may differ from the vendor's.
#pragma once

#include "abi/vendor/cube_tiling.h"

namespace kernscope::cube {

// The runtime fills in our struct, so a toolkit's must be laid out like it.
#define KERNSCOPE_FIELD(name) +sizeof(TCubeTiling::name)
static_assert(sizeof(TCubeTiling) == KERNSCOPE_CUBE_TILING_FIELDS(KERNSCOPE_FIELD),
              "kernscope cannot fill in the TCubeTiling of this release");
#undef KERNSCOPE_FIELD

// -1 leaves a value open.
struct Extent {
  int32_t m = -1, n = -1, k = -1;
};

struct TilingConstraints {
  Extent shape, single, base;
  Extent most_single, least_single, most_base, least_base, single_multiple;
  int32_t cores = 1;
  bool split_k = false;
  int32_t factor_bits = 16;
  int32_t result_bits = 32;
  bool a_in_l1 = false, b_in_l1 = false;  // in the user's own buffers
  bool a_transposed = false, b_transposed = false;
  bool outer_product = false;
  int32_t result_bytes_in_ub = 0;  // for each element
  int64_t l1_bytes = -1, l0c_bytes = -1, ub_bytes = -1;
};

// Fills in how the work is split; false if the constraints cannot be met.
bool choose_tiling(const TilingConstraints& constraints, TCubeTiling& tiling);

}  // namespace kernscope::cube
