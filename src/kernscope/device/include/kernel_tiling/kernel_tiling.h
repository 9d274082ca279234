// The tiling structs of the high-level APIs, as kernels see them.
#pragma once

#include "kernel_tiling/cube.h"
#include "kernel_tiling/high_level.h"
