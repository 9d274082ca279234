// The threads' atomics, and their accesses that go round the data cache.
#pragma once

#include "abi/threads.h"

namespace kernscope::simt {

template <class T>
using Plain = std::type_identity_t<std::remove_cv_t<T>>;

// A pair such as `half2` is updated element by element.
template <class T>
consteval DType element_of() {
  if constexpr (requires(T pair) { pair.y; }) {
    return dtype_of<decltype(T::y)>;
  } else {
    return dtype_of<T>;
  }
}

template <class T>
KERNSCOPE_FAST Plain<T> update(const char* api, AtomicOp op, T* address, Plain<T> value, Plain<T> expected = {}) {
  static_assert(sizeof(T) <= sizeof(uint64_t), "an atomic takes at most 8 bytes");
  AtomicCall call{api, op, element_of<Plain<T>>(), sizeof(T), 0, 0};
  __builtin_memcpy(&call.operand, &value, sizeof(T));
  __builtin_memcpy(&call.expected, &expected, sizeof(T));
  const uint64_t old = atomic(address, call);
  __builtin_memcpy(static_cast<void*>(&value), &old, sizeof(T));
  return value;
}

template <class T>
KERNSCOPE_FAST Plain<T> load(const char* api, Cache cache, T* address) {
  Plain<T> value;
  load(api, cache, &value, address, sizeof(T));
  return value;
}

}  // namespace kernscope::simt

#define KERNSCOPE_ATOMIC(name, op)                                                      \
  template <class T>                                                                    \
  kernscope::simt::Plain<T> name(T* address, kernscope::simt::Plain<T> val) {           \
    return kernscope::simt::update(#name, kernscope::simt::AtomicOp::op, address, val); \
  }
KERNSCOPE_ATOMIC(asc_atomic_add, Add)
KERNSCOPE_ATOMIC(asc_atomic_sub, Sub)
KERNSCOPE_ATOMIC(asc_atomic_exch, Exchange)
KERNSCOPE_ATOMIC(asc_atomic_max, Max)
KERNSCOPE_ATOMIC(asc_atomic_min, Min)
KERNSCOPE_ATOMIC(asc_atomic_inc, Increment)
KERNSCOPE_ATOMIC(asc_atomic_dec, Decrement)
KERNSCOPE_ATOMIC(asc_atomic_and, And)
KERNSCOPE_ATOMIC(asc_atomic_or, Or)
KERNSCOPE_ATOMIC(asc_atomic_xor, Xor)
#undef KERNSCOPE_ATOMIC

template <class T>
kernscope::simt::Plain<T> asc_atomic_cas(T* address, kernscope::simt::Plain<T> compare, kernscope::simt::Plain<T> val) {
  return kernscope::simt::update("asc_atomic_cas", kernscope::simt::AtomicOp::CompareSwap, address, val, compare);
}

template <class T>
kernscope::simt::Plain<T> asc_ldcg(T* address) {
  return kernscope::simt::load("asc_ldcg", kernscope::Cache::Bypass, address);
}
template <class T>
kernscope::simt::Plain<T> asc_ldca(T* address) {
  return kernscope::simt::load("asc_ldca", kernscope::Cache::Through, address);
}
template <class T>
void asc_stcg(T* address, kernscope::simt::Plain<T> val) {
  kernscope::simt::store("asc_stcg", kernscope::Cache::Bypass, address, &val, sizeof(T));
}
template <class T>
void asc_stwt(T* address, kernscope::simt::Plain<T> val) {
  kernscope::simt::store("asc_stwt", kernscope::Cache::Through, address, &val, sizeof(T));
}

inline void asc_dcci_single(void* dst) { kernscope::simt::invalidate("asc_dcci_single", dst); }
inline void asc_dcci_entire(void*) { kernscope::simt::invalidate("asc_dcci_entire", nullptr); }

inline void __builtin_cce_dcci(const volatile void* dst, int64_t entire, int64_t = 0) {
  kernscope::simt::invalidate("__builtin_cce_dcci", entire ? nullptr : dst);
}

inline unsigned __isGlobal(const void* ptr) { return kernscope::simt::space_of(ptr) == kernscope::Space::GM; }
inline unsigned __isUbuf(const void* ptr) { return kernscope::simt::space_of(ptr) == kernscope::Space::UB; }
inline unsigned __isLocal(const void* ptr) { return kernscope::simt::space_of(ptr) == kernscope::Space::None; }

// A pointer already says which memory it is in, so these keep all of its bits.
inline size_t __cvta_generic_to_global(const void* ptr) { return reinterpret_cast<size_t>(ptr); }
inline size_t __cvta_generic_to_local(const void* ptr) { return reinterpret_cast<size_t>(ptr); }
inline void* __cvta_global_to_generic(size_t rawbits) { return reinterpret_cast<void*>(rawbits); }
inline void* __cvta_local_to_generic(size_t rawbits) { return reinterpret_cast<void*>(rawbits); }
// In UB the number is the offset.
inline size_t __cvta_generic_to_ubuf(const void* ptr) { return static_cast<uint32_t>(reinterpret_cast<size_t>(ptr)); }
inline void* __cvta_ubuf_to_generic(size_t rawbits) {
  return reinterpret_cast<void*>(kernscope::pointer_to(kernscope::place_of(rawbits, kernscope::Space::UB)));
}
