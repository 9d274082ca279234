// Element-wise arithmetic. Floats are computed in float and integers in 64 bits.
#pragma once

#include "compute/numbers.h"
#include "isa/formula.h"

namespace kernscope {

struct Sources {
  DType type;
  const Values* a;
  const Values* b = nullptr;  // null where the formula's scalar stands in for it
};

// Computes `result` and what is undefined in it. It may be one of the sources itself. For a formula that reads its
// target, it starts as what that held.
void apply(Site site, const Formula& formula, DType type, Values& result, const Sources& sources);
// The numbers alone, on plain arrays.
void evaluate(const Formula& formula, DType target, void* out, DType source, const void* a, const void* b,
              uint64_t count);

// Sets each element to the first bytes of `value`.
void fill(Values& values, Scalar value);
// Combines `held` with `given`, whose bytes are taken as elements of `type`.
void apply_atomically(Site site, Atomic atomic, DType type, Values& held, const Values& given);

}  // namespace kernscope
