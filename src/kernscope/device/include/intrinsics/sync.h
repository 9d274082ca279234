// Intrinsics: flags and barriers.
#pragma once

#include "abi/ffts.h"
#include "kernscope/builtins.h"

inline void pipe_barrier(pipe_t pipe) { kernscope::barrier("pipe_barrier", pipe); }
inline void set_flag(pipe_t source, pipe_t target, int id) {
  kernscope::set_flag("set_flag", {kernscope::pipe_of(source), kernscope::pipe_of(target)}, id);
}
inline void wait_flag(pipe_t source, pipe_t target, int id) {
  kernscope::wait_flag("wait_flag", {kernscope::pipe_of(source), kernscope::pipe_of(target)}, id);
}

// `config` has the mode in bits 4 and 5, and the flag in bits 8 to 11.
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t config) {
  kernscope::cross_core_set("ffts_cross_core_sync", config >> 4 & 3, kernscope::pipe_of(pipe), config >> 8 & 0xf);
}
inline void wait_flag_dev(int64_t id) { kernscope::cross_core_wait("wait_flag_dev", id); }
// The cross-core flags here need no memory of their own.
inline void set_ffts_base_addr(uint64_t) {}
inline int64_t get_ffts_base_addr() { return kernscope::kFftsAddress; }

// These tell the vendor's sanitizer of a step that the library then makes by itself.
inline void __sync_all_stub(int32_t, bool) {}
inline void __ib_set_stub(int32_t, int32_t, bool) {}
inline void __ib_wait_stub(int32_t, int32_t, bool) {}
