// What the 950's scalar unit can convert, and ask about UB.
#pragma once

#include "abi/small_floats.h"
#include "abi/tensor_extras.h"
#include "ascendc/scalar.h"

namespace AscendC {

// Of a pair of 4-bit floats, the first.
template <kernscope::DType kType>
float ToFloat(const kernscope::numbers::SmallFloat<kType>& value) {
  return kernscope::decode_small_float(kType, value.bits);
}

template <class T, class U = float>
  requires(kernscope::is_small_float(kernscope::dtype_of<T>))
U Cast(T value) {
  return ToFloat(value);
}

constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
inline uint32_t GetRuntimeUBSize() { return kernscope::vector::ub_bytes_of_launch("GetRuntimeUBSize"); }

}  // namespace AscendC
