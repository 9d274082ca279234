// Temporary space for sums and the other reductions.
#pragma once

#include "tiling/temporary/range.h"

namespace kernscope::sizes {

// A matrix that is reduced along its rows (the pattern AR) or down its columns (RA).
struct Reduction {
  Reduction(const ge::Shape& shape, ge::DataType type, auto pattern, bool reused)
      : rows(shape.GetDim(0)),
        columns(shape.GetDim(1)),
        width(width_of(type)),
        along_rows(static_cast<uint32_t>(pattern) == 0),
        reused(reused) {}

  // The first round folds the rows in two.
  Range down_columns() const {
    return {reused ? 0 : std::bit_floor(std::max<uint64_t>(rows, 2) - 1) * round_up(columns * width, kBlockBytes)};
  }
  uint64_t folded_row() const { return std::bit_floor(columns - (rows > 1)); }

  Range extreme() const {
    if (!along_rows) return down_columns();
    if (reused || columns * width <= kBlockBytes) return {0};
    return {rows * (columns * width < kRepeatBytes ? kBlockBytes : kRepeatBytes)};
  }
  Range sum() const {
    if (!along_rows) return down_columns();
    return {reused || columns <= 64 ? 0 : rows * folded_row() * sizeof(float)};
  }
  Range product() const {
    if (!along_rows) return down_columns();
    return {kRepeatBytes + (reused ? 0 : std::max<uint64_t>(folded_row(), 8) * sizeof(float) + rows * kBlockBytes)};
  }
  Range truth() const {
    return along_rows && width == 1 ? Range{2 * round_up(columns, kBlockBytes) + rows * kBlockBytes} : extreme();
  }

  uint64_t rows, columns, width;
  bool along_rows, reused;
};

inline Range row_sum(uint64_t length, uint64_t width) {
  return {round_up(divide_up(length * width, kRepeatBytes) * width, kBlockBytes)};
}

inline Range row_mean(uint64_t length, uint64_t width, uint64_t sum_width) {
  const uint64_t partial_sums = round_up(divide_up(length * std::max(width, sum_width), kRepeatBytes), kBlockBytes);
  return {partial_sums + (sum_width > width ? 2 * round_up(length * width, kBlockBytes) : 0)};
}

inline Range running_sum(const ge::Shape& shape, uint64_t width, bool along_rows) {
  if (!along_rows) return {width == 2 ? shape.GetShapeSize() * sizeof(float) : 0};
  const uint64_t row = last_of(shape) * width * (width == 2 ? 3 : 2);
  return {16 * row, round_up(rows_of(shape), 16) * row};
}

inline Range welford_update(const ge::Shape& shape, uint64_t width, bool reused) {
  const uint64_t least = kRepeatBytes * (width == 2 ? 3 : reused ? 1 : 2);
  return {least, divide_up(shape.GetShapeSize(), 64) * least};
}

inline Range xor_sum(const ge::Shape& shape, uint64_t width, bool reused) {
  return {(reused ? 2 : 3) * std::max<uint64_t>(shape.GetShapeSize() * width, kRepeatBytes)};
}

}  // namespace kernscope::sizes

namespace AscendC {

#define KERNSCOPE_REDUCE_SIZES(Name, rule)                                                      \
  KERNSCOPE_TMP_RANGE(Get##Name##MaxMinTmpSize, Reduction(shape, type, pattern, reused).rule(), \
                      const TensorShape& shape, TensorDataType type, auto pattern, bool, bool reused)
KERNSCOPE_REDUCE_SIZES(ReduceAll, truth)
KERNSCOPE_REDUCE_SIZES(ReduceAny, truth)
KERNSCOPE_REDUCE_SIZES(ReduceMax, extreme)
KERNSCOPE_REDUCE_SIZES(ReduceMin, extreme)
KERNSCOPE_REDUCE_SIZES(ReduceMean, sum)
KERNSCOPE_REDUCE_SIZES(ReduceSum, sum)
KERNSCOPE_REDUCE_SIZES(ReduceProd, product)

KERNSCOPE_TMP_RANGE(GetSumMaxMinTmpSize, row_sum(length, width), uint32_t length, uint32_t width, bool)
KERNSCOPE_TMP_RANGE(GetMeanMaxMinTmpSize, row_mean(length, width, sum_width), uint32_t length, uint32_t width,
                    uint32_t sum_width, bool)
KERNSCOPE_TMP_FACTORS(Mean, 1, 0, uint32_t)
KERNSCOPE_TMP_RANGE(GetReduceXorSumMaxMinTmpSize, xor_sum(shape, width, reused), const TensorShape& shape,
                    uint32_t width, bool reused)
KERNSCOPE_TMP_RANGE(GetCumSumMaxMinTmpSize, running_sum(shape, width, along_rows), const TensorShape& shape,
                    uint32_t width, bool along_rows, bool)
KERNSCOPE_TMP_RANGE(GetWelfordUpdateMaxMinTmpSize, welford_update(shape, width, reused), const TensorShape& shape,
                    uint32_t width, uint32_t, bool reused, bool)

}  // namespace AscendC
