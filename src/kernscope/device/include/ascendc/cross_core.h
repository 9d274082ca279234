// Flags and barriers between cores.
#pragma once

#include "ascendc/system.h"

namespace AscendC {

template <uint8_t modeId, pipe_t pipe>
void CrossCoreSetFlag(uint16_t flagId) {
  if (pipe == PIPE_ALL) return kernscope::bad_argument("CrossCoreSetFlag", "it cannot be set on `PIPE_ALL`");
  kernscope::cross_core_set("CrossCoreSetFlag", modeId, kernscope::pipe_of(pipe), flagId);
}

template <uint8_t modeId = 0, pipe_t pipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t flagId) {
  kernscope::cross_core_wait("CrossCoreWaitFlag", flagId);
}

template <bool isAIVOnly = true>
void SyncAll() {
  kernscope::sync_all(isAIVOnly);
}

}  // namespace AscendC
