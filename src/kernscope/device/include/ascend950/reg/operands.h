// How the calls that compute on registers hand their arguments to the runtime.
#pragma once

#include "abi/reg/arithmetic.h"
#include "ascend950/reg/types.h"

namespace kernscope::reg {

template <class R>
concept Tensor = requires { R::REG_NUM; };
template <class T>
concept Number = !Tensor<T>;

template <class R>
inline constexpr Shape shape_of = {dtype_of<typename R::ActualT>, R::REG_NUM};
template <class T>
inline constexpr Shape shape_of<Vector<T>> = {dtype_of<T>};

template <AscendC::Reg::MaskMergeMode kMode>
inline constexpr Merge merge_of = kMode == AscendC::Reg::MaskMergeMode::MERGING ? Merge::Merging : Merge::Zeroing;

// A float of 8 bits or less is given as its bits.
template <class T, class U>
KERNSCOPE_FAST Scalar scalar_for(U value) {
  using Held = std::conditional_t<sizeof(T) == 1 && !std::is_integral_v<T>, U, T>;
  const Held held = static_cast<Held>(value);
  Scalar scalar{0};
  __builtin_memcpy(&scalar.bits, &held, sizeof(held));
  return scalar;
}

}  // namespace kernscope::reg
