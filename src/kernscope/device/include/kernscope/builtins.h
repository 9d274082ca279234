// What the vendor's compiler supplies with no include.
#pragma once

#include <type_traits>

#include "abi/core.h"
#include "abi/sync.h"

#ifndef __ARM_FP16_FORMAT_IEEE  // ARM's own headers need the compiler's type
#define __fp16 half
#endif

// These survive preprocessing, for the rewriter to read and remove. Our own headers must not use them.
#define __global__ __global__
#define __aicore__ __aicore__
#define __vector__ __vector__
#define __cube__ __cube__
#define __mix__ __mix__
#define __schedmode__ __schedmode__
#define __ubuf__ __ubuf__
#define __cbuf__ __cbuf__
#define __ca__ __ca__
#define __cb__ __cb__
#define __cc__ __cc__
#define __kfc_workspace__ __kfc_workspace__
#define KERNEL_TASK_TYPE_DEFAULT(type) __kernscope_task_type__(type)

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#define __BLOCK_LOCAL__ thread_local
#define __bf16 bfloat16_t
#define __gm__
#define __fbuf__
#define __biasbuf__
#define __host__
#define __host_aicore__
#define __tiling_data_ptr__
#define __forceinline__ inline
#define __noinline__
#define __sync_alias__
#define __check_sync_alias__
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };
enum event_t : int { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

namespace kernscope {

constexpr Pipe pipe_of(pipe_t pipe) { return pipe == PIPE_FIX ? Pipe::FIX : static_cast<Pipe>(pipe); }

inline void barrier(const char* api, pipe_t pipe) {
  pipe == PIPE_ALL ? drain_pipes() : pipe_barrier(api, pipe_of(pipe));
}

template <class T>
concept Number = std::is_arithmetic_v<T> || dtype_of<T> == DType::F16;

}  // namespace kernscope

// The empty pack makes these lose to any other `min` and `max` that the user has brought in.
template <class A, class B, class... None>
  requires(kernscope::Number<A> && kernscope::Number<B> && sizeof...(None) == 0)
constexpr std::common_type_t<A, B> min(A a, B b, None...) {
  using Common = std::common_type_t<A, B>;
  return Common(b) < Common(a) ? b : a;
}

template <class A, class B, class... None>
  requires(kernscope::Number<A> && kernscope::Number<B> && sizeof...(None) == 0)
constexpr std::common_type_t<A, B> max(A a, B b, None...) {
  using Common = std::common_type_t<A, B>;
  return Common(a) < Common(b) ? b : a;
}

template <class T>
constexpr T convert_from_bytes(const uint8_t* bytes) {
  struct {
    uint8_t at[sizeof(T)];
  } copy{};
  for (size_t index = 0; index < sizeof(T); ++index) copy.at[index] = bytes[index];
  return std::bit_cast<T>(copy);
}
