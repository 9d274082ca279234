// The host's tiling functions.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "tiling/high_level.h"
#include "tiling/matmul.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/temporary/elementwise.h"
#include "tiling/temporary/norm_gradients.h"
#include "tiling/temporary/norms_across_rows.h"
#include "tiling/temporary/norms_of_rows.h"
#include "tiling/temporary/rearranging.h"
#include "tiling/temporary/reductions.h"
#include "tiling/temporary/shaping.h"
#include "tiling/temporary/softmax.h"
#include "tiling/temporary/top_k.h"
