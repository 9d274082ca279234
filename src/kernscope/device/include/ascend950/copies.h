// The 950's copies between GM and UB: of many dimensions, in loops, and without gaps.
#pragma once

#include "abi/loop_mode.h"
#include "abi/nddma.h"
#include "ascendc/data_copy.h"

namespace AscendC {

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xffff;

  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad;
  uint16_t loopRpSize = unsetPad;
  bool ascOptimize = false;
};
using MultiCopyConfig = NdDmaConfig;
inline constexpr NdDmaConfig kDefaultNdDmaConfig = {};
inline constexpr NdDmaConfig kDefaultMultiCopyConfig = {};

template <uint8_t dim>
struct MultiCopyLoopInfo {
  static_assert(dim >= 1 && dim <= kernscope::nddma::kMostDimensions, "a copy has from 1 to 5 dimensions");

  uint64_t loopSrcStride[dim] = {};
  uint32_t loopDstStride[dim] = {};
  uint32_t loopSize[dim] = {};
  uint8_t loopLpSize[dim] = {};
  uint8_t loopRpSize[dim] = {};
};
template <uint8_t dim>
using NdDmaLoopInfo = MultiCopyLoopInfo<dim>;

template <class T, uint8_t dim>
struct MultiCopyParams {
  MultiCopyLoopInfo<dim> loopInfo;
  T constantValue;
};
template <class T, uint8_t dim>
using NdDmaParams = MultiCopyParams<T, dim>;

template <class T, uint8_t dim, const NdDmaConfig& config = kDefaultNdDmaConfig>
KERNSCOPE_THIN void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src,
                             const MultiCopyParams<T, dim>& params) {
  const MultiCopyLoopInfo<dim>& loops = params.loopInfo;
  kernscope::nddma::Shape shape{{}, sizeof(T), config.isNearestValueMode, {}};
  __builtin_memcpy(&shape.padding.bits, &params.constantValue, sizeof(T));
  for (int index = 0; index < dim; ++index) {
    const uint32_t left = config.loopLpSize == config.unsetPad ? loops.loopLpSize[index] : config.loopLpSize;
    const uint32_t right = config.loopRpSize == config.unsetPad ? loops.loopRpSize[index] : config.loopRpSize;
    shape.dimensions[index] = {loops.loopSize[index], loops.loopSrcStride[index], loops.loopDstStride[index], left,
                               right};
  }
  kernscope::nddma::copy("DataCopy", dst.place, src.place, shape);
}

inline void NdDmaDci() { kernscope::nddma::drop_cache(); }

enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

struct LoopModeParams {
  LoopModeParams() {}
  LoopModeParams(uint32_t inner, uint32_t outer, uint64_t innerSrc, uint64_t innerDst, uint64_t outerSrc,
                 uint64_t outerDst)
      : loop1Size(inner),
        loop2Size(outer),
        loop1SrcStride(innerSrc),
        loop1DstStride(innerDst),
        loop2SrcStride(outerSrc),
        loop2DstStride(outerDst) {}

  uint32_t loop1Size = 0;
  uint32_t loop2Size = 0;
  uint64_t loop1SrcStride = 0;
  uint64_t loop1DstStride = 0;
  uint64_t loop2SrcStride = 0;
  uint64_t loop2DstStride = 0;
};

inline void SetLoopModePara(const LoopModeParams& params, DataCopyMVType type) {
  kernscope::set_loop_mode("SetLoopModePara", type == DataCopyMVType::OUT_TO_UB,
                           {params.loop1Size, params.loop1SrcStride, params.loop1DstStride},
                           {params.loop2Size, params.loop2SrcStride, params.loop2DstStride});
}

inline void ResetLoopModePara(DataCopyMVType type) { kernscope::loop_mode(type == DataCopyMVType::OUT_TO_UB) = {}; }

enum class PaddingMode : uint8_t { Normal, Compact };

#define KERNSCOPE_COPY_WITH_MODE(Params, PadParams)                                                     \
  template <class T, PaddingMode mode>                                                                  \
  void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params,         \
                   const PadParams& pad) {                                                              \
    kernscope::vector::copy_padded(                                                                     \
        "DataCopyPad", dst.place, src.place, sizeof(T),                                                 \
        kernscope::vector::bursts_of(params, mode == PaddingMode::Compact),                             \
        {pad.isPad, pad.leftPadding, pad.rightPadding, kernscope::Scalar::of(pad.paddingValue)});       \
  }                                                                                                     \
  template <class T, PaddingMode mode>                                                                  \
  void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Params& params) {       \
    kernscope::vector::copy_padded("DataCopyPad", dst.place, src.place, sizeof(T),                      \
                                   kernscope::vector::bursts_of(params, mode == PaddingMode::Compact)); \
  }
KERNSCOPE_COPY_WITH_MODE(DataCopyParams, DataCopyPadParams)
KERNSCOPE_COPY_WITH_MODE(DataCopyExtParams, DataCopyPadExtParams<T>)

}  // namespace AscendC
