// The older spellings of the threads' indices, barriers, atomics and warp calls, in `AscendC::Simt`.
#pragma once

#include "ascend950/simt/memory.h"
#include "ascend950/simt/threads.h"
#include "ascend950/simt/warps.h"
#include "ascendc/debugging.h"

namespace AscendC::Simt {

using Dim3 = dim3;
using ::kernscope_printf;
using __asc_aicore::PRINTF;

template <auto kFunction, class... Arguments>
void VF_CALL(Dim3 threads, Arguments&&... arguments) {
  kernscope::simt::call<kFunction>("Simt::VF_CALL", threads, arguments...);
}

template <int32_t dim = 0>
KERNSCOPE_THIN uint32_t GetThreadIdx() {
  static_assert(dim >= 0 && dim <= 2, "a thread has three indices");
  return dim == 0 ? threadIdx.x : dim == 1 ? threadIdx.y : threadIdx.z;
}

template <int32_t dim = 0>
KERNSCOPE_THIN uint32_t GetThreadNum() {
  static_assert(dim >= 0 && dim <= 2, "a thread has three indices");
  return dim == 0 ? blockDim.x : dim == 1 ? blockDim.y : blockDim.z;
}

KERNSCOPE_THIN inline uint32_t GetBlockIdx() { return blockIdx.x; }
KERNSCOPE_THIN inline uint32_t GetBlockNum() { return gridDim.x; }
KERNSCOPE_THIN inline int32_t GetWarpSize() { return warpSize; }

inline void ThreadBarrier() { kernscope::simt::synchronize("Simt::ThreadBarrier"); }
inline void ThreadFence() { kernscope::simt::fence("Simt::ThreadFence", kernscope::simt::Scope::Device); }

#define KERNSCOPE_ATOMIC(name, op)                                                               \
  template <class T>                                                                             \
  kernscope::simt::Plain<T> name(T* address, kernscope::simt::Plain<T> val) {                    \
    return kernscope::simt::update("Simt::" #name, kernscope::simt::AtomicOp::op, address, val); \
  }
KERNSCOPE_ATOMIC(AtomicAdd, Add)
KERNSCOPE_ATOMIC(AtomicSub, Sub)
KERNSCOPE_ATOMIC(AtomicExch, Exchange)
KERNSCOPE_ATOMIC(AtomicMax, Max)
KERNSCOPE_ATOMIC(AtomicMin, Min)
KERNSCOPE_ATOMIC(AtomicInc, Increment)
KERNSCOPE_ATOMIC(AtomicDec, Decrement)
KERNSCOPE_ATOMIC(AtomicAnd, And)
KERNSCOPE_ATOMIC(AtomicOr, Or)
KERNSCOPE_ATOMIC(AtomicXor, Xor)
#undef KERNSCOPE_ATOMIC

template <class T>
kernscope::simt::Plain<T> AtomicCas(T* address, kernscope::simt::Plain<T> compare, kernscope::simt::Plain<T> val) {
  return kernscope::simt::update("Simt::AtomicCas", kernscope::simt::AtomicOp::CompareSwap, address, val, compare);
}

inline int32_t WarpAllSync(int32_t predicate) { return asc_all(predicate); }
inline int32_t WarpAnySync(int32_t predicate) { return asc_any(predicate); }
inline uint32_t WarpBallotSync(int32_t predicate) { return asc_ballot(predicate); }
inline uint32_t WarpActiveMask() { return asc_activemask(); }

#define KERNSCOPE_SHUFFLE(name, op, Operand)                                                          \
  template <class T>                                                                                  \
  T name(T var, Operand which, int32_t width = warpSize) {                                            \
    return kernscope::simt::exchange("Simt::" #name, kernscope::simt::WarpOp::op, var, which, width); \
  }
KERNSCOPE_SHUFFLE(WarpShflSync, Index, int32_t)
KERNSCOPE_SHUFFLE(WarpShflXorSync, Xor, int32_t)
KERNSCOPE_SHUFFLE(WarpShflUpSync, Up, uint32_t)
KERNSCOPE_SHUFFLE(WarpShflDownSync, Down, uint32_t)
#undef KERNSCOPE_SHUFFLE

#define KERNSCOPE_REDUCE(name, op)                                                      \
  template <class T>                                                                    \
  T name(T val) {                                                                       \
    return kernscope::simt::exchange("Simt::" #name, kernscope::simt::WarpOp::op, val); \
  }
KERNSCOPE_REDUCE(WarpReduceAddSync, Add)
KERNSCOPE_REDUCE(WarpReduceMaxSync, Max)
KERNSCOPE_REDUCE(WarpReduceMinSync, Min)
#undef KERNSCOPE_REDUCE

}  // namespace AscendC::Simt
