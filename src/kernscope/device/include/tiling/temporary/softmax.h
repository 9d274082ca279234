// Temporary space and tilings for the softmax family, which takes as many rows at a time as there is space for.
#pragma once

#include "tiling/temporary/range.h"

namespace kernscope::sizes {

struct SoftmaxRows {
  // A row needs floats for `copies` of itself, for `blocks` of sums and maxima, and `spare` more.
  SoftmaxRows(const ge::Shape& shape, uint32_t sum_width, uint32_t copies, uint32_t blocks, uint32_t spare = 64)
      : rows(rows_of(shape)),
        columns(last_of(shape)),
        lanes(kBlockBytes / sum_width),
        row_bytes(sizeof(float) * (copies * columns + blocks * lanes + spare)) {}

  Range range() const { return {row_bytes, uint64_t{rows} * row_bytes}; }
  bool is_regular() const { return rows % 8 == 0 && columns % 64 == 0; }
  uint32_t fitting(uint32_t bytes) const { return std::min(rows, bytes / row_bytes); }

  uint32_t in_groups(uint32_t step, uint32_t group = 8) const {
    return step < rows && step > group ? step / group * group : step;
  }
  uint32_t below_limit(uint32_t step) const {
    while (step * columns >= 16384) step /= 2;
    return step;
  }
  // A step that leaves no tail, where the shape allows one.
  uint32_t evened(uint32_t step) const {
    if (step <= 8 || !is_regular()) return step;
    step -= step % 8;
    while (rows % step) step -= 8;
    return below_limit(step);
  }

  void plan(auto& tiling, uint32_t step) const {
    tiling.srcM = tiling.outMaxM = rows;
    tiling.srcK = tiling.splitK = columns;
    tiling.outMaxK = tiling.reduceK = lanes;
    tiling.splitM = tiling.reduceM = step;
    tiling.rangeM = step ? rows / step : 0;
    tiling.tailM = step ? rows % step : 0;
    tiling.srcSize = rows * columns;
    tiling.outMaxSize = rows * lanes;
    tiling.splitSize = step * columns;
    tiling.reduceSize = step * lanes;
    tiling.tailSplitSize = tiling.tailM * columns;
    tiling.tailReduceSize = tiling.tailM * lanes;
  }
  void plan_within(auto& tiling, uint32_t bytes) const { plan(tiling, evened(in_groups(fitting(bytes)))); }

  uint32_t rows, columns, lanes, row_bytes;
};

inline SoftmaxRows softmax(const ge::Shape& shape, uint32_t width) { return {shape, width, 1, 1}; }

inline SoftmaxRows flash(const ge::Shape& shape, uint32_t width, bool update) {
  return update ? SoftmaxRows(shape, width, 2, 4, 0) : softmax(shape, width);
}

inline SoftmaxRows gradient(const ge::Shape& shape, uint32_t width, bool front) {
  return width == 2 ? SoftmaxRows(shape, width, 3, 2) : SoftmaxRows(shape, width, 1, front ? 1 : 2);
}

inline SoftmaxRows flash_v2(const ge::Shape& shape, uint32_t width, uint32_t sum_width, bool basic) {
  const uint32_t copies = width == 2;
  if (basic) return {shape, sum_width, copies, 1, last_of(shape) == 1024 ? 128U : 64U};
  return {shape, sum_width, copies, 1 + copies};
}

inline Range flash_v2_range(const ge::Shape& shape, uint32_t width, uint32_t sum_width, bool basic, bool unspread) {
  const bool basic_rows = basic && last_of(shape) % 64 == 0;
  const SoftmaxRows few = flash_v2(shape, width, sum_width, basic_rows);
  const bool basic_whole = basic && few.is_regular();
  const SoftmaxRows all = flash_v2(shape, width, sum_width, basic_whole);
  const uint64_t fewest = unspread ? std::min<uint32_t>(kBlockBytes / width, few.rows) : basic_rows ? 8 : 1;
  return {fewest * few.row_bytes, uint64_t{basic_whole ? all.below_limit(all.rows) : all.rows} * all.row_bytes};
}

inline SoftmaxRows flash_v3(const ge::Shape& shape, uint32_t sum_width) { return {shape, sum_width, 2, 5}; }

}  // namespace kernscope::sizes

namespace AscendC {

KERNSCOPE_TMP_LIMITS(SoftMax, softmax(shape, width).range(), const TensorShape& shape, uint32_t width, bool)
KERNSCOPE_TMP_LIMITS(LogSoftMax, softmax(shape, width).range(), const TensorShape& shape, uint32_t width, bool)
KERNSCOPE_TMP_LIMITS(SoftMaxFlash, flash(shape, width, update).range(), const TensorShape& shape, uint32_t width,
                     bool update, bool)
KERNSCOPE_TMP_LIMITS(SoftMaxGrad, gradient(shape, width, front).range(), const TensorShape& shape, uint32_t width,
                     bool front, bool)
KERNSCOPE_TMP_LIMITS(SoftMaxFlashV2, flash_v2_range(shape, width, sum_width, basic, unspread), const TensorShape& shape,
                     uint32_t width, uint32_t sum_width, bool, bool basic = false, bool unspread = false)
inline void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& shape, uint32_t, uint32_t sum_width, uint32_t& maxValue,
                                           uint32_t& minValue, bool, bool = false) {
  kernscope::sizes::flash_v3(shape, sum_width).range().into(maxValue, minValue);
}

void SoftMaxTilingFunc(const TensorShape& shape, uint32_t width, uint32_t bytes, auto& tiling) {
  kernscope::sizes::softmax(shape, width).plan_within(tiling, bytes);
}
void LogSoftMaxTilingFunc(const TensorShape& shape, uint32_t width, uint32_t bytes, auto& tiling) {
  kernscope::sizes::softmax(shape, width).plan_within(tiling, bytes);
}
void SoftMaxGradTilingFunc(const TensorShape& shape, uint32_t width, uint32_t bytes, auto& tiling, bool front = false) {
  kernscope::sizes::gradient(shape, width, front).plan_within(tiling, bytes);
}
void SoftMaxFlashTilingFunc(const TensorShape& shape, uint32_t width, uint32_t bytes, auto& tiling,
                            bool update = false) {
  kernscope::sizes::flash(shape, width, update).plan_within(tiling, bytes);
}
void SoftMaxFlashV2TilingFunc(const TensorShape& shape, uint32_t width, uint32_t sum_width, uint32_t bytes,
                              auto& tiling, bool, bool basic = false, bool unspread = false) {
  basic = basic && kernscope::sizes::softmax(shape, width).is_regular();
  const auto rows = kernscope::sizes::flash_v2(shape, width, sum_width, basic);
  const uint32_t step = basic ? rows.evened(rows.fitting(bytes)) : rows.fitting(bytes);
  rows.plan(tiling, rows.in_groups(step, unspread && width == 2 ? 16 : 8));
}
void SoftMaxFlashV3TilingFunc(const TensorShape& shape, uint32_t, uint32_t sum_width, uint32_t bytes, auto& tiling,
                              bool, bool = false) {
  const auto rows = kernscope::sizes::flash_v3(shape, sum_width);
  rows.plan(tiling, rows.in_groups(rows.fitting(bytes)));
}
bool IsBasicBlockInSoftMax(const auto& tiling, uint32_t width = 2) {
  return !tiling.tailM && tiling.srcK * width >= kernscope::kRepeatBytes && tiling.srcK < 2048 && tiling.srcK % 64 == 0;
}

}  // namespace AscendC
