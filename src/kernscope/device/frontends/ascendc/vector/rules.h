// The rules on arguments that all vector instructions share.
#pragma once

#include "arch/chip.h"
#include "frontends/ascendc/vector/grid.h"

namespace kernscope::vector {

// Reports a type that the instruction lacks. The call is still carried out as it was meant, so that nothing follows
// from the one mistake, unless this returns false.
bool check_type(const char* api, DType type, TypeSet allowed);
bool check_range(const char* api, const char* name, int64_t value, int64_t least, int64_t most);
// Reports a block stride of 0 that makes a repeat overwrite itself. False if there is nothing to do.
bool check_target(const char* api, const Grid& grid, const Strided& dst);

enum class Overlap : uint8_t {
  None,
  Safe,     // each repeat reads its source before anything overwrites it
  Partial,  // within a repeat, a block is read and written by different lanes
  Chained,  // a repeat reads what an earlier one wrote
};
Overlap overlap_of(const Grid& grid, const Strided& dst, const Strided& src);
void report_overlap(const char* api, Overlap overlap, const char* role);

}  // namespace kernscope::vector
