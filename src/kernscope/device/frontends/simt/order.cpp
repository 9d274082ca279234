#include "frontends/simt/order.h"

#include "support/basics.h"

namespace kernscope::simt {

Order::ThreadOrder& Order::of(uint32_t thread) {
  if (by_thread_.empty()) by_thread_.resize(threads_);
  return by_thread_[thread];
}

Order::Knowledge Order::both(const Knowledge& one, const Knowledge& other) {
  if (!one || !other || one == other) return one ? one : other;
  Times times;
  for (uint32_t warp = 0; warp < kMostWarps; ++warp) times[warp] = std::max((*one)[warp], (*other)[warp]);
  if (times == *one) return one;
  return times == *other ? other : std::make_shared<const Times>(times);
}

bool Order::precedes(uint32_t earlier, Time time, uint32_t later) const {
  const uint32_t warp = earlier / warpSize;
  const bool same_warp = warp == later / warpSize;
  if (earlier == later || time < barrier_ || (same_warp && time < whole_meetings_[warp])) return true;
  if (by_thread_.empty()) return false;
  const ThreadOrder& thread = by_thread_[later];
  if (same_warp && time < thread.met && thread.met_lanes >> earlier % warpSize & 1) return true;
  return thread.known && time < (*thread.known)[warp];
}

void Order::pass_barrier() {
  barrier_ = ++now_;
  fenced_before_barrier_ = latest_fence_;
}

void Order::meet(uint32_t warp, uint32_t lanes, bool whole) {
  ++now_;
  if (whole) whole_meetings_[warp] = now_;
  if (whole && released_.empty()) return;
  Knowledge known;
  for_each_lane(lanes, [&](uint32_t lane) { known = both(known, of(warp * warpSize + lane).known); });
  for_each_lane(lanes, [&](uint32_t lane) {
    ThreadOrder& thread = of(warp * warpSize + lane);
    thread.met = now_;
    thread.met_lanes = lanes;
    if (thread.known != known) thread.known = known;
  });
}

void Order::fence(uint32_t warp, uint32_t lanes, const std::shared_ptr<const Clock>& for_device) {
  const Knowledge& known = of(warp * warpSize + __builtin_ctz(lanes)).known;
  Times times = known ? *known : Times{};
  times[warp] = now_;
  const auto fenced = std::make_shared<const Times>(times);
  if (for_device) latest_fence_ = for_device;
  for_each_lane(lanes, [&](uint32_t lane) {
    ThreadOrder& thread = of(warp * warpSize + lane);
    thread.fenced = fenced;
    if (for_device) thread.fenced_for_device = for_device;
  });
}

const Clock* Order::release(uint32_t thread, uint64_t address) {
  if (by_thread_.empty()) return nullptr;
  const ThreadOrder& own = by_thread_[thread];
  if (own.fenced) released_[address] = both(released_[address], own.fenced);
  const Clock* mine = own.fenced_for_device.get();
  const Clock* shared = fenced_before_barrier_.get();
  if (!mine || !shared) return mine ? mine : shared;
  return mine->own[lane_of(Pipe::V)] > shared->own[lane_of(Pipe::V)] ? mine : shared;
}

void Order::acquire(uint32_t thread, uint64_t address) {
  if (released_.empty()) return;
  if (const auto found = released_.find(address); found != released_.end())
    of(thread).known = both(of(thread).known, found->second);
}

}  // namespace kernscope::simt
