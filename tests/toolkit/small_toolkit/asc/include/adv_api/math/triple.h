// A function that only this library has. It needs temporary space as large as its source.
#pragma once

#include "adv_api/kernel_tiling.h"
#include "kernel_operator.h"

namespace AscendC {

// Only the vendor's compiler tells these two apart by itself.
template <class A, class B>
constexpr bool IsSameTypeV = __is_same(A, B);
using OnStack = const TCubeTiling;
static_assert(!IsSameTypeV<OnStack, const __gm__ TCubeTiling>);

__aicore__ inline void Triple(const LocalTensor<float>& dst, const LocalTensor<float>& src, const LocalTensor<float>& tmp, uint32_t count) {
  ASSERT(only_in_a_cpu_mode(count));
  Add(tmp, src, src, count);
  pipe_barrier(PIPE_V);
  Add(dst, tmp, src, count);
}

}  // namespace AscendC
