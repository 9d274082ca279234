// What orders the accesses of a block's threads: barriers, warp calls, and a fence that an atomic or a flag passes on.
//
// Time counts those events. A fence is taken to cover its whole warp, and between blocks its whole block.
#pragma once

#include <array>
#include <memory>
#include <unordered_map>
#include <vector>

#include "abi/thread_indices.h"
#include "machine/clock.h"

namespace kernscope::simt {

inline constexpr uint32_t kMostThreads = 2048;
inline constexpr uint32_t kMostWarps = kMostThreads / warpSize;

// Calls `visit(lane)` for each set bit.
template <class Visit>
void for_each_lane(uint32_t lanes, Visit visit) {
  for (; lanes; lanes &= lanes - 1) visit(__builtin_ctz(lanes));
}

class Order {
 public:
  explicit Order(uint32_t threads) : threads_(threads) {}

  Time now() const { return now_; }
  // What is older lies before a barrier.
  Time barrier() const { return barrier_; }
  // Whether what `earlier` did at `time` is before what `later` does now.
  bool precedes(uint32_t earlier, Time time, uint32_t later) const;

  void pass_barrier();
  // These lanes make a call together. `whole` says that the warp has no others left.
  void meet(uint32_t warp, uint32_t lanes, bool whole);
  // After they have met. A fence for the whole device has the core's clock to pass on.
  void fence(uint32_t warp, uint32_t lanes, const std::shared_ptr<const Clock>& for_device);

  // For an atomic or a signal. Gives what it passes on to other blocks, or null.
  const Clock* release(uint32_t thread, uint64_t address);
  void acquire(uint32_t thread, uint64_t address);

 private:
  // For each warp, the time before which its accesses are known. Never changed, so that threads can share it.
  using Times = std::array<Time, kMostWarps>;
  using Knowledge = std::shared_ptr<const Times>;

  struct ThreadOrder {
    Time met = 0;  // its latest warp call, and who took part
    uint32_t met_lanes = 0;
    Knowledge known;
    Knowledge fenced;
    std::shared_ptr<const Clock> fenced_for_device;
  };

  static Knowledge both(const Knowledge& one, const Knowledge& other);
  ThreadOrder& of(uint32_t thread);

  uint32_t threads_;
  Time now_ = 1;
  Time barrier_ = 1;
  Times whole_meetings_{};
  std::vector<ThreadOrder> by_thread_;  // empty until it is needed
  std::shared_ptr<const Clock> latest_fence_;
  std::shared_ptr<const Clock> fenced_before_barrier_;
  std::unordered_map<uint64_t, Knowledge> released_;
};

}  // namespace kernscope::simt
