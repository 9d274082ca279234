#include "machine/clock.h"

namespace kernscope {
namespace {

bool covers(const std::vector<LaneTimes>& a, const std::vector<LaneTimes>& b) {
  if (a.size() < b.size()) return false;
  bool behind = false;
  for (size_t core = 0; core < b.size(); ++core) {
    for (int lane = 0; lane < kLanes; ++lane) behind |= a[core][lane] < b[core][lane];
  }
  return !behind;
}

}  // namespace

LaunchTimes joined(const LaunchTimes& a, const LaunchTimes& b) {
  if (!a || !b) return a ? a : b;
  if (covers(*b, *a)) return b;  // of two equal ones take `b`, so that the next join compares pointers only
  if (covers(*a, *b)) return a;
  std::vector<LaneTimes> times = *a;
  times.resize(std::max(a->size(), b->size()));
  for (size_t core = 0; core < b->size(); ++core) raise_to(times[core], (*b)[core]);
  return std::make_shared<const std::vector<LaneTimes>>(std::move(times));
}

LaunchTimes Clock::published(uint32_t core) const {
  std::vector<LaneTimes> times = others ? *others : std::vector<LaneTimes>();
  times.resize(std::max<size_t>(times.size(), core + 1));
  raise_to(times[core], own);
  return std::make_shared<const std::vector<LaneTimes>>(std::move(times));
}

void Clock::acquire(uint32_t core, const LaunchTimes& times) {
  if (!times) return;
  others = joined(others, times);
  if (core < times->size()) raise_to(own, (*times)[core]);
}

}  // namespace kernscope
