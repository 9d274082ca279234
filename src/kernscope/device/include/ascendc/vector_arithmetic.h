// Element-wise arithmetic on the vector unit.
#pragma once

#include "ascendc/tensors.h"
#include "kernscope/elementwise.h"

namespace AscendC {

template <class T>
void Add(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count) {
  kernscope::vector::add("Add", kernscope::dtype_of<T>, dst.place, src0.place, src1.place, count);
}

}  // namespace AscendC
