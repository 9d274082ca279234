// The host's size functions give the vendor's numbers for this chip, so a toolkit's library can use them too.
#pragma once

#include <algorithm>
#include <bit>

#include "abi/core.h"
#include "arch/hardware.h"
#include "graph/tensor.h"
#include "support/basics.h"
#include "tiling/platform/platform_ascendc.h"

namespace AscendC {

using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;

}  // namespace AscendC

namespace kernscope::sizes {

// Bytes of temporary space: the least that works, and the most that helps.
struct Range {
  uint64_t least;
  uint64_t most = least;

  bool into(uint32_t& maxValue, uint32_t& minValue) const {
    maxValue = most;
    minValue = least;
    return true;
  }
};

inline uint64_t width_of(ge::DataType type) {
  using namespace ge;
  if (type == DT_INT64 || type == DT_UINT64 || type == DT_DOUBLE) return 8;
  if (type == DT_FLOAT || type == DT_INT32 || type == DT_UINT32) return 4;
  return type == DT_INT8 || type == DT_UINT8 || type == DT_BOOL ? 1 : 2;
}
inline uint32_t last_of(const ge::Shape& shape) { return shape.GetDim(shape.GetDimNum() - 1); }
inline uint32_t rows_of(const ge::Shape& shape) { return shape.GetShapeSize() / std::max(last_of(shape), 1u); }

inline constexpr uint32_t kMostRepeats = 255;

// A count of elements, and the bytes of as many floats, in whole blocks.
inline uint32_t padded(uint32_t count, uint32_t width) { return round_up(count, kBlockBytes / std::max(width, 1u)); }
inline uint64_t float_bytes(uint64_t count) { return round_up(count * sizeof(float), kBlockBytes); }

inline bool has_unpadded_length(const char* api, const ge::Shape& shape) {
  if (shape.GetDimNum() >= 4) return true;
  bad_argument(api, "the shape has %zu axes, but must be {B, S, H with padding, H without}", shape.GetDimNum());
  return false;
}

}  // namespace kernscope::sizes

#define KERNSCOPE_PLATFORM const platform_ascendc::PlatformAscendC&
// The function takes these parameters, and then the two results.
#define KERNSCOPE_TMP_RANGE(Name, range, ...)                                           \
  inline bool Name(__VA_ARGS__ __VA_OPT__(, ) uint32_t& maxValue, uint32_t& minValue) { \
    using namespace kernscope::sizes;                                                   \
    return (range).into(maxValue, minValue);                                            \
  }
// The same as two functions, which return their results.
#define KERNSCOPE_TMP_LIMITS(Name, range, ...)         \
  inline uint32_t Get##Name##MaxTmpSize(__VA_ARGS__) { \
    using namespace kernscope::sizes;                  \
    return (range).most;                               \
  }                                                    \
  inline uint32_t Get##Name##MinTmpSize(__VA_ARGS__) { \
    using namespace kernscope::sizes;                  \
    return (range).least;                              \
  }
// The space as a number of tensors like the source, and what it needs besides.
#define KERNSCOPE_TMP_FACTORS(Name, tensors, besides, ...)                                          \
  inline void Get##Name##TmpBufferFactorSize(__VA_ARGS__ __VA_OPT__(, ) uint32_t& maxLiveNodeCount, \
                                             uint32_t& extraBuffer) {                               \
    using namespace kernscope::sizes;                                                               \
    maxLiveNodeCount = (tensors);                                                                   \
    extraBuffer = (besides);                                                                        \
  }
