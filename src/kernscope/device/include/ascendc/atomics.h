// Making the core's later copies to GM atomic.
#pragma once

#include "abi/copy.h"
#include "abi/core.h"
#include "intrinsics/scalar.h"

namespace AscendC {

template <class T>
void SetAtomicType() {
  kernscope::vector::set_atomic_type("SetAtomicType", kernscope::dtype_of<T>);
}

#define KERNSCOPE_SET_ATOMIC(Name, Rule)                               \
  template <class T>                                                   \
  void Name() {                                                        \
    kernscope::vector::set_atomic_type(#Name, kernscope::dtype_of<T>); \
    kernscope::set_atomic_mode(#Name, kernscope::Atomic::Rule);        \
  }
KERNSCOPE_SET_ATOMIC(SetAtomicAdd, Add)
KERNSCOPE_SET_ATOMIC(SetAtomicMax, Max)
KERNSCOPE_SET_ATOMIC(SetAtomicMin, Min)

inline void DisableDmaAtomic() { kernscope::set_atomic_mode("DisableDmaAtomic", kernscope::Atomic::None); }
inline void SetAtomicNone() { DisableDmaAtomic(); }

// For the scalar unit's stores.
enum class AtomicDtype { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum class AtomicOp { ATOMIC_SUM };

template <AtomicDtype type, AtomicOp op>
void SetStoreAtomicConfig() {
  set_st_atomic_cfg(static_cast<uint64_t>(type));
}
inline void GetStoreAtomicConfig(uint16_t& atomicType, uint16_t& atomicOp) {
  atomicType = get_st_atomic_cfg();
  atomicOp = static_cast<uint16_t>(AtomicOp::ATOMIC_SUM);
}

}  // namespace AscendC
