// Moving data between GM and the on-chip memories.
#pragma once

#include "abi/copy.h"
#include "abi/narrow.h"
#include "abi/small_floats.h"
#include "ascendc/tensors.h"
#include "intrinsics/copies.h"

namespace AscendC {

struct DataCopyParams {
  DataCopyParams() {}
  DataCopyParams(kernscope::Narrow<uint16_t> count, kernscope::Narrow<uint16_t> len, kernscope::Narrow<uint16_t> srcGap,
                 kernscope::Narrow<uint16_t> dstGap)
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

struct DataCopyExtParams {
#if __NPU_ARCH__ == 3510
  using Gap = int64_t;
#else
  using Gap = uint32_t;
#endif

  DataCopyExtParams() {}
  DataCopyExtParams(kernscope::Narrow<uint16_t> count, uint32_t len, Gap srcGap, Gap dstGap, uint32_t reserved)
      : blockCount(count), blockLen(len), srcStride(srcGap), dstStride(dstGap), rsv(reserved) {}

  uint16_t blockCount = 1;
  uint32_t blockLen = 0;
  Gap srcStride = 0;
  Gap dstStride = 0;
  uint32_t rsv = 0;
};

template <class T>
struct DataCopyPadExtParams {
  using TYPE = std::conditional_t<kernscope::is_small_float(kernscope::dtype_of<T>), uint8_t, T>;

  DataCopyPadExtParams() {}
  DataCopyPadExtParams(bool pad, uint8_t left, uint8_t right, TYPE value)
      : isPad(pad), leftPadding(left), rightPadding(right), paddingValue(value) {}
  DataCopyPadExtParams(bool pad, uint8_t left, uint8_t right, std::same_as<T> auto value)
    requires(!std::is_same_v<T, TYPE>)
      : DataCopyPadExtParams(pad, left, right, value.bits) {}

  bool isPad = false;
  uint8_t leftPadding = 0;
  uint8_t rightPadding = 0;
  TYPE paddingValue = 0;
};
template <class T>
DataCopyPadExtParams(bool, uint8_t, uint8_t, T) -> DataCopyPadExtParams<T>;

struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
  using DataCopyPadExtParams::DataCopyPadExtParams;
};

struct Nd2NzParams {
  uint16_t ndNum = 0, nValue = 0, dValue = 0, srcNdMatrixStride = 0, srcDValue = 0;
  uint16_t dstNzC0Stride = 0, dstNzNStride = 0, dstNzMatrixStride = 0;

  Nd2NzParams() {}
  Nd2NzParams(kernscope::Narrow<uint16_t> count, kernscope::Narrow<uint16_t> n, kernscope::Narrow<uint16_t> d,
              kernscope::Narrow<uint16_t> srcMatrix, kernscope::Narrow<uint16_t> srcRow,
              kernscope::Narrow<uint16_t> dstStrip, kernscope::Narrow<uint16_t> dstRow,
              kernscope::Narrow<uint16_t> dstMatrix)
      : ndNum(count),
        nValue(n),
        dValue(d),
        srcNdMatrixStride(srcMatrix),
        srcDValue(srcRow),
        dstNzC0Stride(dstStrip),
        dstNzNStride(dstRow),
        dstNzMatrixStride(dstMatrix) {}
};

struct Nz2NdParamsFull {
  uint16_t ndNum = 1, nValue = 0, dValue = 0, srcNdMatrixStride = 1, srcNStride = 0, dstDStride = 0,
           dstNdMatrixStride = 1;

  Nz2NdParamsFull() {}
  Nz2NdParamsFull(uint16_t count, uint16_t n, uint16_t d, uint16_t srcMatrix, uint16_t srcStrip, uint16_t dstRow,
                  uint16_t dstMatrix)
      : ndNum(count),
        nValue(n),
        dValue(d),
        srcNdMatrixStride(srcMatrix),
        srcNStride(srcStrip),
        dstDStride(dstRow),
        dstNdMatrixStride(dstMatrix) {}
};

struct SliceInfo {
  uint32_t startIndex = 0, endIndex = ONE_BLK_SIZE - 1, stride = 0, burstLen = ONE_BLK_SIZE, shapeValue = 0;

  SliceInfo() {}
  SliceInfo(uint32_t start, uint32_t end, uint32_t gap, uint32_t burst, uint32_t extent = 0)
      : startIndex(start), endIndex(end), stride(gap), burstLen(burst), shapeValue(extent) {}
};

}  // namespace AscendC

namespace kernscope::vector {

template <class Params>
KERNSCOPE_THIN Bursts bursts_of(const Params& params, bool compact = false) {
  return {params.blockCount, params.blockLen, params.srcStride, params.dstStride, compact};
}

// An extent that a slice leaves out is taken from its tensor's shape.
template <class Target, class Source>
void copy_sliced(const Target& dst, const Source& src, const AscendC::SliceInfo* to, const AscendC::SliceInfo* from,
                 uint32_t dimensions) {
  Slice slices[2][kMostSliceDimensions];
  for (uint32_t axis = 0; axis < dimensions && axis < kMostSliceDimensions; ++axis) {
    const auto slice = [axis](const AscendC::SliceInfo& given, const AscendC::ShapeInfo& shape) {
      const uint32_t extent = given.shapeValue || axis >= shape.shapeDim ? given.shapeValue : shape.shape[axis];
      return Slice{given.startIndex, given.endIndex, given.stride, given.burstLen, extent};
    };
    slices[0][axis] = slice(to[axis], dst.shapeInfo_);
    slices[1][axis] = slice(from[axis], src.shapeInfo_);
  }
  copy_slices("DataCopy", dst.place, slices[0], src.place, slices[1], dimensions, sizeof(typename Target::PrimType));
}

}  // namespace kernscope::vector

namespace AscendC {

#define KERNSCOPE_DATA_COPY(Target, Source)                                                                            \
  template <class T>                                                                                                   \
  KERNSCOPE_THIN void DataCopy(const Target<T>& dst, const Source<T>& src, uint32_t count) {                           \
    kernscope::vector::copy_elements("DataCopy", dst.place, src.place, count, kernscope::bits_of<T>);                  \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  KERNSCOPE_THIN void DataCopy(const Target<T>& dst, const Source<T>& src, const DataCopyParams& params) {             \
    kernscope::vector::copy_blocks("DataCopy", dst.place, src.place, sizeof(T), kernscope::vector::bursts_of(params)); \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  void DataCopy(const Target<T>& dst, const Source<T>& src, const SliceInfo dstSliceInfo[],                            \
                const SliceInfo srcSliceInfo[], uint32_t dimValue = 1) {                                               \
    kernscope::vector::copy_sliced(dst, src, dstSliceInfo, srcSliceInfo, dimValue);                                    \
  }
KERNSCOPE_DATA_COPY(LocalTensor, GlobalTensor)
KERNSCOPE_DATA_COPY(GlobalTensor, LocalTensor)
KERNSCOPE_DATA_COPY(LocalTensor, LocalTensor)

enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL,
  BLOCK_MODE_MATRIX,
  BLOCK_MODE_VECTOR,
  BLOCK_MODE_SMALL_CHANNEL,
  BLOCK_MODE_DEPTHWISE
};

enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

// Its other fields are for earlier chips.
struct DataCopyEnhancedParams {
  BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
  DeqScale deqScale = DeqScale::DEQ_NONE;
  uint64_t deqValue = 0;
  uint8_t sidStoreMode = 0;
  bool isRelu = false;
  pad_t padMode = PAD_NONE;
  uint64_t padValue = 0;
  uint64_t deqTensorAddr = 0;
};

template <class Target, class Source>
void DataCopy(const Target& dst, const Source& src, const DataCopyParams& params,
              const DataCopyEnhancedParams& enhanced) {
  if (enhanced.blockMode != BlockMode::BLOCK_MODE_NORMAL) kernscope::unsupported("`DataCopy` with a `blockMode`");
  if (enhanced.deqScale != DeqScale::DEQ_NONE || enhanced.isRelu || enhanced.padMode != PAD_NONE) {
    kernscope::unsupported("`DataCopy` with a `deqScale`, `isRelu` or `padMode`");
  }
  DataCopy(dst, src, params);
}

inline void DataCopy(const LocalTensor<float>& dst, const LocalTensor<half>& src, const DataCopyParams& params) {
  kernscope::vector::copy_halves_to_floats("DataCopy", dst.place, src.place, kernscope::vector::bursts_of(params));
}

#define KERNSCOPE_COPY_TO_STRIPS(Source)                                                                               \
  template <class T>                                                                                                   \
  void DataCopy(const LocalTensor<T>& dst, const Source<T>& src, const Nd2NzParams& params) {                          \
    kernscope::vector::copy_to_strips(                                                                                 \
        "DataCopy", dst.place, src.place, 8 * sizeof(T),                                                               \
        {params.ndNum, params.nValue, params.dValue, params.srcNdMatrixStride, params.srcDValue, params.dstNzC0Stride, \
         params.dstNzNStride, params.dstNzMatrixStride});                                                              \
  }
KERNSCOPE_COPY_TO_STRIPS(GlobalTensor)
KERNSCOPE_COPY_TO_STRIPS(LocalTensor)

template <class T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params) {
  constexpr uint32_t kSide = 16;
  kernscope::vector::copy_from_strips(
      "DataCopy", dst.place, src.place, sizeof(T),
      {params.ndNum, params.nValue, params.dValue, params.dstNdMatrixStride, params.dstDStride,
       params.srcNStride * kSide, kSide, params.srcNdMatrixStride * kSide * kSide});
}

#define KERNSCOPE_DATA_COPY_PAD(Params, PadParams)                                                \
  template <class T>                                                                              \
  void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params,   \
                   const PadParams& pad) {                                                        \
    kernscope::vector::copy_padded(                                                               \
        "DataCopyPad", dst.place, src.place, sizeof(T), kernscope::vector::bursts_of(params),     \
        {pad.isPad, pad.leftPadding, pad.rightPadding, kernscope::Scalar::of(pad.paddingValue)}); \
  }                                                                                               \
  template <class T>                                                                              \
  void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Params& params) { \
    kernscope::vector::copy_padded("DataCopyPad", dst.place, src.place, sizeof(T),                \
                                   kernscope::vector::bursts_of(params));                         \
  }
KERNSCOPE_DATA_COPY_PAD(DataCopyParams, DataCopyPadParams)
KERNSCOPE_DATA_COPY_PAD(DataCopyExtParams, DataCopyPadExtParams<T>)

template <class T, TPosition pos = TPosition::MAX>
void SetPadValue(T paddingValue) {
  kernscope::registers().pad_value = kernscope::Scalar::of(paddingValue);
  kernscope::registers().pad_value_set = true;
}

}  // namespace AscendC
