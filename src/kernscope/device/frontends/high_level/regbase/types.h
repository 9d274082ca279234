// The sets of element types that the 950's high-level functions take.
#pragma once

#include "arch/architecture.h"

namespace kernscope::regbase {

inline constexpr TypeSet kFloats = kHalfOrFloat | type_set(DType::BF16);
inline constexpr TypeSet kWideIntegers = type_set(DType::I32, DType::U32, DType::I64, DType::U64);
inline constexpr TypeSet kIntegers = k8Bit | type_set(DType::I16, DType::U16) | kWideIntegers;
inline constexpr TypeSet kNumbers = kFloats | kIntegers;

}  // namespace kernscope::regbase
