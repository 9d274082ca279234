// Conversions and bit counts on the scalar unit.
#pragma once

#include "ascendc/vector_cast.h"
#include "intrinsics/scalar.h"

namespace AscendC {

template <class T>
constexpr float ToFloat(const T& value) {
  return static_cast<float>(value);
}
inline bfloat16_t ToBfloat16(const float& value) { return value; }
inline bfloat16_t Cast(const float& value) { return value; }
inline float Cast(const bfloat16_t& value) { return value; }

#define KERNSCOPE_SCALAR_CAST(Name)                                                                              \
  template <class T, class U, RoundMode roundMode>                                                               \
  U Name(T value) {                                                                                              \
    using namespace kernscope::vector;                                                                           \
    return cast_scalar(#Name, static_cast<Rounding>(roundMode), kernscope::dtype_of<U>, value).template as<U>(); \
  }
KERNSCOPE_SCALAR_CAST(Cast)
KERNSCOPE_SCALAR_CAST(ScalarCast)

inline int64_t CountLeadingZero(uint64_t value) { return clz(value); }
inline int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }

inline int64_t CountBitsCntSameAsSignBit(int64_t value) { return sflbits(value); }

template <int countValue>
int64_t GetBitCount(uint64_t value) {
  return countValue ? bcnt1(value) : bcnt0(value);
}
template <int countValue>
int64_t ScalarGetCountOfValue(uint64_t value) {
  return GetBitCount<countValue>(value);
}

template <int countValue>
int64_t GetSFFValue(uint64_t value) {
  return countValue ? sff1(value) : sff0(value);
}
template <int countValue>
int64_t ScalarGetSFFValue(uint64_t value) {
  return GetSFFValue<countValue>(value);
}

// A delay changes speed, never results.
template <int count = 1>
void Nop() {}

}  // namespace AscendC
