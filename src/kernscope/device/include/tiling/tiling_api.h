// The host's tiling functions.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "tiling/matmul.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/temporary/elementwise.h"
#include "tiling/temporary/rearranging.h"
#include "tiling/temporary/reductions.h"
#include "tiling/temporary/softmax.h"
// These give the sizes and tilings of our own library, which a toolkit's would go wrong on.
#ifndef KERNSCOPE_TOOLKIT
#include "tiling/high_level.h"
#endif
