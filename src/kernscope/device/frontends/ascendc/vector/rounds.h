// What the rounds of ReduceSum, ReduceMax and ReduceMin leave behind, besides their result.
#pragma once

#include <array>
#include <optional>

#include "abi/reduction.h"
#include "frontends/ascendc/vector/grid.h"

namespace kernscope::vector {

struct Rounds {
  using Words = std::array<uint64_t, 2>;

  uint64_t scratch = 0;                 // elements of temporary space
  std::optional<Words> last_mask = {};  // if it is no longer the caller's
  bool ends_on_scalar_unit = true;      // which takes the events V_S, S_V and S_MTE3
  uint32_t alignment = 0;               // of the result, if it is not its own size
};

Rounds rounds_over_repeats(Reduction reduction, const Grid& grid, bool with_index);
// The `count` forms of ReduceMax and ReduceMin: the whole repeats, the tail, and then the better of the two.
Rounds rounds_over_count(const Grid& grid, bool with_index);
Rounds rounds_on_registers(Reduction reduction, const Grid& grid, DType type);

}  // namespace kernscope::vector
