// Asks what a kernel would do, by running one core ahead in a copy of the process.
//
// A read that races with a write could as well have seen the old bytes. It is a poll if the core, shown the old bytes,
// comes back to them for ever and does nothing new, and if it moves on once it is shown the present ones.
#pragma once

#include <functional>
#include <span>

#include "machine/small_writes.h"

namespace kernscope {

struct TrialResult {
  enum class Verdict : uint8_t {
    NoPoll,
    StillWaiting,  // it goes round with either contents: a poll that is not yet satisfied, or a long loop
    Poll,
  };

  Verdict verdict = Verdict::NoPoll;
  bool through_cache = false;  // each round reads a line of the scalar cache that nothing has dropped
  std::vector<Site> loop;      // the sites of the round
};

// Called just before the running core reads `range`. In the copies, it returns with `in_trial` set, and the caller goes
// on with the read.
TrialResult try_with_old_contents(Range range, std::span<const std::byte> old_contents);

// Whether it matters to the core which of these values it is given. For each one, `give` is called and a copy runs on
// for a while; all that the copies touch and write is compared. In the copies, it returns false with `in_trial` set.
bool changes_what_follows(std::span<const uint64_t> values, const std::function<void(uint64_t)>& give);

// What the machine tells a copy. It checks nothing, reports nothing, and ends as soon as the answer is known.
extern bool in_trial;
void trial_access(Site site, Mode mode, Range range, bool cached);
void trial_cache_flush(uint64_t address);
// The core has ended, failed, or begun to wait for something else.
[[noreturn]] void end_trial();

}  // namespace kernscope
