// Temporary space and tilings for padding, broadcasting and changes of format.
#pragma once

#include "abi/high_level/shaping.h"
#include "kernel_tiling/high_level.h"
#include "tiling/temporary/range.h"

namespace kernscope::sizes {

using shaping::kPaddingUnit;

inline Range pad(const ge::Shape& shape) {
  return {kPaddingUnit, divide_up(shape.GetDim(0) * shape.GetDim(1), 16) * kPaddingUnit};
}

// False if the space has no room for a round.
bool plan_padding(auto& tiling, uint32_t bytes, uint32_t width) {
  const uint32_t units = bytes / kPaddingUnit;
  if (!units) return false;
  tiling.tmpBuffer1BlockNum = units;
  tiling.tmpBuffer1RowNum = tiling.widthTiling = 16 * units;
  tiling.tmpBuffer2Offset = units * kPaddingUnit / 2 / width;
  tiling.widthFractal = tiling.srcWidth / tiling.widthTiling;
  tiling.widthFractalTail = tiling.srcWidth % tiling.widthTiling;
  return true;
}

inline Range broadcast(const ge::Shape& from, const ge::Shape& to, uint32_t width) {
  const uint64_t count = from.GetShapeSize(), total = to.GetShapeSize();
  // Bytes are widened to halves first.
  const uint64_t widened = width == 1 ? 2 * (round_up(count, 16) + round_up(total, 16)) : 0;
  if (count == total || count == 1) return {widened ? widened + kBlockBytes : 0};
  if (from.GetDim(1) != 1) return {widened + kBlockBytes};
  const uint64_t lanes = kBlockBytes / std::max(width, 2U), rows = to.GetDim(0), columns = to.GetDim(1);
  const uint64_t padded_row = columns % lanes ? divide_up(columns, lanes) * kBlockBytes : 0;
  return {widened + lanes * (kBlockBytes + padded_row), widened + round_up(rows, 8) * kBlockBytes + rows * padded_row};
}

// Between NCDHW, whose shape this is, and a format in blocks of 16 channels.
inline Range trans_data(const ge::Shape& plain, bool to_blocks, bool fractal) {
  return {shaping::space_for_volume(plain.GetDim(0), plain.GetDim(1), plain.GetDim(2),
                                    plain.GetDim(3) * plain.GetDim(4), to_blocks, fractal)};
}

inline bool is_blocked_form(const ge::Shape& blocked, const ge::Shape& plain, bool fractal) {
  if (plain.GetDimNum() != 5) return false;
  const int64_t n = plain.GetDim(0), d = plain.GetDim(2), h = plain.GetDim(3), w = plain.GetDim(4);
  const int64_t c1 = divide_up(plain.GetDim(1), 16), n1 = divide_up(n, 16);
  return blocked.GetDims() == (fractal ? std::vector<int64_t>{d, c1, h, w, n1, 16, 16}  //
                                       : std::vector<int64_t>{n, d, c1, h, w, 16});
}

}  // namespace kernscope::sizes

namespace AscendC {

KERNSCOPE_TMP_RANGE(GetPadMaxMinTmpSize, pad(shape), const TensorShape& shape, uint32_t)
KERNSCOPE_TMP_RANGE(GetUnPadMaxMinTmpSize, Range{0}, KERNSCOPE_PLATFORM, const TensorShape&, uint32_t)
KERNSCOPE_TMP_RANGE(GetArangeMaxMinTmpSize, Range{0})
KERNSCOPE_TMP_RANGE(GetArithProgressionMaxMinTmpSize, Range{0})
KERNSCOPE_TMP_RANGE(GetBroadCastMaxMinTmpSize, broadcast(from, to, width), KERNSCOPE_PLATFORM, const TensorShape& from,
                    const TensorShape& to, uint32_t width, bool)

inline bool GetTransDataMaxMinTmpSize(KERNSCOPE_PLATFORM, const TensorShape& from, const TensorShape& to,
                                      TensorDataType, const TransDataConfig& config, uint32_t& maxValue,
                                      uint32_t& minValue) {
  const bool to_blocks = config.srcFormat == DataFormat::NCDHW;
  const DataFormat blocks = to_blocks ? config.dstFormat : config.srcFormat;
  const bool fractal = blocks == DataFormat::FRACTAL_Z_3D;
  if ((!to_blocks && config.dstFormat != DataFormat::NCDHW) || (!fractal && blocks != DataFormat::NDC1HWC0))
    return false;
  const TensorShape& plain = to_blocks ? from : to;
  return kernscope::sizes::is_blocked_form(to_blocks ? to : from, plain, fractal) &&
         kernscope::sizes::trans_data(plain, to_blocks, fractal).into(maxValue, minValue);
}

void PadTilingFunc(const TensorShape& shape, const TensorShape& origin, uint32_t bytes, uint32_t width, auto& tiling) {
  using namespace kernscope::sizes;
  const uint32_t rows = shape.GetDim(0), columns = shape.GetDim(1), lanes = kernscope::kBlockBytes / width;
  tiling = {};
  tiling.srcHeight = rows;
  tiling.srcWidth = columns;
  tiling.srcOriWidth = origin.GetDim(1);
  tiling.widthWithoutLastBlock = columns - lanes;
  tiling.blocksPerRow = columns / lanes;
  tiling.heightTiling = kMostRepeats;
  tiling.heightFractal = rows / kMostRepeats;
  tiling.heightFractalTail = rows % kMostRepeats;
  tiling.mainLoopOffset = kMostRepeats * columns;
  tiling.tailBlockOffset = tiling.heightFractal * tiling.mainLoopOffset + tiling.widthWithoutLastBlock;
  if (!plan_padding(tiling, bytes, width)) return;
  const uint32_t step = tiling.widthTiling, tail = rows * columns % step, repeats = kMostRepeats - 1;
  tiling.widthFractalTailAlingned = padded(tiling.widthFractalTail, width);
  tiling.brcbTiling = step;
  tiling.brcbFractal = rows * columns / step;
  tiling.brcbFractalTail = tail;
  tiling.maxRepeatTimes = repeats;
  tiling.brcbTilingRepeatTimes = step / 8 / repeats;
  tiling.brcbTilingRepeatTimesTail = step / 8 % repeats;
  tiling.brcbFractalTailRepeatTimes = tail / 8 / repeats;
  tiling.brcbFractalTailRepeatTimesTail = tail / 8 % repeats;
}

void UnPadTilingFunc(const TensorShape& shape, uint32_t bytes, uint32_t width, auto& tiling) {
  tiling = {};
  tiling.srcHeight = shape.GetDim(0);
  tiling.srcWidth = shape.GetDim(1);
  if (!kernscope::sizes::plan_padding(tiling, bytes, width)) return;
  // Here the last round counts, whether it is whole or not.
  if (tiling.widthFractalTail) ++tiling.widthFractal;
  if (!tiling.widthFractalTail) tiling.widthFractalTail = tiling.widthTiling;
}

}  // namespace AscendC
