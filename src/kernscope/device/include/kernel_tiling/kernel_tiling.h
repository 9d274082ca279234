// The tiling structs of the high-level APIs, as kernels see them.
#pragma once

#include "abi/vendor/cube_tiling.h"
#include "kernel_tiling/high_level.h"
