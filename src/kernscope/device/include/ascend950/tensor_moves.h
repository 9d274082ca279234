// The 950's ways to move elements about within UB.
#pragma once

#include "abi/tensor_extras.h"
#include "ascendc/vector_rearrange.h"

namespace AscendC {

template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  using namespace kernscope::vector;
  copy_lanes("Copy", first(count), strided(dst), strided(src));
}

template <class T>
void Duplicate(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {
  kernscope::vector::fill_from("Duplicate", count, kernscope::vector::strided(dst), src.place);
}

#define KERNSCOPE_INTERLEAVE(Name, apart)                                                                          \
  template <class T>                                                                                               \
  void Name(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,                    \
            const LocalTensor<T>& src1, int32_t count) {                                                           \
    kernscope::vector::interleave(#Name, apart, count, kernscope::dtype_of<T>, dst0.place, dst1.place, src0.place, \
                                  src1.place);                                                                     \
  }
KERNSCOPE_INTERLEAVE(Interleave, false)
KERNSCOPE_INTERLEAVE(DeInterleave, true)

template <class T>
void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src, int32_t srcCount) {
  kernscope::vector::split_in_two("DeInterleave", srcCount, kernscope::dtype_of<T>, dst0.place, dst1.place, src.place);
}

template <class T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& dstOffset,
             uint32_t dstBaseAddr, uint32_t count) {
  using namespace kernscope::vector;
  scatter("Scatter", first(count), dst.place, strided(src), dstOffset.place, dstBaseAddr);
}

template <class T>
void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& dstOffset,
             uint32_t dstBaseAddr, kernscope::vector::Mask mask, kernscope::Narrow<uint8_t> repeatTime,
             uint8_t srcRepStride) {
  using namespace kernscope::vector;
  scatter("Scatter", repeated(mask, true, repeatTime), dst.place, strided(src, 1, srcRepStride), dstOffset.place,
          dstBaseAddr);
}

}  // namespace AscendC
