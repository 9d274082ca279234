// What an undefined value was found to decide at one place. Each finding-out costs four copies of the process, so it
// is repeated less and less often.
#pragma once

#include <bit>

#include "frontends/simt/influence.h"

namespace kernscope::simt {

inline constexpr uint32_t kAccessesAfterAnUndefinedValue = 1 << 22;

struct Verdict {
  // Counts one more such value.
  bool is_due() {
    constexpr uint32_t kMostDoubts = 4;
    ++values;
    if (influence.steers) return false;
    if (doubted && doubts < kMostDoubts) {
      doubted = false;
      ++doubts;
      return true;
    }
    return std::has_single_bit(values) && (!influence.any() || std::countr_zero(values) % 4 == 0);
  }
  // A value that went unused says nothing against what earlier ones did.
  void add(Influence found) {
    if (found.any()) influence = std::move(found);
  }

  Influence influence;
  uint64_t values = 0;
  bool doubted = false;  // a thread has not made the stores that it foretold
  uint32_t doubts = 0;
};

// They last for one launch.
Verdict& verdict_for(uint64_t key);

}  // namespace kernscope::simt
