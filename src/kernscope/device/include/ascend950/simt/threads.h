// Starting threads, and what orders them: barriers and fences.
#pragma once

#include "abi/buffers.h"
#include "abi/thread_frame.h"
#include "abi/threads.h"

#define LAUNCH_BOUND(threads) __launch_bounds__(threads)
#define __align__(bytes) __attribute__((aligned(bytes)))

namespace cce {
using ::dim3;
}

namespace kernscope {

// `<<<>>>` with four places launches a kernel that is all threads.
inline void configure_launch(dim3 grid, dim3 threads, uint64_t dynamic_ub_bytes, void* stream) {
  simt::configure_grid(grid, threads, dynamic_ub_bytes, stream);
}

namespace simt {

template <auto kFunction, class... Arguments>
void call(const char* api, dim3 threads, Arguments... arguments) {
  uses_core_with<Space::UB>();
  const auto thread = [=]() KERNSCOPE_THIN {
    mark_thread_frame();
    kFunction(arguments...);
  };
  using Thread = decltype(thread);
  call_threads(api, threads, {[](const void* closure) { (*(Thread*)closure)(); }, &thread, sizeof(thread)});
}

struct Round {
  KERNSCOPE_FAST constexpr Round() {
    if (!__builtin_is_constant_evaluated()) begin_round();
  }
  KERNSCOPE_FAST constexpr ~Round() {
    if (!__builtin_is_constant_evaluated()) end_round();
  }
};

// Only the footprint analysis has it.
void mark_dynamic_area(Where where);

template <class Array>
KERNSCOPE_THIN Array& dynamic_array([[maybe_unused]] Where where = {}) {
  uses_core_with<Space::UB>();
#ifdef KERNSCOPE_FOOTPRINT
  mark_dynamic_area(where);
#endif
  return *static_cast<Array*>(dynamic_ub());
}

}  // namespace simt
}  // namespace kernscope

template <auto kFunction, class... Arguments>
void asc_vf_call(dim3 threads, Arguments&&... arguments) {
  kernscope::simt::call<kFunction>("asc_vf_call", threads, arguments...);
}

inline void asc_syncthreads() { kernscope::simt::synchronize("asc_syncthreads"); }
inline void asc_threadfence() { kernscope::simt::fence("asc_threadfence", kernscope::simt::Scope::Device); }
inline void asc_threadfence_block() { kernscope::simt::fence("asc_threadfence_block", kernscope::simt::Scope::Block); }
// The compiler's own names for the same.
inline void __syncthreads() { kernscope::simt::synchronize("__syncthreads"); }
inline void __threadfence() { kernscope::simt::fence("__threadfence", kernscope::simt::Scope::Device); }

inline void asc_nop() { kernscope::simt::idle(); }
