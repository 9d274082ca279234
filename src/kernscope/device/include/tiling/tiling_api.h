// The host's tiling functions.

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

// Only for host code that asks for this header itself, since other host code has constants of the same names.
#ifdef KERNSCOPE_AFTER_FRAMEWORK_PRELUDE
#include "framework/tiling_constants.h"
#endif
