#include "machine/manners.h"

#include <algorithm>
#include <deque>

namespace kernscope {

Manner& manner_of(Site site) {
  static std::deque<Manner>& manners = *new std::deque<Manner>;
  if (manners.size() <= site) manners.resize(site + 1, Manner::Plain);
  return manners[site];
}

bool may_overlap(Manner one, Manner other) {
  const auto [low, high] = std::minmax(one, other);
  if (low == Manner::Atomic) return high != Manner::Repeat;
  return low == Manner::Poll && high == Manner::Signal;
}

}  // namespace kernscope
