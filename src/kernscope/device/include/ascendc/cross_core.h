// Flags and barriers between cores.
#pragma once

#include "abi/pipe_waits.h"
#include "ascendc/group_barrier.h"
#include "ascendc/system.h"
#include "kernscope/soft_sync.h"

namespace AscendC {

template <uint8_t modeId, pipe_t pipe>
void CrossCoreSetFlag(uint16_t flagId) {
  if (pipe == PIPE_ALL) return kernscope::bad_argument("CrossCoreSetFlag", "it cannot be set on `PIPE_ALL`");
  kernscope::cross_core_set("CrossCoreSetFlag", modeId, kernscope::pipe_of(pipe), flagId);
}

template <uint8_t modeId = 0, pipe_t pipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t flagId) {
#if __NPU_ARCH__ == 3510
  if (pipe == PIPE_ALL) return kernscope::bad_argument("CrossCoreWaitFlag", "it cannot wait on `PIPE_ALL`");
  kernscope::cross_core_wait_on("CrossCoreWaitFlag", modeId, kernscope::pipe_of(pipe), flagId);
#else
  kernscope::cross_core_wait("CrossCoreWaitFlag", flagId);
#endif
}

template <pipe_t pipe>
void NotifyEvent(uint16_t flagId) {
  kernscope::cross_core_set("NotifyEvent", 2, kernscope::pipe_of(pipe), flagId);
}

template <pipe_t pipe = PIPE_S>
void WaitEvent(uint16_t flagId) {
  kernscope::cross_core_wait("WaitEvent", flagId);
}

template <bool isAIVOnly = true>
void SyncAll() {
  kernscope::sync_all(isAIVOnly);
}

template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace, int32_t usedCores = 0) {
  kernscope::soft_barrier(gmWorkspace.place, ubWorkspace.place, usedCores);
}

template <bool isAIVOnly = true>
void IBSet(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace, int32_t blockIdx,
           int32_t eventID) {
  kernscope::set_block_flag(gmWorkspace.place, ubWorkspace.place, isAIVOnly, blockIdx, eventID);
}

template <bool isAIVOnly = true>
void IBWait(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace, int32_t blockIdx,
            int32_t eventID) {
  kernscope::await_block_flag(gmWorkspace.place, ubWorkspace.place, isAIVOnly, blockIdx, eventID);
}

inline void InitDetermineComputeWorkspace(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace) {
  kernscope::start_turns(gmWorkspace.place, ubWorkspace.place);
}
inline void WaitPreBlock(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace) {
  kernscope::await_turn(gmWorkspace.place, ubWorkspace.place);
}
inline void NotifyNextBlock(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace) {
  kernscope::pass_turn(gmWorkspace.place, ubWorkspace.place);
}

}  // namespace AscendC
