// A small Ascend C library for the tests, laid out as a toolkit's is. It knows nothing of kernscope: it is written on
// the compiler's intrinsics, and keeps its own addresses and flags.
#pragma once

#include "../impl/basic_api/operations.h"
#include "../impl/basic_api/queues.h"

#define GM_ADDR __gm__ uint8_t*
#define KERNEL_TASK_TYPE_DEFAULT(type)
[[workgroup_local]] __gm__ uint64_t g_tilingKey;
#define TILING_KEY_VAR g_tilingKey
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
