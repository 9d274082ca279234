// The numbers of element-wise arithmetic, where registers have rules of their own.
#pragma once

#include "frontends/reg/elements.h"

namespace kernscope::reg {

// `scalar` stands in for a null `b`. For an operation that reads its target, `result` starts as what that held.
void evaluate_lanes(const Arithmetic& how, Values& result, const Values& a, const Values* b, Scalar scalar);

// NaN goes through, and -0 is less than +0.
template <class T>
bool beats(Op max_or_min, T challenger, T holder) {
  if constexpr (std::is_floating_point_v<T>) {
    if (holder != holder || challenger != challenger) return holder == holder;
    if (challenger == holder) return beats(max_or_min, !__builtin_signbit(challenger), !__builtin_signbit(holder));
  }
  return max_or_min == Op::Max ? challenger > holder : challenger < holder;
}

}  // namespace kernscope::reg
