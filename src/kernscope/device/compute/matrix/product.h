// The arithmetic of a matrix product, for Mmad and the Matmul object.
#pragma once

#include "compute/matrix/layout.h"

namespace kernscope::matrix {

using cube::Hf32;

constexpr DType sum_type(DType factor) { return is_float(factor) ? DType::F32 : DType::I32; }

// Both are padded to whole fractals along m and n, and may be along k. An int4b_t has been unpacked to an int8_t.
struct Factors {
  DType type;
  uint32_t m;
  uint32_t n;
  uint32_t k;
  Values left;   // row by row
  Values right;  // strips of 16 columns
  Hf32 hf32 = Hf32::Off;
};

// Adds the product to strips of 16 sums.
void accumulate(Site site, Values& sums, const Factors& factors);
// An infinite sum of floats becomes the largest float, and NaN 0.
void saturate_sums(DType factor, Values& sums);
// Sets each row of the sums to `bias`, which may be shorter than a row by the padding.
void spread_bias(Values& sums, const Values& bias);
// The 4:2 sparse right factor in full. Both inputs run along k, and each byte of `indices` places four of `kept`.
Values expanded(const Values& kept, const Values& indices);

}  // namespace kernscope::matrix
