// Ascend C, as kernels see it.
// It has no include guard, because a source file may set the debugging switches just before it includes this.

#include "ascendc/cross_core.h"
#include "ascendc/cube.h"
#include "ascendc/debugging.h"
#include "ascendc/global_fill.h"
#include "ascendc/high_level.h"
#include "ascendc/internals.h"
#include "ascendc/layout.h"
#include "ascendc/local_allocator.h"
#include "ascendc/operator_project.h"
#include "ascendc/pipe.h"
#include "ascendc/sync.h"
#include "ascendc/system.h"
#include "ascendc/tensor_lists.h"
#include "ascendc/vector.h"
#include "kernscope/intrinsics.h"

#if __NPU_ARCH__ == 3510
#include "ascend950/everything.h"
#endif

#ifdef KERNSCOPE_PAST_PRELUDE
#include "ascendc/debug_switches.h"
#endif
