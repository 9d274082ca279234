// Mutexes between the pipes of a core.
#pragma once

#include "ascendc/types.h"

namespace AscendC {

using MutexID = uint8_t;

struct Mutex {
  template <pipe_t pipe>
  static void Lock(MutexID id) {
    kernscope::lock_mutex("Mutex::Lock", kernscope::pipe_of(pipe), id);
  }
  template <pipe_t pipe>
  static void Unlock(MutexID id) {
    kernscope::unlock_mutex("Mutex::Unlock", kernscope::pipe_of(pipe), id);
  }
};

inline MutexID AllocMutexID() { return kernscope::take_mutex_id("AllocMutexID"); }
inline void ReleaseMutexID(MutexID id) { kernscope::release_mutex_id("ReleaseMutexID", id); }

}  // namespace AscendC
