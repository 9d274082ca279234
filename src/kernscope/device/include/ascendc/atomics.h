// Making the core's later copies to GM atomic.
#pragma once

#include "abi/copy.h"
#include "abi/core.h"

namespace AscendC {

template <class T>
void SetAtomicType() {
  kernscope::vector::set_atomic_type("SetAtomicType", kernscope::dtype_of<T>);
}

#define KERNSCOPE_SET_ATOMIC(Name, Rule)                               \
  template <class T>                                                   \
  void Name() {                                                        \
    kernscope::vector::set_atomic_type(#Name, kernscope::dtype_of<T>); \
    kernscope::registers().atomic = kernscope::Atomic::Rule;           \
  }
KERNSCOPE_SET_ATOMIC(SetAtomicAdd, Add)
KERNSCOPE_SET_ATOMIC(SetAtomicMax, Max)
KERNSCOPE_SET_ATOMIC(SetAtomicMin, Min)

inline void DisableDmaAtomic() { kernscope::registers().atomic = kernscope::Atomic::None; }
inline void SetAtomicNone() { DisableDmaAtomic(); }

}  // namespace AscendC
