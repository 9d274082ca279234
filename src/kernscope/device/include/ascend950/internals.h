// Names from inside the vendor's headers and compiler. They are not documented, and the 950's kernels use them.
#pragma once

#include "ascendc/standard.h"
#include "intrinsics/not_modelled.h"

namespace {
constexpr uint32_t TWO = 2, THREE = 3, FOUR = 4;
}

constexpr int32_t get_repeat_ceiling(int32_t count, int32_t lanes) { return AscendC::CeilDivision(count, lanes); }

// The address of the launch's packed arguments.
KERNSCOPE_NOT_MODELLED(get_para_base)

namespace AscendC {

constexpr uint32_t ONE_BLOCK_SIZE = kernscope::kBlockBytes;

}  // namespace AscendC
