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
  // Repeat counts and strides have 8 bits, and the library does not split what exceeds them.
  const uint32_t count = uint32_t{hRepeat} * vRepeat;
  if (count > UINT8_MAX) {
    return kernscope::bad_argument("BilinearInterpolation", "`hRepeat` times `vRepeat` is %u, and must be at most 255",
                                   count);
  }
  if (vRepeat > 1 && (hRepeat * kBlocks > UINT8_MAX || vROffset % kBlock || vROffset / kBlock > UINT8_MAX)) {
    return kernscope::bad_argument(
        "BilinearInterpolation",
        "for several results, `hRepeat` must be below 32, and `vROffset` a multiple of 16 below 4096");
  }
  const LocalTensor<T> terms = sharedTmpBuffer.ReinterpretCast<T>();
  const LocalTensor<T> weights = terms[count * kTerm];
  Gatherb(terms, src0, src0Offset, count, {1, kBlocks});
  // All of `src1` is spread, however few weights are needed.
  Brcb(weights, src1, static_cast<uint8_t>(src1.GetSize() / kBlocks), {1, kBlocks});
  PipeBarrier<PIPE_V>();
  const uint8_t weights_in_term = repeatMode ? kBlocks : 1;
  SetMaskNorm();
  Mul(terms, terms, weights, kTerm, count, {1, 1, repeatMode, kBlocks, kBlocks, weights_in_term});
  PipeBarrier<PIPE_V>();
  for (uint32_t first = 0; first < count && hRepeat > 1; first += hRepeat) {
    const LocalTensor<T> sum = terms[first * kTerm];
    Add(sum, sum[kTerm], sum, mask, hRepeat - 1, {1, 1, 1, 0, kBlocks, 0});
  }
  PipeBarrier<PIPE_V>();
  Adds(dst, terms, T{0}, mask, vRepeat,
       {dstBlkStride, 1, static_cast<uint8_t>(vROffset / kBlock), static_cast<uint8_t>(hRepeat * kBlocks)});
}

}  // namespace AscendC
