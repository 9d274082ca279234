// The arithmetic itself, on plain arrays. Floats are computed in float and integers in 64 bits.
#pragma once

#include "kernscope/elementwise.h"

namespace kernscope::vector {

constexpr bool reads_target(Op op) { return op >= Op::MulAddDst; }

// `b` is null where the formula's scalar stands in for it. `out` may be `a` or `b` itself.
void evaluate(const Formula& formula, DType target, void* out, DType source, const void* a, const void* b,
              uint64_t count);

// Results that do not fit an integer type saturate, and NaN gives 0. float to float rounds to whole numbers.
void convert(Rounding rounding, DType target, void* out, DType source, const void* in, uint64_t count);

// Clamps 16-bit floats to their finite range, and makes NaN 0.
void saturate(DType type, void* data, uint64_t count);

// Work is done in pieces of this many elements, which stay in the host's first cache.
inline constexpr uint64_t kChunk = 512;

void widen_integers(DType type, const void* from, int64_t* to, uint64_t count);
void narrow_integers(DType type, const int64_t* from, void* to, uint64_t count, bool saturating);

}  // namespace kernscope::vector
