// Temporary space and tilings for BatchNorm, which works down columns, and GroupNorm, which works on several planes.
#pragma once

#include "tiling/temporary/norms_of_rows.h"

namespace kernscope::sizes {

struct BatchColumns {
  BatchColumns(const ge::Shape& shape, const ge::Shape& origin)
      : batches(origin.GetDim(0)), columns(shape.GetDim(1) * shape.GetDim(2)) {}

  bool is_regular() const { return columns % 64 == 0 && batches % 8 == 0; }
  Range range(uint32_t width, bool basic) const {
    const uint64_t fewest_columns = basic ? 64 : width == 2 ? 16 : 8, statistics = 2 * float_bytes(columns);
    return {3 * float_bytes(batches * fewest_columns) + statistics, 3 * float_bytes(batches * columns) + statistics};
  }

  uint32_t batches, columns;
};

// Each group of a shape [N, C, H, W] is one row, in which every plane is padded.
inline RowRounds group_norm(const ge::Shape& shape, uint32_t width, bool reused, uint32_t groups) {
  const uint32_t plane = padded(shape.GetDim(2) * shape.GetDim(3), width);
  return layer_norm(shape.GetDim(0) * groups, groups ? shape.GetDim(1) / groups * plane : 0, width, reused);
}

inline Range group_norm_range(const ge::Shape& shape, uint32_t width, bool reused, uint32_t groups) {
  if (!groups || !shape.GetDim(1)) return {0};
  const RowRounds rounds = group_norm(shape, width, reused, groups);
  const uint64_t all = shape.GetDim(0) * shape.GetDim(1) * padded(shape.GetDim(2) * shape.GetDim(3), width);
  return {rounds.range().least, rounds.copies * float_bytes(all) + 2 * float_bytes(rounds.rows)};
}

// Small groups are summed in repeats of this many blocks, the most that divides them.
inline uint32_t blocks_in_repeat(uint32_t length) {
  uint32_t blocks = 8;
  while (length / 8 % blocks) --blocks;
  return blocks;
}

}  // namespace kernscope::sizes

namespace AscendC {

KERNSCOPE_TMP_RANGE(GetGroupNormMaxMinTmpSize, group_norm_range(shape, width, reused, groups), const TensorShape& shape,
                    uint32_t width, bool reused, uint32_t groups)

inline bool GetBatchNormMaxMinTmpSize(const TensorShape& shape, const TensorShape& origin, uint32_t width, bool,
                                      uint32_t& maxValue, uint32_t& minValue, bool basic = false) {
  const kernscope::sizes::BatchColumns all(shape, origin);
  return (!basic || all.is_regular()) && all.range(width, basic).into(maxValue, minValue);
}

bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& origin, uint32_t bytes, uint32_t width, bool,
                              auto& tiling, bool basic = false) {
  tiling = {};
  const kernscope::sizes::BatchColumns all(shape, origin);
  const auto [batches, columns] = all;
  if (shape.GetDimNum() != 3 || origin.GetDimNum() != 3 || !batches || !columns) return false;
  if (columns * width % kernscope::kBlockBytes || (basic && !all.is_regular())) return false;
  if (bytes < all.range(width, basic).least) return false;
  const uint32_t floats = bytes / sizeof(float), statistics = width == sizeof(float) ? 0 : 2 * columns;
  const uint32_t unit = basic ? 64 : kernscope::kBlockBytes / width;
  const uint32_t step = std::min(columns, (floats - statistics) / 3 / batches / unit * unit);
  tiling.originalBLength = batches;
  tiling.meanVarSize = tiling.varianceTmpTensorPos = columns;
  tiling.tmpBufSize = floats;
  tiling.oneTmpSize = tiling.bshCurLength = step * batches;
  tiling.firstTmpStartPos = statistics;
  tiling.secondTmpStartPos = statistics + step * batches;
  tiling.thirdTmpStartPos = statistics + 2 * step * batches;
  tiling.loopRound = columns / step;
  tiling.meanVarTailSize = columns % step;
  tiling.meanVarTailPos = tiling.inputTailPos = columns - columns % step;
  tiling.inputTailSize = columns % step * batches;
  tiling.shCurLength = step;
  tiling.shCurLengthBlockNum = step / 8;
  tiling.firstDimValueBack = 1.0F / batches;
  tiling.castHalfRepStride = 4;
  tiling.castHalfOutRepStride = columns / 16;
  return true;
}

void GetGroupNormNDTilingInfo(const TensorShape& shape, uint32_t bytes, uint32_t width, bool reused, uint32_t groups,
                              auto& tiling) {
  using namespace kernscope::sizes;
  tiling = {};
  const RowRounds rounds = group_norm(shape, width, reused, groups);
  if (!rounds.rows || !rounds.length) return;
  const uint32_t channels = shape.GetDim(1), plane = shape.GetDim(2) * shape.GetDim(3);
  const uint32_t floats = bytes / kernscope::kBlockBytes * 8, blocks = blocks_in_repeat(rounds.length);
  const bool small = padded(plane, width) <= 64 && rounds.length <= 64 * blocks;
  uint32_t step = (floats - rounds.statistics) / rounds.copies / rounds.length;
  if (small) step = std::min(step, kMostRepeats / (rounds.length / 8 / blocks) / 8 * 8);
  if (!step || (width == 2 && step * rounds.length < channels)) return;
  rounds.plan_with_means(tiling, floats, std::min(step, rounds.rows));
  tiling.n = shape.GetDim(0);
  tiling.c = channels;
  tiling.hw = plane;
  tiling.g = groups;
  tiling.d = channels / groups;
  tiling.hwAlignSize = padded(plane, width);
  tiling.dhwAlignSize = rounds.length;
  tiling.factor = 1.0F / (tiling.d * plane);
  tiling.smallShape = small;
}

}  // namespace AscendC
