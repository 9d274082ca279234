#include "frontends/simt/block.h"

#include <numeric>
#include <random>

#include "machine/launch.h"
#include "machine/trial.h"
#include "support/settings.h"
#include "support/text.h"

namespace kernscope::simt {

constinit thread_local Block* running_block = nullptr;

namespace {

constexpr uint32_t kFirstSlice = 1 << 20;
// Each core that stops in mid-block holds on to its threads' stacks, so cores change places only when they must.
constexpr uint64_t kStepsOfACoreSlice = 1 << 26;
constexpr uint32_t kSweepsOfACoreSlice = 64;
constexpr uint64_t kPauseSteps = 128;

}  // namespace

Block::Block(Core& core, const Issue& issue, dim3 extents, Body body)
    : VectorFunction(core, issue),
      extents_(extents),
      count_(extents.x * extents.y * extents.z),
      body_(body),
      view_(kernscope_threads[core.id]),
      views_(count_),
      warp_order_(divide_up(count_, warpSize)),
      slice_(kFirstSlice),
      order_(count_),
      cache_(core.local<DataCache>()),
      checks_races_(settings().check_races) {
  std::iota(warp_order_.begin(), warp_order_.end(), 0);
  if (settings().seed) std::ranges::shuffle(warp_order_, std::minstd_rand(settings().seed + core.identity.block));
  for (const uint32_t warp : warp_order_) {
    const uint32_t lanes = std::min<uint32_t>(count_ - warp * warpSize, warpSize);
    warps_[warp].live = warps_[warp].ready = UINT32_MAX >> (warpSize - lanes);
  }
  view_ = {views_.data(), count_, 0, {extents.x, extents.y, extents.z}, 0};
  running_block = this;
  blockDim = extents;
  cache_.advance(core.pipes.clock(Pipe::V));
}

Block::~Block() {
  view_ = {};
  running_block = nullptr;
  threadIdx = {0, 0, 0};
}

void Block::run() {
  core_.next_checkpoint = std::min(core_.steps + kStepsOfACoreSlice, settings().step_limit + 1);
  enter(next_thread());
  fiber_ = &Fiber::take(run_on_fiber, issue_.site);
  switch_stacks(core_context_, fiber_->context);
  hand_over_all();
}

void Block::run_on_fiber() {
  Block& block = *running_block;
  Fiber& own = *block.fiber_;
  while (true) {
    block.body_.run(block.body_.closure);
    block.end_thread();
    const uint32_t next = block.next_thread();
    if (next == kNobody) own.leave(block.core_context_);
    const bool parked = block.views_[next].state != State::Waiting;
    block.enter(next);
    if (parked) own.leave(block.threads_[next].fiber->context);
  }
}

inline dim3 Block::index_of(uint32_t thread) const {
  if (thread < extents_.x) return {thread, 0, 0};
  const uint32_t row = thread / extents_.x;
  return {thread % extents_.x, row % extents_.y, row / extents_.y};
}

std::string Block::name_of_thread(uint32_t thread) const {
  const dim3 index = index_of(thread);
  return text("(%u, %u, %u)", index.x, index.y, index.z);
}

Thread& Block::state_of(uint32_t thread) {
  if (threads_.empty()) threads_.resize(count_);
  return threads_[thread];
}

inline void Block::enter(uint32_t thread) {
  view_.running = current_ = thread;
  views_[thread].state = State::Running;
  threadIdx = index_of(thread);
  ++turn_;
  slice_left_ = slice_;
  last_.point = nullptr;
  between_threads_ = false;
  careful_ = !threads_.empty() && threads_[thread].needs_care();
}

inline void Block::end_thread() {
  if (watched_.point) settle_store();
  if (careful_) drop_taints(threads_[current_]);
  Warp& warp = warps_[current_ / warpSize];
  warp.live &= ~(1u << current_ % warpSize);
  views_[current_].state = State::Ended;
  between_threads_ = true;
  ++progress_;
  if (probe) probe->on_end(current_, !warp.live);
}

__attribute__((noinline)) void Block::park(State state, const Point* at) {
  if (watched_.point) settle_store();
  if (probe) probe->settle();
  const uint32_t self = current_;
  Thread& thread = state_of(self);
  Fiber& own = *fiber_;
  const uintptr_t own_frame = thread_frame;
  thread.fiber = &own;
  thread.parked_at = at;
  const auto* record = static_cast<const uintptr_t*>(__builtin_frame_address(0));
  const auto callers_stack = reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa());
  views_[self] = {state, at ? at->site : 0, record[1], callers_stack, record[0], own.context.top, 0};
  between_threads_ = true;

  const uint32_t next = next_thread();
  const bool parked = views_[next].state != State::Waiting;
  enter(next);
  if (next == self) return;
  fiber_ = parked ? threads_[next].fiber : &Fiber::take(run_on_fiber, issue_.site);
  switch_stacks(own.context, fiber_->context);
  fiber_ = &own;
  thread_frame = own_frame;
}

inline uint32_t Block::next_thread() {
  while (true) {
    const uint32_t index = warp_order_[cursor_];
    Warp& warp = warps_[index];
    if (warp.ready) [[likely]] {
      const uint32_t lane = std::countr_zero(warp.ready);
      warp.ready &= warp.ready - 1;
      return index * warpSize + lane;
    }
    if (warp.meeting && serve_warp(index)) continue;
    if (++cursor_ < warp_order_.size()) continue;
    cursor_ = 0;
    if (!end_sweep()) return kNobody;
  }
}

// Every thread has ended or waits. False if none is left.
bool Block::end_sweep() {
  bool any_paused = false;
  for (const uint32_t index : warp_order_) {
    any_paused |= warps_[index].paused != 0;
    warps_[index].ready = std::exchange(warps_[index].paused, 0);
  }
  const bool stuck = std::exchange(progress_at_sweep_, progress_) == progress_;
  if (any_paused && (stuck || ++sweeps_ % kSweepsOfACoreSlice == 0)) yield_core();
  if (any_paused) return true;
  if (!at_barrier_) return false;
  release_barrier();
  return true;
}

void Block::yield_core() {
  if (probe) probe->finish();
  if (in_trial) end_trial();
  hand_over_all();
  core_.launch->scheduler.checkpoint(core_);
  core_.next_checkpoint = std::min(core_.steps + kStepsOfACoreSlice, settings().step_limit + 1);
}

void Block::pause(const Point* at) {
  if (probe) probe->on_pause(current_);
  spend(core_, kPauseSteps);
  warps_[current_ / warpSize].paused |= 1u << current_ % warpSize;
  park(State::Paused, at);
}

// A plain read may be a poll too. That is a race, which can be reported only if the writer gets its turn.
void Block::use_up_slice() {
  constexpr uint32_t kLaterSlices = 1 << 14;
  slice_left_ = slice_ = kLaterSlices;
  ++progress_;
  warps_[current_ / warpSize].paused |= 1u << current_ % warpSize;
  park(State::Paused, last_.point);
}

void Block::wait_at_barrier(const char* api) {
  spend(core_, 1);
  ++at_barrier_;
  park(State::AtBarrier, &points_.at(__builtin_frame_address(0), api, Mode::Read));
}

void Block::release_barrier() {
  uint32_t first = kNobody;
  uint32_t elsewhere = kNobody;
  uint32_t ended = kNobody;
  for (uint32_t thread = 0; thread < count_; ++thread) {
    if (views_[thread].state == State::Ended) {
      ended = std::min(ended, thread);
    } else if (first == kNobody) {
      first = thread;
    } else if (views_[thread].site != views_[first].site) {
      elsewhere = std::min(elsewhere, thread);
    }
  }
  const Site site = views_[first].site;
  const auto waits = [&](uint32_t thread) { return "thread " + name_of_thread(thread) + " waits here"; };
  if (elsewhere != kNobody && !in_trial) {
    report({"divergent-barrier", Severity::Error, site, views_[elsewhere].site}, [&](Finding& finding) {
      finding.message = "the threads of a block wait at different barriers";
      finding.spots = {{site, waits(first)}, {views_[elsewhere].site, waits(elsewhere)}};
      finding.facts.strings("threads", {name_of_thread(first), name_of_thread(elsewhere)});
      finding.notes = {"the run goes on as if the two were one barrier"};
      finding.help = "move the barrier out of the branch, and give every thread the same number of rounds";
    });
  } else if (ended != kNobody && !in_trial) {
    report({"divergent-barrier", Severity::Error, site}, [&](Finding& finding) {
      finding.message = text("%u of the block's %u threads end without reaching %s", count_ - at_barrier_, count_,
                             actor(site).c_str());
      finding.spots = {{site, waits(first) + " for thread " + name_of_thread(ended)}};
      finding.facts.strings("threads", {name_of_thread(first), name_of_thread(ended)});
      finding.notes = {"the documentation says that the block then hangs; the run goes on with those that came"};
      finding.help = "let threads past the end skip the work, and not the barrier";
    });
  }
  at_barrier_ = 0;
  order_.pass_barrier();
  for (const uint32_t index : warp_order_) warps_[index].ready = warps_[index].live;
}

void Block::annotate(Finding& finding) const {
  const std::string_view kind = finding.kind;
  if (kind == "core-race" && finding.severity == Severity::Error) {
    finding.help =
        "give each block its own range, or use atomics; to pass data on, store it, call `asc_threadfence`, and then "
        "set a flag with an atomic";
  }
  if (kind == "deadlock" && !core_.launch->geometry.run_threads) {
    finding.notes.emplace_back(
        "kernscope runs threads to their end before the code behind their call, so they cannot wait for that code");
  }
  if (between_threads_ || kind == "thread-race") return;
  finding.facts.strings("threads", {name_of_thread(current_)});
  finding.notes.push_back(text("first in thread %s of block (%u, %u, %u)", name_of_thread(current_).c_str(), blockIdx.x,
                               blockIdx.y, blockIdx.z));
}

}  // namespace kernscope::simt
