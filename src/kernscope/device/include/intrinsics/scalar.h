// Intrinsics: the scalar unit and its cache.
#pragma once

#include "abi/elementwise.h"
#include "abi/project.h"
#include "intrinsics/sync.h"
#include "kernscope/builtins.h"
#include "kernscope/elements.h"

inline int64_t get_block_idx() { return kernscope::identity().group; }
inline int64_t get_block_num() { return kernscope::identity().groups; }
inline int64_t get_subblockid() { return kernscope::identity().sub_block; }
inline int64_t get_subblockdim() { return kernscope::identity().sub_blocks; }
inline int64_t get_coreid() { return kernscope::identity().physical; }
inline int64_t get_sys_cnt() { return kernscope::cycle(); }
inline uint64_t get_imm(uint64_t value) { return value; }
inline int64_t get_arch_ver() { return int64_t{__CCE_AICORE__} << 32; }
inline uint8_t* __get_kfc_workspace_addr() { return kernscope::system_workspace(); }
inline void __set_kfc_workspace_addr(uint8_t* workspace) { kernscope::set_system_workspace(workspace); }
inline void trap() { kernscope::trap("trap", "the kernel calls `Trap`"); }

inline int64_t clz(uint64_t value) { return std::countl_zero(value); }
inline int64_t bcnt1(uint64_t value) { return std::popcount(value); }
inline int64_t bcnt0(uint64_t value) { return std::popcount(~value); }
// The lowest bit with that value, or -1.
inline int64_t sff1(uint64_t value) { return __builtin_ffsll(value) - 1; }
inline int64_t sff0(uint64_t value) { return sff1(~value); }
// How many bits after the sign bit are like it, or -1 if all are.
inline int64_t sflbits(int64_t value) { return value == 0 || value == -1 ? -1 : clz(value < 0 ? ~value : value) - 1; }
inline uint64_t sbitset1(uint64_t value, int64_t bit) { return value | uint64_t{1} << (bit & 63); }
inline uint64_t sbitset0(uint64_t value, int64_t bit) { return value & ~(uint64_t{1} << (bit & 63)); }

#define KERNSCOPE_SCALAR_CONVERSION(name, Target, Mode)                                         \
  inline Target name(float value) {                                                             \
    using namespace kernscope::vector;                                                          \
    return cast_scalar(#name, Rounding::Mode, kernscope::dtype_of<Target>, value).as<Target>(); \
  }
KERNSCOPE_SCALAR_CONVERSION(conv_f322f16o, half, Odd)
KERNSCOPE_SCALAR_CONVERSION(conv_f322s32r, int32_t, Even)
KERNSCOPE_SCALAR_CONVERSION(conv_f322s32a, int32_t, Away)
KERNSCOPE_SCALAR_CONVERSION(conv_f322s32f, int32_t, Floor)
KERNSCOPE_SCALAR_CONVERSION(conv_f322s32c, int32_t, Ceil)

enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

inline void dcci(const volatile void* address, uint64_t lines, uint64_t memory = CACHELINE_ALL) {
  if (memory != CACHELINE_UB) kernscope::flush_cache(lines == SINGLE_CACHE_LINE ? const_cast<void*>(address) : nullptr);
}
inline void dsb(mem_dsb_t) { kernscope::drain_stores(); }

// Prefetching changes speed, never results.
inline void dc_preload(const void*, int64_t) {}
inline void preload(const void*, int64_t = 0) {}
inline void icache_preload(int64_t) {}
inline int64_t get_icache_prl_st() { return 0; }
inline int64_t get_pc() { return reinterpret_cast<int64_t>(__builtin_return_address(0)); }

template <class T>
T ld_dev(T* base, int16_t byte_offset) {
  const kernscope::Place place = kernscope::place_of(reinterpret_cast<uint64_t>(base), kernscope::Space::GM);
  return kernscope::get_element<T>("ld_dev", place + byte_offset, 0, kernscope::Cache::Bypass);
}
template <class T>
void st_dev(std::type_identity_t<T> value, T* base, int16_t byte_offset) {
  if constexpr (std::is_integral_v<T>) {
    // The message of `ffts_cross_core_sync`, sent by the scalar unit, which waits for no pipe.
    if (reinterpret_cast<uint64_t>(base) + byte_offset == kernscope::kFftsAddress)
      return kernscope::cross_core_set("st_dev", value >> 4 & 3, kernscope::Pipe::S, value >> 8 & 0xf);
  }
  const kernscope::Place place = kernscope::place_of(reinterpret_cast<uint64_t>(base), kernscope::Space::GM);
  kernscope::set_element<T>("st_dev", place + byte_offset, 0, value, kernscope::Cache::Bypass);
}

enum atomic_type_t { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum atomic_op_t { ATOMIC_SUM };
// The type is in bits 0 to 2. The operation above it is always a sum.
inline void set_st_atomic_cfg(uint64_t config) { kernscope::registers().atomic_stores = config & 7; }
inline void set_st_atomic_cfg(atomic_type_t type, atomic_op_t) { set_st_atomic_cfg(type); }
inline int64_t get_st_atomic_cfg() { return kernscope::registers().atomic_stores; }

template <class T>
KERNSCOPE_THIN void st_atomic(std::type_identity_t<T> value, T* address) {
  if (!kernscope::registers().atomic_stores) return st_dev(value, address, 0);
  T* target =
      static_cast<T*>(kernscope::scalar_for_atomic("st_atomic", reinterpret_cast<uint64_t>(address), sizeof(T)));
  if (!target) return;
  T sum;  // a local, since a `half` is read and assigned by checked code
  __builtin_memcpy(&sum, target, sizeof(T));
  sum = sum + value;
  __builtin_memcpy(target, &sum, sizeof(T));
}
