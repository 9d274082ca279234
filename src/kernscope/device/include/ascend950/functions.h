// The qualifiers that vector functions on registers and on threads share.
#pragma once

#include "ascendc/types.h"

#define __simd_vf__ __simd_vf__  // the rewriter looks for it
#define __simd_callee__
#define __simt_vf__
#define __simt_callee__
#define __callee__
#define __local_mem__ __ubuf__

namespace AscendC {

constexpr uint32_t VECTOR_REG_WIDTH = kernscope::kRepeatBytes;
constexpr uint32_t VECTOR_REG_WIDTH_2XVL = 2 * VECTOR_REG_WIDTH;
constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }

}  // namespace AscendC
