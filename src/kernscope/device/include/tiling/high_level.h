// The host's size and tiling functions for the high-level APIs.
//
// The sizes are our own: the least is one repeat, and the most a float for each element. Parameters with no name only
// matter to the vendor's sizes.
#pragma once

#include <algorithm>

#include "graph/tensor.h"
#include "kernel_tiling/high_level.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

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

inline constexpr uint32_t kLeast = kRepeatBytes;

inline uint32_t most(int64_t elements) { return round_up(std::max<int64_t>(elements, 1) * sizeof(float), kLeast); }
inline uint32_t most(const ge::Shape& shape) { return most(shape.GetShapeSize()); }
bool range_for(const auto& elements, uint32_t& greatest, uint32_t& least) {
  greatest = most(elements);
  least = kLeast;
  return true;
}
inline uint32_t last_of(const ge::Shape& shape) { return shape.GetDim(shape.GetDimNum() - 1); }
inline uint32_t rows_of(const ge::Shape& shape) { return shape.GetShapeSize() / std::max(last_of(shape), 1u); }

template <class Tiling>
void plan_softmax(const ge::Shape& shape, uint32_t element, Tiling& tiling) {
  const uint32_t m = rows_of(shape), k = last_of(shape), lanes = kBlockBytes / element;
  tiling = {m, k, m * k, m, lanes, m * lanes, m, k, m * k, m, lanes, m * lanes, 1};
}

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

using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;

#define KERNSCOPE_PLATFORM const platform_ascendc::PlatformAscendC&
// The function takes these parameters, and then the two results.
#define KERNSCOPE_TMP_RANGE(Name, elements, ...)                                        \
  inline bool Name(__VA_ARGS__ __VA_OPT__(, ) uint32_t& maxValue, uint32_t& minValue) { \
    return kernscope::sizes::range_for(elements, maxValue, minValue);                   \
  }
#define KERNSCOPE_TMP_LIMITS(Name, ...)                                          \
  inline uint32_t Get##Name##MaxTmpSize(const TensorShape& shape, __VA_ARGS__) { \
    return kernscope::sizes::most(shape);                                        \
  }                                                                              \
  inline uint32_t Get##Name##MinTmpSize(const TensorShape&, __VA_ARGS__) { return kernscope::sizes::kLeast; }

#define KERNSCOPE_USUAL_SIZES(Name)                                                                                  \
  KERNSCOPE_TMP_RANGE(Get##Name##MaxMinTmpSize, shape, const TensorShape& shape, uint32_t, bool)                     \
  inline void Get##Name##TmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuffer) { \
    maxLiveNodeCount = sizeof(float) / std::clamp(typeSize, 1u, 4u);                                                 \
    extraBuffer = 0;                                                                                                 \
  }
KERNSCOPE_USUAL_SIZES(Acos)
KERNSCOPE_USUAL_SIZES(Acosh)
KERNSCOPE_USUAL_SIZES(Asin)
KERNSCOPE_USUAL_SIZES(Asinh)
KERNSCOPE_USUAL_SIZES(Atan)
KERNSCOPE_USUAL_SIZES(Atanh)
KERNSCOPE_USUAL_SIZES(Axpy)
KERNSCOPE_USUAL_SIZES(Ceil)
KERNSCOPE_USUAL_SIZES(Clamp)
KERNSCOPE_USUAL_SIZES(Cos)
KERNSCOPE_USUAL_SIZES(Cosh)
KERNSCOPE_USUAL_SIZES(Digamma)
KERNSCOPE_USUAL_SIZES(DropOut)
KERNSCOPE_USUAL_SIZES(Erf)
KERNSCOPE_USUAL_SIZES(Erfc)
KERNSCOPE_USUAL_SIZES(Exp)
KERNSCOPE_USUAL_SIZES(Floor)
KERNSCOPE_USUAL_SIZES(Fmod)
KERNSCOPE_USUAL_SIZES(Frac)
KERNSCOPE_USUAL_SIZES(GeGLU)
KERNSCOPE_USUAL_SIZES(LayerNorm)
KERNSCOPE_USUAL_SIZES(LayerNormGrad)
KERNSCOPE_USUAL_SIZES(LayerNormGradBeta)
KERNSCOPE_USUAL_SIZES(Lgamma)
KERNSCOPE_USUAL_SIZES(Log)
KERNSCOPE_USUAL_SIZES(Log10)
KERNSCOPE_USUAL_SIZES(Log2)
KERNSCOPE_USUAL_SIZES(ReGlu)
KERNSCOPE_USUAL_SIZES(ReduceXorSum)
KERNSCOPE_USUAL_SIZES(Sigmoid)
KERNSCOPE_USUAL_SIZES(Sign)
KERNSCOPE_USUAL_SIZES(Sin)
KERNSCOPE_USUAL_SIZES(Sinh)
KERNSCOPE_USUAL_SIZES(Tan)
KERNSCOPE_USUAL_SIZES(Tanh)
KERNSCOPE_USUAL_SIZES(Trunc)
KERNSCOPE_USUAL_SIZES(WelfordFinalize)
KERNSCOPE_USUAL_SIZES(Xor)

#define KERNSCOPE_PLAIN_SIZES(Name)                                                                                \
  inline bool Get##Name##MaxMinTmpSize(const TensorShape& shape, uint32_t, uint32_t& maxValue, uint32_t& minValue, \
                                       bool = false) {                                                             \
    return kernscope::sizes::range_for(shape, maxValue, minValue);                                                 \
  }
KERNSCOPE_PLAIN_SIZES(AscendQuant)
KERNSCOPE_PLAIN_SIZES(AscendDequant)
KERNSCOPE_PLAIN_SIZES(Gelu)
KERNSCOPE_PLAIN_SIZES(Pad)
KERNSCOPE_PLAIN_SIZES(RmsNorm)
KERNSCOPE_PLAIN_SIZES(SwiGLU)

#define KERNSCOPE_REDUCE_SIZES(Name)                                                                                  \
  KERNSCOPE_TMP_RANGE(Get##Name##MaxMinTmpSize, shape, const TensorShape& shape, TensorDataType, ReducePattern, bool, \
                      bool)
KERNSCOPE_REDUCE_SIZES(ReduceAll)
KERNSCOPE_REDUCE_SIZES(ReduceAny)
KERNSCOPE_REDUCE_SIZES(ReduceMax)
KERNSCOPE_REDUCE_SIZES(ReduceMean)
KERNSCOPE_REDUCE_SIZES(ReduceMin)
KERNSCOPE_REDUCE_SIZES(ReduceProd)
KERNSCOPE_REDUCE_SIZES(ReduceSum)

KERNSCOPE_TMP_RANGE(GetSiluTmpSize, shape, const TensorShape& shape, uint32_t, bool)
KERNSCOPE_TMP_RANGE(GetSwishTmpSize, shape, const TensorShape& shape, uint32_t, bool)
KERNSCOPE_TMP_RANGE(GetArangeMaxMinTmpSize, 0)
KERNSCOPE_TMP_RANGE(GetArithProgressionMaxMinTmpSize, 0)
KERNSCOPE_TMP_RANGE(GetCumSumMaxMinTmpSize, shape, const TensorShape& shape, uint32_t, bool, bool)
KERNSCOPE_TMP_RANGE(GetDeepNormMaxMinTmpSize, shape, const TensorShape& shape, uint32_t, bool, bool)
inline bool GetBatchNormMaxMinTmpSize(const TensorShape& shape, const TensorShape&, uint32_t, bool, uint32_t& maxValue,
                                      uint32_t& minValue, bool = false) {
  return kernscope::sizes::range_for(shape, maxValue, minValue);
}
KERNSCOPE_TMP_RANGE(GetGroupNormMaxMinTmpSize, shape, const TensorShape& shape, uint32_t, bool, uint32_t)
KERNSCOPE_TMP_RANGE(GetLayerNormMaxMinTmpSize, shape, const TensorShape& shape, uint32_t, bool, bool, bool)
KERNSCOPE_TMP_RANGE(GetNormalizeMaxMinTmpSize, shape, const TensorShape& shape, uint32_t, uint32_t, bool, bool, bool)
KERNSCOPE_TMP_RANGE(GetWelfordUpdateMaxMinTmpSize, shape, const TensorShape& shape, uint32_t, uint32_t, bool, bool)
KERNSCOPE_TMP_RANGE(GetRoundMaxMinTmpSize, shape, KERNSCOPE_PLATFORM, const TensorShape& shape, uint32_t, bool)
KERNSCOPE_TMP_RANGE(GetUnPadMaxMinTmpSize, shape, KERNSCOPE_PLATFORM, const TensorShape& shape, uint32_t)
KERNSCOPE_TMP_RANGE(GetBroadCastMaxMinTmpSize, shape, KERNSCOPE_PLATFORM, const TensorShape& shape, const TensorShape&,
                    uint32_t, bool)
KERNSCOPE_TMP_RANGE(GetPowerMaxMinTmpSize, std::max(shape.GetShapeSize(), exponent.GetShapeSize()),
                    const TensorShape& shape, const TensorShape& exponent, bool, uint32_t, bool)
KERNSCOPE_TMP_RANGE(GetSumMaxMinTmpSize, n, uint32_t n, uint32_t, bool)
KERNSCOPE_TMP_RANGE(GetMeanMaxMinTmpSize, n, uint32_t n, uint32_t, uint32_t, bool)
KERNSCOPE_TMP_RANGE(GetAscendAntiQuantMaxMinTmpSize, shape, const TensorShape& shape, const TensorShape&, bool,
                    TensorDataType, TensorDataType)
KERNSCOPE_TMP_RANGE(GetSelectMaxMinTmpSize, shape, const TensorShape&, const TensorShape&, uint32_t,
                    const TensorShape& shape, uint32_t, bool)
KERNSCOPE_TMP_RANGE(GetSelectWithBytesMaskMaxMinTmpSize, shape, const TensorShape&, const TensorShape&, uint32_t,
                    const TensorShape& shape, uint32_t, bool)
KERNSCOPE_TMP_RANGE(GetTopKMaxMinTmpSize, 2 * inner, KERNSCOPE_PLATFORM, int32_t inner, int32_t, bool, bool, TopKMode,
                    bool, uint32_t)
KERNSCOPE_TMP_RANGE(GetTransDataMaxMinTmpSize, shape, KERNSCOPE_PLATFORM, const TensorShape& shape, const TensorShape&,
                    TensorDataType, const TransDataConfig&)

KERNSCOPE_TMP_LIMITS(Gelu, uint32_t)
KERNSCOPE_TMP_LIMITS(DropOut, uint32_t, bool)
KERNSCOPE_TMP_LIMITS(SoftMax, uint32_t, bool)
KERNSCOPE_TMP_LIMITS(LogSoftMax, uint32_t, bool)
KERNSCOPE_TMP_LIMITS(SoftMaxFlash, uint32_t, bool, bool)
KERNSCOPE_TMP_LIMITS(SoftMaxGrad, uint32_t, bool, bool)
KERNSCOPE_TMP_LIMITS(SoftMaxFlashV2, uint32_t, uint32_t, bool, bool = false, bool = false)
KERNSCOPE_TMP_LIMITS(AscendAntiQuant, const TensorShape&, bool, TensorDataType, TensorDataType)

enum class SortType { RADIX_SORT, MERGE_SORT };
struct SortConfig {
  SortType type = SortType::RADIX_SORT;
  bool isDescend = false, hasSrcIndex = false, hasDstIndex = false;
};
KERNSCOPE_TMP_RANGE(GetSortMaxMinTmpSize, 2 * shape.GetShapeSize(), const TensorShape& shape, TensorDataType,
                    TensorDataType, bool, const SortConfig&)

// Sort merges through a second copy of its 8-byte records.
inline uint32_t GetSortTmpSize(KERNSCOPE_PLATFORM, uint32_t elemCount, uint32_t) { return 8 * elemCount; }
inline uint32_t GetConcatTmpSize(KERNSCOPE_PLATFORM, uint32_t, uint32_t) { return 0; }

inline void SoftMaxTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t, tiling::SoftMaxTiling& tiling) {
  kernscope::sizes::plan_softmax(shape, typeSize, tiling);
}
inline void LogSoftMaxTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t,
                                 tiling::LogSoftMaxTiling& tiling) {
  kernscope::sizes::plan_softmax(shape, typeSize, tiling);
}
inline void SoftMaxGradTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t, tiling::SoftMaxTiling& tiling,
                                  bool = false) {
  kernscope::sizes::plan_softmax(shape, typeSize, tiling);
}
inline void SoftMaxFlashV2TilingFunc(const TensorShape& shape, uint32_t, uint32_t sumSize, uint32_t,
                                     tiling::SoftMaxTiling& tiling, bool, bool = false, bool = false) {
  kernscope::sizes::plan_softmax(shape, sumSize, tiling);
}
inline void SoftMaxFlashTilingFunc(const TensorShape& shape, uint32_t typeSize, uint32_t, tiling::SoftMaxTiling& tiling,
                                   bool = false) {
  kernscope::sizes::plan_softmax(shape, typeSize, tiling);
}
inline void SoftMaxFlashV3TilingFunc(const TensorShape& shape, uint32_t, uint32_t sumSize, uint32_t,
                                     tiling::SoftMaxTiling& tiling, bool, bool = false) {
  kernscope::sizes::plan_softmax(shape, sumSize, tiling);
}
inline void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape& shape, uint32_t, uint32_t, uint32_t& maxValue,
                                           uint32_t& minValue, bool, bool = false) {
  kernscope::sizes::range_for(shape, maxValue, minValue);
}
inline bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& tiling, uint32_t = 2) {
  return tiling.splitM % 8 == 0 && tiling.splitK % 64 == 0 && tiling.splitK < 2048;
}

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

// Types 1 and 2 swap two axes, 3 to 6 split or merge the heads, and 7 is a plain transpose.
inline void GetTransposeMaxMinTmpSize(const TensorShape& shape, uint32_t typeSize, uint32_t type, uint32_t& maxValue,
                                      uint32_t& minValue) {
  const uint32_t fractal = 256 * typeSize;
  minValue = type <= 2 ? fractal : type <= 6 ? 2 * fractal : 0;
  maxValue = type <= 2 ? kernscope::divide_up(shape.GetDim(2), 16) * fractal : minValue;
}
// It sets the fields that hold the shape, where the vendor's has them.
inline void GetTransposeTilingInfo(const TensorShape& shape, uint32_t, uint32_t typeSize, uint32_t type,
                                   tiling::ConfusionTransposeTiling& tiling) {
  const auto extent = [&](int axis) { return static_cast<uint32_t>(shape.GetDim(axis)); };
  tiling = {static_cast<uint32_t>(kernscope::kBlockBytes / typeSize), extent(0), extent(1)};
  if (type > 6) return;
  const uint32_t row_groups = kernscope::divide_up(extent(2), 16);
  tiling.param3 = type <= 2 ? kernscope::round_up(extent(3), 16) : extent(3);
  if (type <= 2) tiling.param4 = row_groups * 16;
  if (type == 3) tiling.param7 = row_groups;
  if (type >= 4) tiling.param6 = row_groups;
}
inline constexpr auto GetConfusionTransposeMaxMinTmpSize = GetTransposeMaxMinTmpSize;
inline constexpr auto GetConfusionTransposeTilingInfo = GetTransposeTilingInfo;

inline bool TopKTilingFunc(KERNSCOPE_PLATFORM, int32_t inner, int32_t outter, int32_t k, uint32_t typeSize, bool,
                           TopKMode, bool, tiling::TopkTiling& tiling) {
  tiling = {static_cast<int32_t>(kernscope::sizes::most(2 * inner) / typeSize), inner * outter};
  return k >= 1 && k <= inner;
}

}  // namespace AscendC
