// Moving data between GM and the on-chip memories.
#pragma once

#include "ascendc/tensors.h"
#include "kernscope/copy.h"

namespace AscendC {

struct DataCopyParams {
  DataCopyParams() {}
  DataCopyParams(uint16_t count, uint16_t len, uint16_t srcGap, uint16_t dstGap)
      : blockCount(count), blockLen(len), srcStride(srcGap), dstStride(dstGap) {}

  uint16_t blockCount = 1;
  uint16_t blockLen = 0;
  union {
    uint16_t srcStride = 0;
    uint16_t srcGap;
  };
  union {
    uint16_t dstStride = 0;
    uint16_t dstGap;
  };
};

#define KERNSCOPE_DATA_COPY(Target, Source)                                                                   \
  template <class T>                                                                                          \
  void DataCopy(const Target<T>& dst, const Source<T>& src, uint32_t count) {                                 \
    kernscope::vector::copy_elements("DataCopy", dst.place, src.place, count, kernscope::bits_of<T>);         \
  }                                                                                                           \
  template <class T>                                                                                          \
  void DataCopy(const Target<T>& dst, const Source<T>& src, const DataCopyParams& params) {                   \
    kernscope::vector::copy_blocks("DataCopy", dst.place, src.place, sizeof(T),                               \
                                   {params.blockCount, params.blockLen, params.srcStride, params.dstStride}); \
  }
KERNSCOPE_DATA_COPY(LocalTensor, GlobalTensor)
KERNSCOPE_DATA_COPY(GlobalTensor, LocalTensor)
KERNSCOPE_DATA_COPY(LocalTensor, LocalTensor)

}  // namespace AscendC
