// The C API's synchronisation, identity, atomics and scalar calls.
#pragma once

#include "kernel_operator.h"

#define KERNSCOPE_SYNC_FORM(name)            \
  template <class... Arguments>              \
  void name##_sync(Arguments... arguments) { \
    name(arguments...);                      \
    kernscope::drain_pipes();                \
  }

inline void asc_init() { AscendC::InitSocState(); }
inline void asc_sync() { kernscope::drain_pipes(); }
inline void asc_sync_vec() { kernscope::drain_pipes(); }
inline void asc_sync_pipe(pipe_t pipe) { kernscope::barrier("asc_sync_pipe", pipe); }
inline void asc_sync_data_barrier(mem_dsb_t memory) { dsb(memory); }

inline void asc_sync_notify(pipe_t pipe, pipe_t tpipe, int id) {
  kernscope::set_flag("asc_sync_notify", {kernscope::pipe_of(pipe), kernscope::pipe_of(tpipe)}, id);
}
inline void asc_sync_wait(pipe_t pipe, pipe_t tpipe, int id) {
  kernscope::wait_flag("asc_sync_wait", {kernscope::pipe_of(pipe), kernscope::pipe_of(tpipe)}, id);
}

#define KERNSCOPE_AWAIT_PIPE(name, Source)                                                                      \
  inline void name(int /* id */) {                                                                              \
    for (int target = 0; target < kernscope::kPipes; ++target) {                                                \
      kernscope::order_pipes_privately(#name, {kernscope::Pipe::Source, static_cast<kernscope::Pipe>(target)}); \
    }                                                                                                           \
  }
KERNSCOPE_AWAIT_PIPE(asc_sync_mte2, MTE2)
KERNSCOPE_AWAIT_PIPE(asc_sync_mte3, MTE3)

inline void asc_sync_block_arrive(pipe_t pipe, int64_t flag_id) {
  kernscope::cross_core_set("asc_sync_block_arrive", 2, kernscope::pipe_of(pipe), flag_id);
}
inline void asc_sync_block_wait(pipe_t, int64_t flag_id) { kernscope::cross_core_wait("asc_sync_block_wait", flag_id); }

inline int64_t asc_get_block_idx() { return get_block_idx(); }
inline int64_t asc_get_block_num() { return get_block_num(); }
inline int64_t asc_get_sub_block_id() { return get_subblockid(); }
inline int64_t asc_get_sub_block_num() { return get_subblockdim(); }
inline int64_t asc_get_core_id() { return get_coreid(); }
inline int64_t asc_get_system_cycle() { return get_sys_cnt(); }
inline uint64_t asc_get_phy_buf_addr(uint64_t offset) { return offset; }
inline void asc_get_arch_ver(uint32_t& core_version) { AscendC::GetArchVersion(core_version); }
inline void asc_set_ffts_base_addr(uint64_t config) { set_ffts_base_addr(config); }

inline void asc_dcci_single(const void* dst) { dcci(dst, SINGLE_CACHE_LINE); }
inline void asc_ub_dcci_single(const void* dst) { dcci(dst, SINGLE_CACHE_LINE, CACHELINE_UB); }
inline void asc_dcci_entire_all() { dcci(nullptr, ENTIRE_DATA_CACHE); }
inline void asc_dcci_entire_out() { dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_OUT); }
inline void asc_dcci_entire_ub() { dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_UB); }
inline void asc_dcci_entire_atomic() { dcci(nullptr, ENTIRE_DATA_CACHE, CACHELINE_ATOMIC); }

// Prefetching changes speed, never results.
inline void asc_datacache_preload(const void*, int64_t) {}
inline void asc_icache_preload(const void*, int64_t) {}
inline int64_t asc_get_icache_preload_status() { return AscendC::GetICachePreloadStatus(); }

inline void asc_set_atomic_none() { set_atomic_none(); }
#define KERNSCOPE_ATOMIC_TYPES(name, Call)                     \
  inline void name##_int8() { AscendC::Call<int8_t>(); }       \
  inline void name##_int16() { AscendC::Call<int16_t>(); }     \
  inline void name##_int() { AscendC::Call<int32_t>(); }       \
  inline void name##_float16() { AscendC::Call<half>(); }      \
  inline void name##_bfloat() { AscendC::Call<bfloat16_t>(); } \
  inline void name##_float() { AscendC::Call<float>(); }
KERNSCOPE_ATOMIC_TYPES(asc_set_atomic_add, SetAtomicAdd)
KERNSCOPE_ATOMIC_TYPES(asc_set_atomic_max, SetAtomicMax)
KERNSCOPE_ATOMIC_TYPES(asc_set_atomic_min, SetAtomicMin)

inline uint64_t asc_set_nthbit(uint64_t bits, int64_t idx) { return bits | uint64_t{1} << (idx & 63); }
inline uint64_t asc_clear_nthbit(uint64_t bits, int64_t idx) { return bits & ~(uint64_t{1} << (idx & 63)); }
inline int64_t asc_clz(uint64_t value) { return AscendC::CountLeadingZero(value); }
inline int64_t asc_ffs(uint64_t value) { return AscendC::GetSFFValue<1>(value); }
inline int64_t asc_ffz(uint64_t value) { return AscendC::GetSFFValue<0>(value); }
inline int64_t asc_popc(uint64_t value) { return AscendC::GetBitCount<1>(value); }
inline int64_t asc_zero_bits_cnt(uint64_t value) { return AscendC::GetBitCount<0>(value); }
inline int64_t asc_sflbits(int64_t value) { return AscendC::CountBitsCntSameAsSignBit(value); }
