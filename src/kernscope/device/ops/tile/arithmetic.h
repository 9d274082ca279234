// What the computing tile instructions share.
#pragma once

#include "ops/tile/plan.h"

namespace kernscope::tile {

// The numbers alone, not their definedness. The sources are of `type` too unless `source` is given.
void calculate(Math math, DType type, Values& out, const Values& a, const Values& b, DType source = DType::Opaque);
// As much of a temporary tile as it has, up to `bytes` in each of `rows` rows: its exact need is not documented.
std::vector<Operand> some_scratch(const char* api, const View& tmp, uint64_t rows, uint64_t bytes);

}  // namespace kernscope::tile
