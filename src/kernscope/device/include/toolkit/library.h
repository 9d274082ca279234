// The Ascend C library of the user's toolkit, on our intrinsics. It is part of the prelude with `--cann-path`.
#pragma once

#include "intrinsics/not_modelled.h"
#include "kernscope/intrinsics.h"
#include "toolkit/counts.h"
#include "toolkit/hooks.h"

using kernscope::cube::inc;
namespace AscendC {
using kernscope::cube::dec;
}
namespace __asc_aicore {}
using namespace __asc_aicore;
namespace bisheng::cce {
// These mark a stretch for the vendor's profiler, and change no result.
inline void metrics_prof_start() {}
inline void metrics_prof_stop() {}
}  // namespace bisheng::cce

// For later chips; the library declares their functions whatever the chip.
#define __ssbuf__
#define __simd_callee__
#define __simd_vf__
#define __simt_callee__
#define __simt_vf__
struct hifloat8_t;
struct vector_bool;
struct vector_align;
struct vector_address;

// The library defines these for the vendor's build system, which is not here.
#pragma push_macro("KERNEL_TASK_TYPE_DEFAULT")
#pragma push_macro("TILING_KEY_VAR")
#include "kernel_operator.h"
// Read now, so that the names below are not changed in them.
#if __has_include("include/utils/debug/asc_printf.h")
#include "include/utils/debug/asc_assert.h"
#include "include/utils/debug/asc_dump.h"
#include "include/utils/debug/asc_printf.h"
#include "include/utils/debug/asc_time.h"
#endif
#pragma pop_macro("KERNEL_TASK_TYPE_DEFAULT")
#pragma pop_macro("TILING_KEY_VAR")
#undef TILING_KEY_IS
#undef TILING_KEY_LIST
#include "kernscope/tiling_macros.h"
#include "toolkit/positions.h"

// Its printing fills a buffer for the vendor's runtime to read, so the user's calls get ours under other names.
#define PRINTF kernscope_PRINTF
#define DumpTensor kernscope_DumpTensor
#define DumpAccChkPoint kernscope_DumpAccChkPoint
#define PrintTimeStamp kernscope_PrintTimeStamp
#define MetricsProfStart kernscope_MetricsProfStart
#define MetricsProfStop kernscope_MetricsProfStop
#define Trap kernscope_Trap
#define asc_dump kernscope_asc_dump
#define asc_dump_gm kernscope_asc_dump_gm
#define asc_dump_ubuf kernscope_asc_dump_ubuf
#define asc_dump_l1buf kernscope_asc_dump_l1buf
#define asc_dump_cbuf kernscope_asc_dump_cbuf
#define asc_time_stamp kernscope_asc_time_stamp
#define asc_prof_start kernscope_asc_prof_start
#define asc_prof_stop kernscope_asc_prof_stop
#include "ascendc/debugging.h"

#define GroupBarrier kernscope_GroupBarrier
#include "ascendc/group_barrier.h"
