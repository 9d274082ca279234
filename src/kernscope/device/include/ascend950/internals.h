// Names from inside the vendor's headers and compiler. They are not documented, and the 950's kernels use them.
#pragma once

#include "ascend950/reg/casts.h"
#include "ascendc/assertions.h"
#include "ascendc/standard.h"

namespace {
constexpr uint32_t TWO = 2, THREE = 3, FOUR = 4;
}

constexpr int32_t get_repeat_ceiling(int32_t count, int32_t lanes) { return AscendC::CeilDivision(count, lanes); }

// The address of the launch's packed arguments.
#define get_para_base() (::kernscope::unsupported("`get_para_base`"), uint64_t{})

#define ASSERT_MSG(condition, ...) KERNSCOPE_ASSERT("ASSERT_MSG", #condition, condition, __VA_ARGS__)

namespace AscendC {

inline constexpr Reg::CastTrait layoutZSatSMrgZRndR = {Reg::RegLayout::ZERO, Reg::SatMode::SAT,
                                                       Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};

constexpr uint32_t ONE_BLOCK_SIZE = kernscope::kBlockBytes;

}  // namespace AscendC
