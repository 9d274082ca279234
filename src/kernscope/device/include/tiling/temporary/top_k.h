// Temporary space and tilings for TopK, which sorts records of 8 bytes: a value and its index.
#pragma once

#include "kernel_tiling/high_level.h"
#include "tiling/temporary/range.h"

namespace kernscope::sizes {

inline Range top_k(uint64_t inner, uint64_t outer, bool has_indices, bool small, bool largest) {
  const uint64_t index = has_indices ? 0 : 4;
  return {small ? inner * outer * (8 + index + (largest ? 0 : 4)) + 64 : inner * (16 + index)};
}

// The 950 can also select by histograms of one byte at a time. It makes each key unsigned first, and may sort the k.
inline Range radix_top_k(uint64_t inner, uint64_t rows, uint64_t k, ge::DataType type, bool reused, bool has_indices,
                         bool largest, bool sorted) {
  constexpr uint64_t kHistogramBytes = 512;
  const uint64_t width = width_of(type);
  const bool is_unsigned =
      type == ge::DT_UINT8 || type == ge::DT_UINT16 || type == ge::DT_UINT32 || type == ge::DT_UINT64;
  const uint64_t keys = width * std::max<uint64_t>(inner, width == 8 ? 256 : 0);
  const uint64_t converted = reused || (is_unsigned && largest) ? 0 : width * inner;
  const uint64_t indices = has_indices ? 0 : 4 * inner * rows;
  const uint64_t sorting = sorted ? kHistogramBytes + round_up(k, 32) * (width == 1 ? 7 : 11 + width) : 0;
  return {keys + std::max(4 * inner, kHistogramBytes) + converted + indices + sorting};
}

// A bit for one word of each of the first k records, where a record has `words` of them.
inline uint64_t record_mask(int32_t k, uint32_t words, uint32_t word) {
  uint64_t mask = 0;
  for (int32_t record = 0; record < k && record * words < 64; ++record) mask |= uint64_t{1} << (record * words + word);
  return mask;
}

void plan_long_rows(auto& tiling, int32_t inner, int32_t outer, int32_t k, uint32_t width, bool has_indices) {
  const int32_t record = 8 / width;
  tiling.tmpLocalSize = top_k(inner, outer, has_indices, false, true).least / width;
  tiling.innerDataSize = inner * record;
  tiling.srcIndexOffset = has_indices ? 0 : 2 * inner * record;
  tiling.sortRepeat = inner / 32;
  tiling.mrgSortRepeat = tiling.copyUbToUbBlockCount = inner / 4;
  tiling.kAlignTwoBytes = round_up(k, 16);
  tiling.maskOffset = outer * padded(k, width);
  tiling.maskVreducev2FourBytes = 2 * k;
  tiling.maskVreducev2TwoBytes = 4 * k;
  tiling.mrgSortSrc1offset = tiling.mrgSortTwoQueueSrc1Offset = record;
  tiling.mrgSortSrc2offset = 2 * record;
  tiling.mrgSortSrc3offset = 3 * record;
  tiling.mrgFourQueueTailPara1 = 2 * inner;
  tiling.mrgFourQueueTailPara2 = record / 2;
}

void plan_short_rows(auto& tiling, int32_t count, uint32_t width, bool has_indices, bool largest) {
  tiling.innerDataSize = count * 8 / width;
  tiling.topkMrgSrc1MaskSizeOffset = tiling.innerDataSize + (largest ? 0 : count);
  tiling.tmpLocalSize = tiling.topkMrgSrc1MaskSizeOffset + 64 / width;
  if (has_indices) return;
  tiling.topkNSmallSrcIndexOffset = tiling.tmpLocalSize;
  tiling.tmpLocalSize += count * 4 / width;
}

void plan_record_masks(auto& tiling, int32_t k, uint32_t width) {
  const uint64_t indices = record_mask(k, 2, 1), floats = record_mask(k, 2, 0);
  tiling.vreduceIdxMask0 = indices;
  tiling.vreduceIdxMask1 = indices >> 32;
  if (width == sizeof(float)) {
    tiling.vreduceValMask0 = floats;
    tiling.vreduceValMask1 = floats >> 32;
    return;
  }
  for (uint16_t* mask : {&tiling.vreducehalfValMask0, &tiling.vreducehalfValMask1, &tiling.vreducehalfValMask2,
                         &tiling.vreducehalfValMask3, &tiling.vreducehalfValMask4, &tiling.vreducehalfValMask5,
                         &tiling.vreducehalfValMask6, &tiling.vreducehalfValMask7}) {
    *mask = record_mask(k, 4, 0);
    k -= 4;
  }
}

}  // namespace kernscope::sizes

namespace AscendC {

KERNSCOPE_TMP_RANGE(GetTopKMaxMinTmpSize, top_k(inner, outer, has_indices, mode == TopKMode::TOPK_NSMALL, largest),
                    KERNSCOPE_PLATFORM, int32_t inner, int32_t outer, bool, bool has_indices, TopKMode mode,
                    bool largest, uint32_t)

KERNSCOPE_TMP_RANGE(GetTopKMaxMinTmpSize,
                    radix_top_k(inner, mode == TopKMode::TOPK_NSMALL ? outer : 1, k, type, reused, has_indices, largest,
                                config.sorted),
                    int32_t inner, int32_t outer, int32_t k, bool reused, bool has_indices, TopKMode mode, bool largest,
                    TensorDataType type, const auto& config)

bool TopKTilingFunc(KERNSCOPE_PLATFORM, int32_t inner, int32_t outer, int32_t k, uint32_t width, bool has_indices,
                    TopKMode mode, bool largest, auto& tiling) {
  using namespace kernscope::sizes;
  tiling = {};
  if (!width) return false;
  tiling.allDataSize = inner * outer;
  tiling.kAlignFourBytes = kernscope::round_up(k, 8);
  if (mode == TopKMode::TOPK_NORMAL) {
    plan_long_rows(tiling, inner, outer, k, width, has_indices);
    return true;
  }
  tiling.maskOffset = outer * k;
  plan_short_rows(tiling, inner * outer, width, has_indices, largest);
  plan_record_masks(tiling, k, width);
  return true;
}

}  // namespace AscendC
