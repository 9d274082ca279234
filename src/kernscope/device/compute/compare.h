// Comparing lanes, and choosing among them. A truth is a byte for each lane; in memory it is a bit.
#pragma once

#include <span>

#include "arch/operations.h"
#include "compute/values.h"
#include "isa/numbers.h"

namespace kernscope {

// A second source, or else a scalar.
struct Other {
  const Values* values;
  Scalar scalar = {};
};

Values compare(Site site, Comparison comparison, DType type, const Values& a, const Other& b);
// `a` where the truth holds, and `b` elsewhere. `result` may be either of them itself.
void select(Site site, Values& result, const Values& truth, const Values& a, const Other& b);

// The lanes where the truth holds. After an undefined one, nothing has a known place.
Values compressed(Site site, const Values& truth, const Values& values);

// `positions` gives each lane's bit. If it is empty, the lanes have the first bits in order.
using BitPositions = std::span<const uint64_t>;
// `bits` starts zeroed and defined.
void pack_truth(Values& bits, const Values& truth, BitPositions positions = {});
Values unpacked_truth(const Values& bits, uint64_t lanes, BitPositions positions = {});
// The positions for rows of lanes whose bits each start a byte.
std::vector<uint64_t> row_positions(uint64_t rows, uint64_t lanes);

}  // namespace kernscope
