// Constants from inside the vendor's headers, which production kernels use although no page lists them.
#pragma once

#include "ascendc/types.h"

namespace AscendC {

constexpr uint8_t B8_BYTE_SIZE = 1;
constexpr uint8_t B16_BYTE_SIZE = 2;
constexpr uint8_t B32_BYTE_SIZE = 4;
constexpr uint8_t B64_BYTE_SIZE = 8;
constexpr int32_t HALF_FACTOR = 2;
constexpr uint32_t CACHE_LINE_SIZE = kernscope::kCacheLineBytes;
constexpr int32_t BYTE_PER_FRACTAL = 512;

constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1;
constexpr uint8_t DEFAULT_DATA_COPY_STRIDE = 0;
constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = DEFAULT_REPEAT_STRIDE / 2;
constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = DEFAULT_REPEAT_STRIDE / 4;
constexpr int32_t DEFAULT_REDUCE_DST_REP_STRIDE = 1;
constexpr uint8_t BRCB_BROADCAST_NUMBER = 8;
constexpr int32_t VA_REG_ARRAY_LEN = 8;

constexpr int32_t FULL_MASK_LEN = B16_DATA_NUM_PER_REPEAT;
constexpr int32_t HALF_MASK_LEN = B32_DATA_NUM_PER_REPEAT;
constexpr uint32_t FLOAT_NUM_PER_BLK = B32_DATA_NUM_PER_BLOCK;
constexpr uint32_t HALF_REPEAT_SIZE = B16_DATA_NUM_PER_REPEAT;
constexpr uint32_t FLOAT_REPEAT_SIZE = B32_DATA_NUM_PER_REPEAT;
constexpr uint32_t ONE_REPEAT_HALF_SIZE = HALF_REPEAT_SIZE;
constexpr uint32_t ONE_REPEAT_FLOAT_SIZE = FLOAT_REPEAT_SIZE;
constexpr uint32_t MAX_REPEAT_HALF_SIZE = HALF_REPEAT_SIZE * MAX_REPEAT_TIMES;
constexpr uint32_t MAX_REPEAT_FLOAT_SIZE = FLOAT_REPEAT_SIZE * MAX_REPEAT_TIMES;

constexpr uint32_t F32_INF = 0x7f800000;
constexpr uint32_t F32_NEG_INF = 0xff800000;
constexpr uint32_t F32_NAN = 0x7fc00000;

constexpr uint32_t DROPOUT_MODE_BYTE_MISALIGN = 1;
constexpr uint32_t DROPOUT_MODE_BYTE_ALIGN = 2;
constexpr uint32_t DROPOUT_MODE_BIT_ALIGN = 3;
constexpr uint32_t DROPOUT_MODE_BIT_MISALIGN = 4;

constexpr uint16_t SYNC_AIC_FLAG = 11;
constexpr uint16_t SYNC_AIV_FLAG = 12;
constexpr uint16_t SYNC_AIC_AIV_FLAG = 13;
constexpr uint16_t SYNC_AIV_ONLY_ALL = 14;

}  // namespace AscendC
