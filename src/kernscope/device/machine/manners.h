// What a thread's access is for, where that decides whether an unordered pair is a race. It is kept for each site.
#pragma once

#include "support/basics.h"

namespace kernscope {

enum class Manner : uint8_t {
  Plain,
  Atomic,
  Peek,    // a read that expects atomics beside it: a volatile one, or the one before a compare-and-swap
  Poll,    // a volatile read whose value decides what the thread does next
  Signal,  // a volatile store, or the first after a fence
  Repeat,  // a plain store that has so far only stored what was there already
};

Manner& manner_of(Site site);
// Whether two such accesses to the same bytes may be unordered.
bool may_overlap(Manner one, Manner other);

}  // namespace kernscope
