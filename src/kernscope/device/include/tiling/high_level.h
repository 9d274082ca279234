// The host's size and tiling functions that are not in `temporary`: normalisation, padding and the rest.
//
// The sizes are our own: the least is one repeat, and the most a float for each element. Parameters with no name only
// matter to the vendor's sizes.
#pragma once

#include "kernel_tiling/high_level.h"
#include "register/tilingdata_base.h"
#include "tiling/temporary/range.h"

namespace optiling {

#define KERNSCOPE_FIELD(type, name) KERNSCOPE_ACCESSORS(type, name)
#define KERNSCOPE_TILING(Name)                                         \
  struct Name : AscendC::tiling::Name {                                \
    KERNSCOPE_FIELDS_OF_##Name(KERNSCOPE_FIELD) KERNSCOPE_SAVING(Name) \
  };
KERNSCOPE_TILINGS(KERNSCOPE_TILING)
#undef KERNSCOPE_TILING
#undef KERNSCOPE_FIELD

}  // namespace optiling

namespace kernscope::sizes {

inline Range nominal(int64_t elements) {
  return {kRepeatBytes, round_up(std::max<int64_t>(elements, 1) * sizeof(float), kRepeatBytes)};
}
inline Range nominal(const ge::Shape& shape) { return nominal(shape.GetShapeSize()); }

template <class Tiling>
bool plan_norm(const ge::Shape& shape, uint32_t length, Tiling& tiling) {
  const uint32_t batches = std::max<int64_t>(shape.GetDim(0), 1);
  tiling = {};
  tiling.bLength = batches, tiling.sLength = shape.GetDim(1), tiling.hLength = shape.GetDim(2);
  tiling.originalHLength = length ? length : tiling.hLength;
  return shape.GetDimNum() >= 3;
}

}  // namespace kernscope::sizes

namespace AscendC {

#define KERNSCOPE_NOMINAL_SIZES(Name)                                                                                \
  KERNSCOPE_TMP_RANGE(Get##Name##MaxMinTmpSize, nominal(shape), const TensorShape& shape, uint32_t, bool)            \
  inline void Get##Name##TmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuffer) { \
    maxLiveNodeCount = sizeof(float) / std::clamp(typeSize, 1u, 4u);                                                 \
    extraBuffer = 0;                                                                                                 \
  }
KERNSCOPE_NOMINAL_SIZES(LayerNorm)
KERNSCOPE_NOMINAL_SIZES(LayerNormGrad)
KERNSCOPE_NOMINAL_SIZES(LayerNormGradBeta)
KERNSCOPE_NOMINAL_SIZES(ReduceXorSum)
KERNSCOPE_NOMINAL_SIZES(WelfordFinalize)

inline bool GetRmsNormMaxMinTmpSize(const TensorShape& shape, uint32_t, uint32_t& maxValue, uint32_t& minValue,
                                    bool = false) {
  return kernscope::sizes::nominal(shape).into(maxValue, minValue);
}
inline bool GetBatchNormMaxMinTmpSize(const TensorShape& shape, const TensorShape&, uint32_t, bool, uint32_t& maxValue,
                                      uint32_t& minValue, bool = false) {
  return kernscope::sizes::nominal(shape).into(maxValue, minValue);
}
KERNSCOPE_TMP_RANGE(GetPadMaxMinTmpSize, nominal(shape), const TensorShape& shape, uint32_t)
KERNSCOPE_TMP_RANGE(GetArangeMaxMinTmpSize, nominal(0))
KERNSCOPE_TMP_RANGE(GetArithProgressionMaxMinTmpSize, nominal(0))
KERNSCOPE_TMP_RANGE(GetDeepNormMaxMinTmpSize, nominal(shape), const TensorShape& shape, uint32_t, bool, bool)
KERNSCOPE_TMP_RANGE(GetGroupNormMaxMinTmpSize, nominal(shape), const TensorShape& shape, uint32_t, bool, uint32_t)
KERNSCOPE_TMP_RANGE(GetLayerNormMaxMinTmpSize, nominal(shape), const TensorShape& shape, uint32_t, bool, bool, bool)
KERNSCOPE_TMP_RANGE(GetNormalizeMaxMinTmpSize, nominal(shape), const TensorShape& shape, uint32_t, uint32_t, bool, bool,
                    bool)
KERNSCOPE_TMP_RANGE(GetUnPadMaxMinTmpSize, nominal(shape), KERNSCOPE_PLATFORM, const TensorShape& shape, uint32_t)
KERNSCOPE_TMP_RANGE(GetBroadCastMaxMinTmpSize, nominal(shape), KERNSCOPE_PLATFORM, const TensorShape& shape,
                    const TensorShape&, uint32_t, bool)
KERNSCOPE_TMP_RANGE(GetTopKMaxMinTmpSize, nominal(2 * inner), KERNSCOPE_PLATFORM, int32_t inner, int32_t, bool, bool,
                    TopKMode, bool, uint32_t)
KERNSCOPE_TMP_RANGE(GetTransDataMaxMinTmpSize, nominal(shape), KERNSCOPE_PLATFORM, const TensorShape& shape,
                    const TensorShape&, TensorDataType, const TransDataConfig&)

enum class SortType { RADIX_SORT, MERGE_SORT };
struct SortConfig {
  SortType type = SortType::RADIX_SORT;
  bool isDescend = false, hasSrcIndex = false, hasDstIndex = false;
};

// Sort merges through a second copy of its 8-byte records.
inline uint32_t GetSortTmpSize(KERNSCOPE_PLATFORM, uint32_t elemCount, uint32_t) { return 8 * elemCount; }
inline uint32_t GetConcatTmpSize(KERNSCOPE_PLATFORM, uint32_t, uint32_t) { return 0; }

#define KERNSCOPE_NORM_TILING(Name, Tiling)                                                      \
  inline void Name(const TensorShape& shape, uint32_t, uint32_t, bool, tiling::Tiling& tiling) { \
    kernscope::sizes::plan_norm(shape, shape.GetDim(3), tiling);                                 \
  }
KERNSCOPE_NORM_TILING(GetLayerNormNDTilingInfo, LayerNormTiling)
KERNSCOPE_NORM_TILING(GetLayerNormNDTillingInfo, LayerNormTiling)
KERNSCOPE_NORM_TILING(GetLayerNormGradNDTilingInfo, LayerNormGradTiling)
KERNSCOPE_NORM_TILING(GetLayerNormGradBetaNDTilingInfo, LayerNormGradBetaTiling)

inline void GetLayerNormNDTilingInfo(const TensorShape& shape, uint32_t, uint32_t, bool, bool,
                                     tiling::LayerNormSeparateTiling& tiling) {
  tiling = {kernscope::sizes::rows_of(shape), kernscope::sizes::last_of(shape)};
}
inline bool GetRmsNormTilingInfo(const TensorShape& shape, const TensorShape& origin, uint32_t, uint32_t,
                                 tiling::RmsNormTiling& tiling, bool = false) {
  return kernscope::sizes::plan_norm(shape, kernscope::sizes::last_of(origin), tiling);
}
inline bool GetDeepNormTilingInfo(const TensorShape& shape, const TensorShape& origin, uint32_t, uint32_t, bool, bool,
                                  tiling::DeepNormTiling& tiling) {
  return kernscope::sizes::plan_norm(shape, kernscope::sizes::last_of(origin), tiling);
}
inline bool GetBatchNormNDTilingInfo(const TensorShape& shape, const TensorShape& origin, uint32_t, uint32_t, bool,
                                     tiling::BatchNormTiling& tiling, bool = false) {
  tiling = {static_cast<uint32_t>(origin.GetDim(0)), static_cast<uint32_t>(shape.GetDim(1) * shape.GetDim(2))};
  return shape.GetDimNum() == 3;
}
inline void GetGroupNormNDTilingInfo(const TensorShape& shape, uint32_t, uint32_t typeSize, bool, uint32_t groupNum,
                                     tiling::GroupNormTiling& tiling) {
  const uint32_t channels = shape.GetDim(1), plane = shape.GetDim(2) * shape.GetDim(3);
  tiling = {static_cast<uint32_t>(shape.GetDim(0)),
            channels,
            plane,
            groupNum,
            channels / std::max(groupNum, 1u),
            static_cast<uint32_t>(kernscope::round_up(plane, kernscope::kBlockBytes / typeSize))};
}

inline void PadTilingFunc(const TensorShape& shape, const TensorShape& origin, uint32_t, uint32_t,
                          tiling::PadTiling& tiling) {
  tiling = {kernscope::sizes::rows_of(shape), kernscope::sizes::last_of(shape), kernscope::sizes::last_of(origin)};
}
inline void UnPadTilingFunc(const TensorShape& shape, uint32_t, uint32_t, tiling::UnPadTiling& tiling) {
  tiling = {kernscope::sizes::rows_of(shape), kernscope::sizes::last_of(shape)};
}
inline bool TopKTilingFunc(KERNSCOPE_PLATFORM, int32_t inner, int32_t outter, int32_t k, uint32_t typeSize, bool,
                           TopKMode, bool, tiling::TopkTiling& tiling) {
  tiling = {static_cast<int32_t>(kernscope::sizes::nominal(2 * inner).most / typeSize), inner * outter};
  return k >= 1 && k <= inner;
}

}  // namespace AscendC
