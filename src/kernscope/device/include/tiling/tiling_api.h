// The host's tiling functions.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "tiling/high_level.h"
#include "tiling/matmul.h"
#include "tiling/platform/platform_ascendc.h"
