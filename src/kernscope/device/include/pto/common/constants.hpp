// PTO's named sizes, and pad values of the user's choice.
#pragma once

#include "abi/core.h"
#include "pto/common/type.hpp"

namespace pto {

inline constexpr int DYNAMIC = -1;
inline constexpr int BLOCK_BYTE_SIZE = kernscope::kBlockBytes;
inline constexpr int C0_SIZE_BYTE = kernscope::kBlockBytes;
inline constexpr int REPEAT_BYTE = kernscope::kRepeatBytes;
inline constexpr uint64_t BLOCK_MAX_PER_REPEAT = kernscope::kBlocksPerRepeat;
inline constexpr int REPEAT_MAX = 255;
inline constexpr int REPEAT_STRIDE_MAX = 255;
inline constexpr int BLOCK_LEN = 16;
inline constexpr int FRACTAL_NZ_ROW = 16;
inline constexpr int FRACTAL_ZZ_ROW = 16;
inline constexpr int ACC_C0_SIZE = 16;
inline constexpr int CUBE_BLOCK_SIZE = 512;
inline constexpr uint32_t TMP_UB_OFFSET = 184 * 1024;
inline constexpr uint32_t TMP_UB_SIZE = 8 * 1024;

namespace GlobalTensorDim {
inline constexpr int DIM_0 = 0, DIM_1 = 1, DIM_2 = 2, DIM_3 = 3, DIM_4 = 4, TOTAL_DIM = 5;
}

namespace TileConfig {
inline constexpr int alignedSize = 32, fixedRowSize = 16, fixedColSize = 16, fractalABSize = 512, fractalCSize = 1024;
}

// The value's bits, above which `CustomBase` is set.
template <class T>
  requires(sizeof(T) <= 4)
constexpr PadValue PadValueCustom(T value) {
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, std::conditional_t<sizeof(T) == 2, uint16_t, uint8_t>>;
  return static_cast<PadValue>(static_cast<uint64_t>(PadValue::CustomBase) + std::bit_cast<Bits>(value));
}

constexpr PadValue PadValueCustom16(uint16_t bits) { return PadValueCustom(bits); }

template <auto kValue>
inline constexpr PadValue PadCustom =
    std::is_integral_v<decltype(kValue)> ? PadValueCustom(uint32_t(kValue)) : PadValueCustom(float(kValue));

}  // namespace pto
