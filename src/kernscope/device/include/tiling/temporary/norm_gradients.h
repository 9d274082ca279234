// Temporary space and tilings for the two gradients of LayerNorm.
#pragma once

#include "tiling/temporary/norms_of_rows.h"

namespace kernscope::sizes {

inline uint32_t gradient_copies(uint32_t width, bool reused) { return width == 2 ? 9 : reused ? 4 : 6; }

inline Range input_gradient(const NormRows& shape, uint32_t width, bool reused) {
  const uint64_t row = uint64_t{shape.length} * width * gradient_copies(width, reused);
  return {row * std::min(shape.rows, shape.length), row * std::max(shape.rows, shape.length)};
}

inline Range weight_gradient(const NormRows& shape, uint32_t width) {
  const uint64_t row = shape.length * sizeof(float) * (width == 2 ? 4 : 2);
  return {row, row * shape.rows};
}

}  // namespace kernscope::sizes

namespace AscendC {

KERNSCOPE_TMP_RANGE(GetLayerNormGradMaxMinTmpSize, input_gradient(NormRows(shape), width, reused),
                    const TensorShape& shape, uint32_t width, bool reused)
KERNSCOPE_TMP_RANGE(GetLayerNormGradBetaMaxMinTmpSize, weight_gradient(NormRows(shape), width),
                    const TensorShape& shape, uint32_t width, bool)

void GetLayerNormGradNDTilingInfo(const TensorShape& shape, uint32_t bytes, uint32_t width, bool reused, auto& tiling) {
  using namespace kernscope::sizes;
  tiling = {};
  const NormRows rows(shape);
  if (!has_unpadded_length("GetLayerNormGradNDTilingInfo", shape) || !rows.length) return;
  // The rows of a round are rounded up, so the plan may need more space than it was given.
  const uint32_t step = padded(bytes / sizeof(float) / gradient_copies(width, reused) / rows.length, width);
  if (!step) return;
  const uint32_t part = step * rows.length;
  rows.describe(tiling, shape.GetDim(3));
  tiling.stackBufferSize = bytes;
  tiling.nohCalSize = step;
  tiling.oneCalSize = part;
  tiling.loopNum = rows.rows / step;
  tiling.nohTailSize = rows.rows % step;
  tiling.tailSize = rows.rows % step * rows.length;
  tiling.lastDimValueBack = std::bit_cast<uint32_t>(1.0F / tiling.originalHLength);
  tiling.lastDimValueBackMulTwo = std::bit_cast<uint32_t>(2.0F / tiling.originalHLength);

  tiling.tmpTensorBSHSize = tiling.pdVarTensorSize = tiling.pdMeanTensorSize = part;
  tiling.x1TensorSize = tiling.x2TensorSize = tiling.x3TensorSize = part;
  tiling.tmpTensorSize = tiling.tmpTensor1Size = tiling.tmpTensor2Size = part;
  tiling.pdVarTensorPos = part;
  tiling.pdMeanTensorPos = 2 * part;
  tiling.x3TensorPos = 3 * part;
  if (reused && width == sizeof(float)) return;
  tiling.x1TensorPos = 3 * part;
  tiling.x2TensorPos = 4 * part;
  tiling.x3TensorPos = 5 * part;
  if (width == 2) tiling.tmpTensorPos = 6 * part, tiling.tmpTensor1Pos = 7 * part, tiling.tmpTensor2Pos = 8 * part;
}

void GetLayerNormGradBetaNDTilingInfo(const TensorShape& shape, uint32_t bytes, uint32_t width, bool, auto& tiling) {
  using namespace kernscope::sizes;
  tiling = {};
  const NormRows rows(shape);
  const uint32_t floats = bytes / sizeof(float);
  if (!has_unpadded_length("GetLayerNormGradBetaNDTilingInfo", shape) || floats < 2 * rows.length) return;
  const bool widens = width == 2;
  const RowRounds rounds{rows.rows, rows.length, widens ? 2U : 1U, widens ? 2 * rows.length : 0};
  const uint32_t step = rounds.fitting(floats);
  if (!step) return;
  rows.describe(tiling, shape.GetDim(3));
  tiling.stackBufferSize = floats;
  tiling.bsLength = rows.rows;
  tiling.bshLength = rows.elements();
  tiling.bsCurLength = step;
  tiling.oneCalSize = tiling.bshCurLength = step * rows.length;
  tiling.numberOfTmpBuf = rounds.copies;
  tiling.loopRound = rows.rows / step;
  tiling.bsTailSize = rows.rows % step;
  tiling.inputTailSize = rows.rows % step * rows.length;
  tiling.inputTailPos = rows.elements() - tiling.inputTailSize;
  if (!widens) return;
  tiling.betaTempTensorPos = rows.length;
  tiling.inputDyTmpTensorPos = 2 * rows.length;
  tiling.resForGammaTmpTensorPos = (2 + step) * rows.length;
}

}  // namespace AscendC
