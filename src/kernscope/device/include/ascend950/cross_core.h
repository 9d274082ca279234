// A barrier between chosen pipes of all vector cores, and the scalar unit's atomic updates of GM.
#pragma once

#include "abi/tensor_extras.h"
#include "ascendc/cross_core.h"

namespace AscendC {

struct SyncAllConfig {
  pipe_t triggerPipe;
  pipe_t waitPipe;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

template <bool isAIVOnly, const SyncAllConfig& config>
void SyncAll() {
  using namespace kernscope;
  if (!isAIVOnly) return SyncAll<false>();
  if (config.triggerPipe == PIPE_ALL) drain_pipes();
  sync_vector_cores(config.triggerPipe == PIPE_ALL ? Pipe::MTE3 : pipe_of(config.triggerPipe),
                    config.waitPipe == PIPE_ALL ? Pipe::S : pipe_of(config.waitPipe));
}

#define KERNSCOPE_SCALAR_ATOMIC(Name, Rule)                                                                    \
  template <class T>                                                                                           \
  T Name(T* address, std::type_identity_t<T> value) {                                                          \
    using namespace kernscope;                                                                                 \
    return vector::update(#Name, Op::Rule, dtype_of<T>, address, Scalar::of(value), nullptr).template as<T>(); \
  }
KERNSCOPE_SCALAR_ATOMIC(AtomicAdd, Add)
KERNSCOPE_SCALAR_ATOMIC(AtomicMax, Max)
KERNSCOPE_SCALAR_ATOMIC(AtomicMin, Min)
KERNSCOPE_SCALAR_ATOMIC(AtomicExch, Fill)

template <class T>
T AtomicCas(T* address, std::type_identity_t<T> value1, std::type_identity_t<T> value2) {
  using namespace kernscope;
  const Scalar expected = Scalar::of(value1);
  return vector::update("AtomicCas", Op::Fill, dtype_of<T>, address, Scalar::of(value2), &expected).template as<T>();
}

}  // namespace AscendC
