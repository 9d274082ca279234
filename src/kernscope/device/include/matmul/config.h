// What a Matmul object's type says. Most of the configuration changes speed alone.
#pragma once

#include "kernel_operator.h"
#include "kernel_tiling/kernel_tiling.h"

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND };
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum BatchOutMode { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };
enum IterateMode : uint8_t {
  ITERATE_MODE_NORMAL = 1,
  ITERATE_MODE_ALL = 2,
  ITERATE_MODE_BATCH = 4,
  ITERATE_MODE_N_BATCH = 8,
  ITERATE_MODE_DEFAULT = 0xff
};
enum class MatmulConfigMode { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };

struct MatmulConfig {
  bool doNorm = false, doBasicBlock = false, doMultiDataLoad = false;
  uint32_t basicM = 0, basicN = 0, basicK = 0;
  bool intrinsicsCheck = false, isNBatch = false, enVecND2NZ = false, doSpecialBasicBlock = false;
  uint32_t doMTE2Preload = 0, singleCoreM = 0, singleCoreN = 0, singleCoreK = 0, stepM = 0, stepN = 0, baseMN = 0,
           singleCoreMN = 0;
  bool enUnitFlag = true, isPerTensor = false, hasAntiQuantOffset = false, doIBShareNorm = false, doSpecialMDL = false,
       enableInit = true;
  BatchMode batchMode = BatchMode::NONE;
  bool enableEnd = true, enableGetTensorC = true, enableSetOrgShape = true, enableSetBias = true, enableSetTail = true;
  bool enableQuantVector = true, enableSetDefineData = true;
  uint8_t iterateMode = ITERATE_MODE_DEFAULT;
  bool enableReuse = true, enableUBReuse = true, enableL1CacheUB = false, intraBlockPartSum = false;
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
  bool enableDoubleCache = false, isBiasBatch = true, enableStaticPadZeros = false, isPartialOutput = false;
  bool enableMixDualMaster = false, isA2B2Shared = false, isEnableChannelSplit = false, enableKdimReorderLoad = false,
       isCO1Shared = false;
  uint32_t sharedCO1BufferSize = 64 << 10;
  BatchOutMode bmmOutMode = SINGLE_BATCH;
};

struct MatmulShapeParams {
  uint32_t singleCoreM, singleCoreN, singleCoreK, basicM, basicN, basicK;

  constexpr void apply(MatmulConfig& to) const {
    to.singleCoreM = singleCoreM;
    to.singleCoreN = singleCoreN;
    to.singleCoreK = singleCoreK;
    to.basicM = basicM;
    to.basicN = basicN;
    to.basicK = basicK;
  }
};

struct MatmulQuantParams {
  bool isPerTensor, hasAntiQuantOffset;

  constexpr void apply(MatmulConfig& to) const {
    to.isPerTensor = isPerTensor;
    to.hasAntiQuantOffset = hasAntiQuantOffset;
  }
};

struct MatmulBatchParams {
  bool isNBatch;
  BatchMode batchMode;
  bool isBiasBatch = true;
  BatchOutMode bmmOutMode = SINGLE_BATCH;

  constexpr void apply(MatmulConfig& to) const {
    to.isNBatch = isNBatch;
    to.batchMode = batchMode;
    to.isBiasBatch = isBiasBatch;
    to.bmmOutMode = bmmOutMode;
  }
};

struct MatmulFuncParams {
  bool intrinsicsCheck, enVecND2NZ, enableDoubleCache, enableL1CacheUB;
  uint32_t doMTE2Preload;
  IterateOrder iterateOrder;
  ScheduleType scheduleType;
  bool enableReuse = true, enableUBReuse = false, isPartialOutput = false, isA2B2Shared = false,
       isEnableChannelSplit = false, enableKdimReorderLoad = false;

  constexpr void apply(MatmulConfig& to) const {
    to.enableDoubleCache = enableDoubleCache;
    to.iterateOrder = iterateOrder;
    to.scheduleType = scheduleType;
    to.isPartialOutput = isPartialOutput;
    to.isEnableChannelSplit = isEnableChannelSplit;
  }
};

struct MatmulBiasParams {
  bool enableSetBias = true;

  constexpr void apply(MatmulConfig& to) const { to.enableSetBias = enableSetBias; }
};

constexpr MatmulConfig GetNormalConfig(bool intrinsicsLimit = false, bool batchLoop = false, bool isVecND2NZ = false,
                                       BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1, bool isMsgReuse = true,
                                       IterateOrder iterateOrder = IterateOrder::UNDEF,
                                       ScheduleType scheduleType = ScheduleType::INNER_PRODUCT, bool enUnitFlag = true,
                                       bool enableMixDualMaster = false, BatchOutMode bmmOutMode = SINGLE_BATCH) {
  return {.doNorm = true,
          .intrinsicsCheck = intrinsicsLimit,
          .isNBatch = batchLoop,
          .enVecND2NZ = isVecND2NZ,
          .enUnitFlag = enUnitFlag,
          .batchMode = bmmMode,
          .enableReuse = isMsgReuse,
          .iterateOrder = iterateOrder,
          .scheduleType = scheduleType,
          .enableMixDualMaster = enableMixDualMaster,
          .bmmOutMode = bmmOutMode};
}

constexpr MatmulConfig GetMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false, uint32_t doMTE2Preload = 0,
                                    bool isVecND2NZ = false, bool isPerTensor = false, bool hasAntiQuantOffset = false,
                                    bool enUnitFlag = false, bool isMsgReuse = true, bool enableUBReuse = true,
                                    bool enableL1CacheUB = false, bool enableMixDualMaster = false,
                                    bool enableKdimReorderLoad = false) {
  return {.doMultiDataLoad = true,
          .intrinsicsCheck = intrinsicsLimit,
          .isNBatch = batchLoop,
          .enVecND2NZ = isVecND2NZ,
          .doMTE2Preload = doMTE2Preload,
          .enUnitFlag = enUnitFlag,
          .isPerTensor = isPerTensor,
          .hasAntiQuantOffset = hasAntiQuantOffset,
          .enableReuse = isMsgReuse,
          .enableUBReuse = enableUBReuse,
          .enableL1CacheUB = enableL1CacheUB,
          .enableMixDualMaster = enableMixDualMaster,
          .enableKdimReorderLoad = enableKdimReorderLoad};
}

constexpr MatmulConfig GetSpecialMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                           uint32_t doMTE2Preload = 0, bool isVecND2NZ = false,
                                           bool isPerTensor = false, bool hasAntiQuantOffset = false) {
  MatmulConfig config =
      GetMDLConfig(intrinsicsLimit, batchLoop, doMTE2Preload, isVecND2NZ, isPerTensor, hasAntiQuantOffset);
  config.doSpecialMDL = std::exchange(config.doMultiDataLoad, false);
  return config;
}

constexpr MatmulConfig GetBasicConfig(uint32_t basicM, uint32_t basicN, uint32_t basicK, bool intrinsicsLimit = false,
                                      bool batchLoop = false, BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1) {
  return {.doBasicBlock = true,
          .basicM = basicM,
          .basicN = basicN,
          .basicK = basicK,
          .intrinsicsCheck = intrinsicsLimit,
          .isNBatch = batchLoop,
          .batchMode = bmmMode};
}

constexpr MatmulConfig GetIBShareNormConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                            bool isVecND2NZ = false, BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1,
                                            bool isDoubleCache = false, bool enUnitFlag = true) {
  return {.intrinsicsCheck = intrinsicsLimit,
          .isNBatch = batchLoop,
          .enVecND2NZ = isVecND2NZ,
          .enUnitFlag = enUnitFlag,
          .doIBShareNorm = true,
          .batchMode = bmmMode,
          .enableDoubleCache = isDoubleCache};
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig();
inline constexpr MatmulConfig CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();
inline constexpr MatmulConfig MM_CFG_BB = GetBasicConfig(128, 128, 128);

template <MatmulConfigMode mode, class... Params>
constexpr MatmulConfig GetMMConfig(const Params&... params) {
  constexpr MatmulConfig kStarts[] = {CFG_NORM, CFG_MDL, GetSpecialMDLConfig(), CFG_IBSHARE_NORM};
  MatmulConfig config = kStarts[static_cast<int>(mode)];
  (params.apply(config), ...);
  return config;
}

// What is -1 comes from the tiling at run time.
struct MatmulApiStaticTiling {
#define KERNSCOPE_FIELD(name) int32_t name = -1;
  KERNSCOPE_CUBE_TILING_FIELDS(KERNSCOPE_FIELD)
#undef KERNSCOPE_FIELD
  MatmulConfig cfg = CFG_NORM;
};

namespace AscendC {

using ::CubeFormat, ::LayoutMode, ::MatmulApiStaticTiling, ::MatmulConfig;

template <TPosition position, CubeFormat form, class Element, bool transposable = false,
          LayoutMode batching = LayoutMode::NONE, bool shared = false, TPosition source = TPosition::GM>
struct MatmulType {
  using T = Element;
  static constexpr TPosition pos = position, srcPos = source;
  static constexpr CubeFormat format = form;
  static constexpr bool isTrans = transposable, ibShare = shared;
  static constexpr LayoutMode layout = batching;
};

template <TPosition position, TPosition indexPosition, CubeFormat form, class Element, bool transposable = false,
          LayoutMode batching = LayoutMode::NONE, bool shared = false>
struct SparseMatmulType : MatmulType<position, form, Element, transposable, batching, shared> {
  static constexpr TPosition indexPos = indexPosition;
};

template <class T>
struct GetMmDstType {
  using Type = std::conditional_t<std::is_integral_v<T> || std::is_same_v<T, int4b_t>, int32_t, float>;
};

template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t /* l1Size */ = TOTAL_L1_SIZE) {
  MatmulApiStaticTiling tiling;
  tiling.cfg = config;
  if (!config.basicM || !config.basicN || !config.basicK) return tiling;
  tiling.baseM = config.basicM, tiling.baseN = config.basicN, tiling.baseK = config.basicK;
  const int32_t a_bytes = tiling.baseM * tiling.baseK * kernscope::bits_of<typename A::T> / 8;
  const int32_t b_bytes = tiling.baseN * tiling.baseK * kernscope::bits_of<typename B::T> / 8;
  tiling.dbL0A = 2 * a_bytes <= KERNSCOPE_L0A_BYTES ? 2 : 1;
  tiling.dbL0B = 2 * b_bytes <= KERNSCOPE_L0B_BYTES ? 2 : 1;
  tiling.isBias = config.enableSetBias;
  if (!config.singleCoreM || !config.singleCoreN || !config.singleCoreK) return tiling;
  tiling.M = tiling.singleCoreM = config.singleCoreM;
  tiling.N = tiling.singleCoreN = config.singleCoreN;
  tiling.Ka = tiling.Kb = tiling.singleCoreK = config.singleCoreK;
  // Our own choice, which is the least of L1 that works.
  tiling.stepM = tiling.stepN = tiling.stepKa = tiling.stepKb = tiling.depthA1 = tiling.depthB1 = tiling.dbL0C = 1;
  tiling.iterateOrder = tiling.shareMode = 0;
  tiling.shareL1Size = a_bytes + b_bytes + tiling.baseN * (sizeof(typename Bias::T) + sizeof(uint64_t));
  tiling.shareL0CSize = tiling.baseM * tiling.baseN * sizeof(float);
  return tiling;
}

using MatmulCopyOut = void (*)(const void*, const LocalTensor<int8_t>&, const void*, uint64_t, uint64_t);
using MatmulCopyIn = void (*)(const LocalTensor<int8_t>&, const void*, int, int, int, int, uint64_t, uint64_t);

template <MatmulCopyOut copyOut = nullptr, MatmulCopyIn copyA = nullptr, MatmulCopyIn copyB = nullptr>
struct MatmulCallBackFunc {
  static constexpr MatmulCopyOut DataCopyOutPtr = copyOut;
  static constexpr MatmulCopyIn CopyA1Ptr = copyA, CopyB1Ptr = copyB;
};

namespace Impl {

constexpr int32_t QUEUE_DEPTH = 1;

namespace Detail {

#define KERNSCOPE_POLICY(Name, shape)      \
  template <const auto&, class...>         \
  struct Name {                            \
    static constexpr int triangle = shape; \
  }
KERNSCOPE_POLICY(MatmulPolicy, 0);
KERNSCOPE_POLICY(NBuffer33MatmulPolicy, 0);
KERNSCOPE_POLICY(TrianUpperMatmulPolicy, 1);
KERNSCOPE_POLICY(TrianLowerMatmulPolicy, 2);

}  // namespace Detail
}  // namespace Impl
}  // namespace AscendC
