// Two accesses to the same bytes, of which one writes, and whose order a device would not keep.
#pragma once

#include "machine/history.h"

namespace kernscope {

enum class Hazard : uint8_t {
  Unordered,
  SameGap,     // only the event that an earlier conflict was found to lack orders the two; see `first_pair`
  OnlyByDump,  // only the barriers of `dump` order them
  Unflushed,   // the earlier one is a scalar store that may still be in its core's cache
  SharedLine,  // they are different bytes of one line, which a cache writes back whole
  CachedPoll,  // the read is a poll that would never see the write
  StaleLine,   // the read finds its line in the scalar cache, where `cause` brought it before the write was known
  AfterFree,   // they are unordered, and the earlier one used a tensor that `cause` had freed
  Withdrawn,   // it was given as unordered, and the read has since turned out to be a poll
};

struct Conflict {
  using Sites = std::pair<Site, Site>;

  Stamp earlier;
  Stamp later;
  const Memory* memory;
  Range offsets;  // of the bytes that both touch
  Site owner;     // of the on-chip buffer, if known
  Hazard hazard = Hazard::Unordered;
  Sites first_pair = {};
  Site dump = 0;
  Site cause = 0;

  Sites sites() const { return {earlier.site, later.site}; }
  Range addresses() const { return memory->range(offsets.begin, offsets.end); }
  bool within_one_block() const { return earlier.core == later.core && earlier.block == later.block; }
};

// Tells the observers.
void announce(Conflict conflict, Hazard hazard);

}  // namespace kernscope
