// The 950's mutexes. One orders each pipe that locks it after the pipe that unlocked it last, and needs no priming.
#pragma once

#include <memory>

#include "machine/clock.h"

namespace kernscope {

struct Core;

// What an unlock publishes. Behind a stalled pipe, it is made later than it is issued.
struct Release {
  Pipe pipe;
  bool made = false;
  Clock clock = {};
};

std::shared_ptr<Release> release_on(Core& core, Site site, Pipe pipe);
// It does not order a pipe against itself. `release` may be null.
void acquire_on(Core& core, Site site, Pipe pipe, const std::shared_ptr<Release>& release);

// One block's.
struct Mutexes {
  static constexpr uint32_t kForUsers = 28;

  struct Mutex {
    std::shared_ptr<Release> last;
    Site locked_at = 0;
    Pipe holder = Pipe::S;
    bool misused = false;
  };

  // Tells the observers of those that are still locked.
  void end_block() const;

  Mutex by_id[kForUsers];
  uint32_t taken_ids = 0;  // a bit for each that `AllocMutexID` has handed out
};

}  // namespace kernscope
