// Hand-made flags in GM: one core writes a word, and another loops until it sees it.
#pragma once

#include "machine/clock.h"

namespace kernscope {

struct Core;

// Larger reads and writes are data, whatever loop they stand in.
inline constexpr uint64_t kLargestFlagBytes = 4096;

class Polling {
 public:
  void enter_loop();
  void leave_loop() { --loops_; }
  bool in_loop() const { return loops_ != 0; }
  void cache_flushed() { cached_repeats_ = 0; }

  // Before a read of GM in a wait loop: once the loop only repeats itself, sleeps until another core writes GM.
  void pace(Core& core, Site site, uint64_t address, bool cached);
  // When no core can run, a sleeping poller goes on for a while, in case its loop has a time-out.
  bool give_last_chance();

 private:
  uint32_t loops_ = 0;
  uint64_t seen_[128] = {};
  uint64_t seen_writes_ = 0;
  uint32_t repeats_ = 0;
  uint32_t cached_repeats_ = 0;
  bool asleep_ = false;
  bool last_chance_ = false;
};

// Keeps what the writer knew, for a poll that sees these bytes.
void note_global_write(Core& core, Pipe pipe, uint64_t begin, uint64_t end, bool atomic);
void acquire_flag_writes(Core& core, Pipe pipe, uint64_t begin, uint64_t end);
void forget_flag_writes();

}  // namespace kernscope
