// Temporary space and tilings for the norms that work on each row by itself, as many rows in a round as fit.
#pragma once

#include "tiling/temporary/range.h"

namespace kernscope::sizes {

// A shape [B, S, H], of which each of the B x S rows has H elements with its padding.
struct NormRows {
  explicit NormRows(const ge::Shape& shape)
      : batches(shape.GetDim(0)), sequence(shape.GetDim(1)), length(shape.GetDim(2)), rows(batches * sequence) {}

  uint32_t elements() const { return rows * length; }
  bool is_regular() const { return length % 64 == 0 && rows % 8 == 0; }
  bool pads(const ge::Shape& origin, uint32_t width) const {
    return origin.GetDim(0) == batches && origin.GetDim(1) == sequence && origin.GetDim(2) > 0 &&
           origin.GetDim(2) <= length && length * width % kBlockBytes == 0;
  }
  void describe(auto& tiling, uint32_t unpadded) const {
    tiling.bLength = batches;
    tiling.sLength = sequence;
    tiling.hLength = length;
    tiling.originalHLength = unpadded;
  }

  uint32_t batches, sequence, length, rows;
};

// Temporary space holds the rows' statistics, and then some copies, as floats, of the rows of one round.
struct RowRounds {
  uint32_t rows, length, copies;
  uint32_t statistics;  // floats

  uint32_t fitting(uint32_t floats) const {
    return length ? std::min(rows, (floats - statistics) / copies / length) : 0;
  }
  void plan(auto& tiling, uint32_t floats, uint32_t step) const {
    tiling.inputXSize = rows * length;
    tiling.meanVarSize = rows;
    tiling.numberOfTmpBuf = copies;
    tiling.varianceTmpTensorSize = round_up(rows, 8);
    tiling.tmpBufSize = floats;
    tiling.oneTmpSize = tiling.inputRoundSize = step * length;
    tiling.firstTmpStartPos = statistics;
    tiling.secondTmpStartPos = statistics + step * length;
    tiling.loopRound = rows / step;
    tiling.meanVarRoundSize = step;
    tiling.meanVarTailSize = rows % step;
    tiling.meanVarTailPos = rows - rows % step;
    tiling.inputTailSize = tiling.meanVarTailSize * length;
    tiling.inputTailPos = tiling.meanVarTailPos * length;
  }
  void plan_with_means(auto& tiling, uint32_t floats, uint32_t step) const {
    plan(tiling, floats, step);
    tiling.meanTmpTensorSize = tiling.varianceTmpTensorPos = round_up(rows, 8);
    tiling.thirdTmpStartPos = statistics + 2 * step * length;
    tiling.bshCurLength = step * length;
    tiling.bsCurLength = step;
  }
  Range range() const {
    const uint64_t both_statistics = 2 * float_bytes(rows);
    return {copies * float_bytes(length) + both_statistics, copies * float_bytes(rows * length) + both_statistics};
  }
};

// Means and variances of floats go straight to their tensors, though the stated sizes count them.
inline RowRounds layer_norm(uint32_t rows, uint32_t length, uint32_t width, bool reused) {
  const bool floats = width == sizeof(float);
  return {rows, length, floats && reused ? 2U : 3U, floats ? 0 : 2 * static_cast<uint32_t>(round_up(rows, 8))};
}
inline RowRounds layer_norm(const ge::Shape& shape, uint32_t width, bool reused) {
  return layer_norm(NormRows(shape).rows, NormRows(shape).length, width, reused);
}

inline Range normalize(const ge::Shape& shape, uint32_t gamma_width, uint32_t width) {
  const uint64_t rows = shape.GetDim(0), row = float_bytes(padded(shape.GetDim(1), width));
  return {std::max(float_bytes(rows), (gamma_width == sizeof(float) ? 2 : 4) * row), 2 * row * (1 + round_up(rows, 8))};
}

inline Range layer_norm_with_rstd(const ge::Shape& shape, uint32_t width) {
  const Range last_step = normalize(shape, width, width);
  const uint64_t variances = float_bytes(shape.GetDim(0));
  return {last_step.least + variances, last_step.most + variances};
}

inline Range rms_norm(const NormRows& shape, uint32_t width) {
  const uint64_t copies = width == 2 ? 2 : 1;
  return {sizeof(float) * (copies * shape.length + 8),
          sizeof(float) * (copies * shape.elements() + padded(shape.rows, width))};
}

inline uint32_t rms_norm_step(const NormRows& shape, uint32_t bytes, uint32_t width, bool basic) {
  const uint32_t row = shape.length * (width == 2 ? 2 : 1);
  uint32_t step = std::min<uint32_t>(shape.rows, bytes / sizeof(float) / row);
  while (step * row + round_up(step, 8) > bytes / sizeof(float)) --step;
  if (!basic) return std::min(step, kMostRepeats);
  return step < 8 ? step : step / 8 * 8;
}

inline Range welford_finalize(uint64_t length) { return {1024, std::max<uint64_t>(1024, 512 + 8 * length)}; }

}  // namespace kernscope::sizes

namespace AscendC {

KERNSCOPE_TMP_RANGE(GetLayerNormMaxMinTmpSize, layer_norm(shape, width, reused).range(), const TensorShape& shape,
                    uint32_t width, bool reused)
KERNSCOPE_TMP_RANGE(GetLayerNormMaxMinTmpSize, layer_norm_with_rstd(shape, width), const TensorShape& shape,
                    uint32_t width, bool, bool, bool)
KERNSCOPE_TMP_RANGE(GetNormalizeMaxMinTmpSize, normalize(shape, gamma_width, width), const TensorShape& shape,
                    uint32_t gamma_width, uint32_t width, bool, bool, bool)
KERNSCOPE_TMP_RANGE(GetWelfordFinalizeMaxMinTmpSize, welford_finalize(shape.GetDim(0)), const TensorShape& shape,
                    uint32_t, bool)

inline bool GetDeepNormMaxMinTmpSize(const TensorShape& shape, uint32_t width, bool reused, bool basic,
                                     uint32_t& maxValue, uint32_t& minValue) {
  if (basic && !kernscope::sizes::NormRows(shape).is_regular()) return false;
  return kernscope::sizes::layer_norm(shape, width, reused).range().into(maxValue, minValue);
}
inline bool GetRmsNormMaxMinTmpSize(const TensorShape& shape, uint32_t width, uint32_t& maxValue, uint32_t& minValue,
                                    bool basic = false) {
  const kernscope::sizes::NormRows rows(shape);
  if (basic && (!rows.is_regular() || rows.length >= 2048)) return false;
  return kernscope::sizes::rms_norm(rows, width).into(maxValue, minValue);
}

// With too little space, this and the other tiling functions leave the tiling empty.
void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t bytes, uint32_t width, bool reused, auto& tiling) {
  tiling = {};
  if (!kernscope::sizes::has_unpadded_length("GetLayerNormNDTilingInfo", shape)) return;
  const auto rounds = kernscope::sizes::layer_norm(shape, width, reused);
  const uint32_t floats = bytes / sizeof(float), step = rounds.fitting(floats);
  if (!step) return;
  kernscope::sizes::NormRows(shape).describe(tiling, shape.GetDim(3));
  rounds.plan_with_means(tiling, floats, step);
  tiling.lastDimValueBack = 1.0F / tiling.originalHLength;
}
void GetLayerNormNDTillingInfo(const TensorShape& shape, uint32_t bytes, uint32_t width, bool reused, auto& tiling) {
  GetLayerNormNDTilingInfo(shape, bytes, width, reused, tiling);
}

void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t bytes, uint32_t width, bool, bool, auto& tiling) {
  using namespace kernscope::sizes;
  tiling = {};
  const uint32_t rows = shape.GetDim(0), length = shape.GetDim(1), variances = kernscope::round_up(rows, 8);
  const RowRounds rounds{rows, padded(length, width), 2, variances};
  const uint32_t floats = bytes / sizeof(float), step = rounds.fitting(floats);
  if (!step) return;
  rounds.plan(tiling, floats, step);
  tiling.aLength = rows;
  tiling.rLength = length;
  tiling.aCurLength = step;
  tiling.arCurLength = step * rounds.length;
  tiling.rValueBack = 1.0F / length;
}

bool GetDeepNormTilingInfo(const TensorShape& shape, const TensorShape& origin, uint32_t bytes, uint32_t width,
                           bool reused, bool basic, auto& tiling) {
  using namespace kernscope::sizes;
  tiling = {};
  const NormRows rows(shape);
  const RowRounds rounds = layer_norm(shape, width, reused);
  if (!rows.pads(origin, width) || rows.length > 8 * kMostRepeats || bytes < rounds.range().least) return false;
  if (basic && (!rows.is_regular() || origin.GetDim(2) != rows.length)) return false;
  const uint32_t floats = bytes / sizeof(float), step = rounds.fitting(floats);
  if (!step) return false;
  rows.describe(tiling, origin.GetDim(2));
  rounds.plan_with_means(tiling, floats, basic && step > 8 ? step / 8 * 8 : step);
  tiling.lastDimValueBack = 1.0F / tiling.originalHLength;
  return true;
}

bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& origin, uint32_t bytes, uint32_t width,
                          auto& tiling, bool basic = false) {
  tiling = {};
  const kernscope::sizes::NormRows rows(shape);
  uint32_t most = 0, least = 0;
  if (shape.GetDimNum() != 3 || origin.GetDimNum() != 3 || !rows.rows || !rows.pads(origin, width)) return false;
  if (!GetRmsNormMaxMinTmpSize(shape, width, most, least, basic) || bytes < least) return false;
  const uint32_t step = kernscope::sizes::rms_norm_step(rows, bytes, width, basic);
  rows.describe(tiling, origin.GetDim(2));
  tiling.reciprocalOfHLength = 1.0 / tiling.originalHLength;
  tiling.mainBsLength = step;
  tiling.mainBsLengthAlign = kernscope::round_up(step, 8);
  tiling.mainBshLength = step * rows.length;
  tiling.loopRound = rows.rows / step;
  tiling.tailBsLength = rows.rows % step;
  tiling.tailBshLength = tiling.tailBsLength * rows.length;
  tiling.inputTailPos = rows.elements() - tiling.tailBshLength;
  return true;
}

}  // namespace AscendC
