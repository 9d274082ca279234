// Calls that the active threads of a warp make together.
#pragma once

#include "abi/threads.h"

namespace kernscope::simt {

// The vendor has overloads and no template, so a narrow integer or an enumerator is taken as an int.
template <class T>
using WarpValue = std::conditional_t<std::is_enum_v<T> || (std::is_integral_v<T> && sizeof(T) < 4), int32_t, T>;

template <class T>
KERNSCOPE_FAST T exchange(const char* api, WarpOp op, T value, int64_t operand = 0, int32_t width = warpSize) {
  static_assert(sizeof(T) <= sizeof(uint64_t), "a warp call takes at most 8 bytes");
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  bits = warp_call(api, op, dtype_of<T>, bits, operand, width);
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof(T));
  return value;
}

}  // namespace kernscope::simt

#define KERNSCOPE_VOTE(Result, name, op)                                                                          \
  inline Result name(int32_t predicate) {                                                                         \
    return kernscope::simt::warp_call(#name, kernscope::simt::WarpOp::op, kernscope::DType::I32, predicate != 0); \
  }
KERNSCOPE_VOTE(int32_t, asc_all, All)
KERNSCOPE_VOTE(int32_t, asc_any, Any)
KERNSCOPE_VOTE(uint32_t, asc_ballot, Ballot)
#undef KERNSCOPE_VOTE

inline uint32_t asc_activemask() {
  return kernscope::simt::warp_call("asc_activemask", kernscope::simt::WarpOp::Active, kernscope::DType::I32, 1);
}

#define KERNSCOPE_SHUFFLE(name, op, Operand)                                                        \
  template <class T, class Value = kernscope::simt::WarpValue<T>>                                   \
  Value name(T var, Operand which, int32_t width = warpSize) {                                      \
    return kernscope::simt::exchange<Value>(#name, kernscope::simt::WarpOp::op, var, which, width); \
  }
KERNSCOPE_SHUFFLE(asc_shfl, Index, int32_t)
KERNSCOPE_SHUFFLE(__shfl, Index, int32_t)
KERNSCOPE_SHUFFLE(asc_shfl_up, Up, uint32_t)
KERNSCOPE_SHUFFLE(asc_shfl_down, Down, uint32_t)
KERNSCOPE_SHUFFLE(asc_shfl_xor, Xor, int32_t)
#undef KERNSCOPE_SHUFFLE

#define KERNSCOPE_REDUCE(name, op)                                                    \
  template <class T, class Value = kernscope::simt::WarpValue<T>>                     \
  Value name(T val) {                                                                 \
    return kernscope::simt::exchange<Value>(#name, kernscope::simt::WarpOp::op, val); \
  }
KERNSCOPE_REDUCE(asc_reduce_add, Add)
KERNSCOPE_REDUCE(asc_reduce_max, Max)
KERNSCOPE_REDUCE(asc_reduce_min, Min)
#undef KERNSCOPE_REDUCE

inline int32_t laneid() { return kernscope::simt::lane(); }
inline int32_t lanemask_eq() { return 1u << laneid(); }
inline int32_t lanemask_lt() { return (1u << laneid()) - 1; }
inline int32_t lanemask_le() { return lanemask_lt() | lanemask_eq(); }
inline int32_t lanemask_gt() { return ~lanemask_le(); }
inline int32_t lanemask_ge() { return ~lanemask_lt(); }
