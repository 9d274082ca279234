// High-level changes of shape and layout.
#pragma once

#include "ascendc/high_level/arguments.h"
#include "kernscope/high_level/shaping.h"

#define KERNSCOPE_BROADCAST(Name)                                                                        \
  template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[dim],          \
            const uint32_t srcShape[dim], const kernscope::Temporary& tmp) {                             \
    using namespace kernscope;                                                                           \
    shaping::broadcast(#Name, plain(dst), plain(src), scratch_in(tmp), {dim, axis, dstShape, srcShape}); \
  }                                                                                                      \
  template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[dim],          \
            const uint32_t srcShape[dim]) {                                                              \
    using namespace kernscope;                                                                           \
    shaping::broadcast(#Name, plain(dst), plain(src), stack_scratch(), {dim, axis, dstShape, srcShape}); \
  }

namespace AscendC {

KERNSCOPE_BROADCAST(Broadcast)
KERNSCOPE_BROADCAST(BroadCast)

}  // namespace AscendC
