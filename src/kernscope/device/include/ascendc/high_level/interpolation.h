// BilinearInterpolation, which this chip has no instruction for: weighted sums of gathered blocks.
#pragma once

#include "ascendc/sync.h"
#include "ascendc/vector.h"

namespace AscendC {

// Each of `vRepeat` results is a sum of `hRepeat` terms. A term is 8 gathered blocks, times a weight of its own, or
// with `repeatMode` one for each block.
template <class T, class Mask>
void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                           const LocalTensor<uint32_t>& src0Offset, const LocalTensor<T>& src1, Mask mask,
                           uint8_t hRepeat, bool repeatMode, uint16_t dstBlkStride, uint16_t vROffset, uint8_t vRepeat,
                           const LocalTensor<uint8_t>& sharedTmpBuffer) {
  static_assert(std::is_same_v<T, half>, "`BilinearInterpolation` takes only half");
  constexpr uint32_t kBlocks = 8, kBlock = 16, kTerm = kBlocks * kBlock;
  if (!hRepeat || !vRepeat || vROffset < kTerm) {
    return kernscope::bad_argument("BilinearInterpolation", "the repeats start at 1, and `vROffset` at 128");
  }
  const uint32_t count = uint32_t{hRepeat} * vRepeat;
  const LocalTensor<T> terms = sharedTmpBuffer.ReinterpretCast<T>();
  const LocalTensor<T> weights = terms[count * kTerm];
  for (uint32_t term = 0; term < count; ++term) {
    Gatherb(terms[term * kTerm], src0, src0Offset[term * kBlocks], 1, {1, kBlocks});
  }
  const uint32_t spread = repeatMode ? count : (count + kBlocks - 1) / kBlocks;
  if (spread > UINT8_MAX) kernscope::unsupported("`BilinearInterpolation` with more than 2,040 weights");
  Brcb(weights, src1, spread, {1, kBlocks});
  for (uint32_t term = 0; term < count; ++term) {
    const LocalTensor<T> values = terms[term * kTerm], sum = dst[term / hRepeat * vROffset];
    const auto stride = static_cast<uint8_t>(dstBlkStride);
    PipeBarrier<PIPE_V>();
    Mul(values, values, weights[term * (repeatMode ? kTerm : kBlock)], kTerm, 1, {1, 1, repeatMode, 0, 0, 0});
    PipeBarrier<PIPE_V>();
    if (term % hRepeat == 0) {
      Adds(sum, values, T{0}, mask, 1, {dstBlkStride, 1, 0, 0});
    } else {
      Add(sum, sum, values, mask, 1, {stride, stride, 1, 0, 0, 0});
    }
  }
}

}  // namespace AscendC
