// The host's size functions give the vendor's numbers for this chip, so a toolkit's library can use them too.
#pragma once

#include <algorithm>
#include <bit>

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
