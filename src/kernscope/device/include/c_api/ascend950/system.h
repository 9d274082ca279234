// The C API's mutexes and special registers on the 950.
#pragma once

#include "c_api/system.h"

enum ascMutexExecuteMode { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };

inline void asc_lock(pipe_t pipe, uint32_t mutex_id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK) {
  if (mode != ASC_LOCK_BLOCK) kernscope::unsupported("`asc_lock` with `ASC_LOCK_NON_BLOCK`");
  kernscope::lock_mutex("asc_lock", kernscope::pipe_of(pipe), mutex_id);
}
inline void asc_unlock(pipe_t pipe, uint32_t mutex_id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK) {
  if (mode != ASC_LOCK_BLOCK) kernscope::unsupported("`asc_unlock` with `ASC_LOCK_NON_BLOCK`");
  kernscope::unlock_mutex("asc_unlock", kernscope::pipe_of(pipe), mutex_id);
}

constexpr int64_t asc_get_vf_len() { return AscendC::GetVecLen(); }
inline int64_t asc_get_ctrl() { return kernscope::control::read(); }
inline void asc_set_ctrl(uint64_t config) { kernscope::control::write("asc_set_ctrl", config); }
inline int64_t asc_get_ar_spr() { return AscendC::GetSpr<AscendC::SpecialPurposeReg::AR>(); }
inline int64_t asc_get_squeeze_status() { return asc_get_ar_spr(); }
inline void asc_clear_ar_spr() { AscendC::Reg::ClearSpr<AscendC::SpecialPurposeReg::AR>(); }
