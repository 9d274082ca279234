// Flags and barriers within a core.
#pragma once

#include "ascendc/types.h"

namespace AscendC {

template <HardEvent event>
void SetFlag(int32_t eventID) {
  kernscope::set_flag("SetFlag", kernscope::event_of(event), eventID);
}

template <HardEvent event>
void WaitFlag(int32_t eventID) {
  kernscope::wait_flag("WaitFlag", kernscope::event_of(event), eventID);
}

template <pipe_t pipe>
void PipeBarrier() {
  kernscope::barrier("PipeBarrier", pipe);
}

inline void Barrier() { kernscope::drain_stores(); }

template <pipe_t src, pipe_t dst>
class TQueSync {
 public:
  void SetFlag(TEventID id) { kernscope::set_flag("SetFlag", kEvent, id); }
  void WaitFlag(TEventID id) { kernscope::wait_flag("WaitFlag", kEvent, id); }

 private:
  static constexpr kernscope::Event kEvent{kernscope::pipe_of(src), kernscope::pipe_of(dst)};
};

enum class MemDsbT { ALL, DDR, UB, SEQ };

template <MemDsbT memory>
void DataSyncBarrier() {
  kernscope::drain_stores();
}

// These let a launch start before the one ahead has ended. Launches here never overlap, which is the order they ask
// for.
template <pipe_t AIV_PIPE = PIPE_MTE3, pipe_t AIC_PIPE = PIPE_FIX, bool FORCE = false>
void SetNextTaskStart() {}
template <bool FORCE = false>
void WaitPreTaskEnd() {}

}  // namespace AscendC
