// The tiling structs of the high-level functions. They hold the shape alone, since the rest only plans a device's
// loops.
#pragma once

#include <cstdint>

#define KERNSCOPE_SOFTMAX_FIELDS(X)                                                                             \
  X(srcM)                                                                                                       \
  X(srcK) X(srcSize) X(outMaxM) X(outMaxK) X(outMaxSize) X(splitM) X(splitK) X(splitSize) X(reduceM) X(reduceK) \
      X(reduceSize) X(rangeM) X(tailM) X(tailSplitSize) X(tailReduceSize)
#define KERNSCOPE_NORM_FIELDS(X) X(bLength) X(sLength) X(hLength) X(originalHLength)
#define KERNSCOPE_SEPARATE_FIELDS(X) X(aLength) X(rLength)
#define KERNSCOPE_BATCH_FIELDS(X) X(originalBLength) X(meanVarSize)
#define KERNSCOPE_GROUP_FIELDS(X) X(n) X(c) X(hw) X(g) X(d) X(hwAlignSize)
#define KERNSCOPE_PAD_FIELDS(X) X(srcHeight) X(srcWidth) X(srcOriWidth) X(reserved)
#define KERNSCOPE_TOPK_FIELDS(X) X(tmpLocalSize) X(allDataSize)

#define KERNSCOPE_TILINGS(X)                                                                                          \
  X(SoftMaxTiling, SOFTMAX)                                                                                           \
  X(LogSoftMaxTiling, SOFTMAX) X(LayerNormTiling, NORM) X(LayerNormGradTiling, NORM) X(LayerNormGradBetaTiling, NORM) \
      X(RmsNormTiling, NORM) X(DeepNormTiling, NORM) X(LayerNormSeparateTiling, SEPARATE) X(BatchNormTiling, BATCH)   \
          X(GroupNormTiling, GROUP) X(PadTiling, PAD) X(UnPadTiling, PAD) X(TopkTiling, TOPK)

#define KERNSCOPE_FIELD(name) uint32_t name = 0;
#define KERNSCOPE_TILING(Name, FIELDS)           \
  namespace AscendC::tiling {                    \
  struct Name {                                  \
    KERNSCOPE_##FIELDS##_FIELDS(KERNSCOPE_FIELD) \
  };                                             \
  }                                              \
  using AscendC::tiling::Name;
KERNSCOPE_TILINGS(KERNSCOPE_TILING)
#undef KERNSCOPE_TILING
#undef KERNSCOPE_FIELD

namespace AscendC {

enum TopKMode { TOPK_NORMAL, TOPK_NSMALL };
enum class ReducePattern : uint32_t { AR, RA };

}  // namespace AscendC
