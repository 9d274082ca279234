// A warp call acts on the threads that are active, which on a device are those that took the same branches. Here they
// are those that wait at the same place in the same round of each loop. The group that is furthest behind goes first,
// so that the branches join again.
#include "frontends/simt/block.h"
#include "frontends/simt/verdicts.h"
#include "machine/launch.h"
#include "machine/trial.h"
#include "observers/wording.h"

namespace kernscope::simt {
namespace {

constexpr uint64_t kGarbage = 0xdeadbeefdeadbeef;

// Unoptimised code lies in memory in the order of its source.
std::strong_ordering compare_places(const Thread& one, const Thread& other) {
  for (uint32_t level = 0; level < std::min(one.depth, other.depth); ++level) {
    if (one.loops[level].key != other.loops[level].key) break;
    if (const auto order = one.loops[level].round <=> other.loops[level].round; order != 0) return order;
  }
  if (one.parked_at == other.parked_at) return std::strong_ordering::equal;
  const std::vector<uintptr_t>& mine = all_stacks()[one.parked_at->site].returns;
  const std::vector<uintptr_t>& theirs = all_stacks()[other.parked_at->site].returns;
  return std::lexicographical_compare_three_way(mine.rbegin(), mine.rend(), theirs.rbegin(), theirs.rend());
}

uint32_t source_of(const WarpRequest& request, int64_t lane) {
  const int64_t first = lane / request.width * request.width;
  int64_t source = lane ^ (request.operand & (warpSize - 1));
  if (request.op == WarpOp::Index) source = first + (request.operand & (request.width - 1));
  if (request.op == WarpOp::Up) source = lane - request.operand < first ? lane : lane - request.operand;
  if (request.op == WarpOp::Down) source = lane + request.operand;
  return source < first + request.width ? source : lane;
}

template <class T>
T combined(WarpOp op, T a, T b) {
  if (op == WarpOp::Add) return a + b;
  if (a != a) return b;  // NOLINT(misc-redundant-expression): NaN loses
  return (op == WarpOp::Max ? b > a : b < a) ? b : a;
}

// Neighbours first, as a tree.
template <class T>
uint64_t reduced(WarpOp op, const Thread* threads, uint32_t lanes) {
  T values[warpSize] = {};
  for_each_lane(lanes, [&](uint32_t lane) { values[lane] = Scalar{threads[lane].request.bits}.as<T>(); });
  for (uint32_t step = 1; step < warpSize; step *= 2) {
    for (uint32_t lane = 0; lane < warpSize; lane += 2 * step) {
      if (!(lanes >> (lane + step) & 1)) continue;
      values[lane] = lanes >> lane & 1 ? combined(op, values[lane], values[lane + step]) : values[lane + step];
      lanes |= 1u << lane;
    }
  }
  return Scalar::of(values[0]).bits;
}

uint64_t shared_result(const WarpRequest& request, const Thread* threads, uint32_t lanes) {
  if (request.op >= WarpOp::Add) {
    if (request.type == DType::F32) return reduced<float>(request.op, threads, lanes);
    if (request.type == DType::F16) return reduced<half>(request.op, threads, lanes);
    return request.type == DType::I32 ? reduced<int32_t>(request.op, threads, lanes)
                                      : reduced<uint32_t>(request.op, threads, lanes);
  }
  uint32_t votes = 0;
  for_each_lane(lanes, [&](uint32_t lane) { votes |= uint32_t{threads[lane].request.bits != 0} << lane; });
  if (request.op == WarpOp::All) return votes == lanes;
  return request.op == WarpOp::Any ? votes != 0 : votes;
}

}  // namespace

void Block::begin_round() {
  Thread& thread = state_of(current_);
  const uint64_t key = hash_of_stack(reinterpret_cast<uintptr_t>(__builtin_frame_address(0)), 0);
  const bool again = thread.depth < thread.loops.size() && thread.loops[thread.depth].key == key;
  const uint32_t round = again ? thread.loops[thread.depth].round + 1 : 0;
  thread.loops.resize(thread.depth++);
  thread.loops.push_back({key, round});
}

void Block::end_round() { --state_of(current_).depth; }

uint64_t Block::wait_for_warp(const char* api, const WarpRequest& request) {
  spend(core_, 1);
  Thread& thread = state_of(current_);
  thread.request = request;
  if (probe && request.kind == WarpRequest::Kind::Call) probe->on_warp_call(current_);
  warps_[current_ / warpSize].meeting |= 1u << current_ % warpSize;
  park(State::AtWarpCall, &points_.at(__builtin_frame_address(0), api, Mode::Read));
  return thread.request.bits;
}

uint32_t Block::earliest_group(uint32_t warp, uint32_t lanes) {
  const Thread* threads = &threads_[size_t{warp} * warpSize];
  uint32_t group = 0;
  for_each_lane(lanes, [&](uint32_t lane) {
    const auto order = group ? compare_places(threads[lane], threads[std::countr_zero(group)]) : 0 <=> 1;
    if (order < 0) group = 0;
    if (order <= 0) group |= 1u << lane;
  });
  return group;
}

// False if all of them have to wait on.
bool Block::serve_warp(uint32_t index) {
  Warp& warp = warps_[index];
  Thread* threads = &threads_[size_t{index} * warpSize];
  uint32_t lanes = warp.meeting;
  if (warp.paused) {  // those may yet come to a call, but they may also be waiting for a thread at a fence
    for_each_lane(warp.meeting, [&](uint32_t lane) {
      if (threads[lane].request.kind == WarpRequest::Kind::Call) lanes &= ~(1u << lane);
    });
    if (!lanes) return false;
  }
  lanes = earliest_group(index, lanes);
  warp.meeting &= ~lanes;
  warp.ready = lanes;
  order_.meet(index, lanes, lanes == warp.live);
  const WarpRequest request = threads[std::countr_zero(lanes)].request;
  if (request.kind != WarpRequest::Kind::Call) {
    order_.fence(index, lanes, request.kind == WarpRequest::Kind::DeviceFence ? fence_for_device() : nullptr);
    for_each_lane(lanes, [&](uint32_t lane) { threads[lane].signals_next = true; });
  } else if (request.op >= WarpOp::Index && request.op <= WarpOp::Xor) {
    shuffle(index, lanes);
  } else {
    const uint64_t result = shared_result(request, threads, lanes);
    for_each_lane(lanes, [&](uint32_t lane) { threads[lane].request.bits = result; });
  }
  return true;
}

void Block::shuffle(uint32_t warp, uint32_t lanes) {
  Thread* threads = &threads_[size_t{warp} * warpSize];
  uint64_t values[warpSize];
  for_each_lane(lanes, [&](uint32_t lane) { values[lane] = threads[lane].request.bits; });
  uint32_t unserved = 0;
  for_each_lane(lanes, [&](uint32_t lane) {
    const uint32_t source = source_of(threads[lane].request, lane);
    const bool active = lanes >> source & 1;
    threads[lane].request.bits = active ? values[source] : kGarbage;
    unserved |= uint32_t{!active} << lane;
  });
  if (unserved && !in_trial) judge_inactive_sources(warp, unserved);
}

// Reductions over part of a warp do this in lanes whose results they drop, so it is a fault only if the value is used.
void Block::judge_inactive_sources(uint32_t warp, uint32_t lanes) {
  Thread* threads = &threads_[size_t{warp} * warpSize];
  const uint32_t lane = std::countr_zero(lanes);
  const uint32_t thread = warp * warpSize + lane;
  const Point& point = *threads[lane].parked_at;
  const auto give = [&](uint64_t bits) { for_each_lane(lanes, [&](uint32_t to) { threads[to].request.bits = bits; }); };
  Verdict& verdict = verdict_for(point.key * 31 + lanes);
  if (verdict.is_due()) {
    verdict.add(influence_on(thread, kAccessesAfterAnUndefinedValue,
                             [&](uint8_t byte) { give(byte * (UINT64_MAX / UINT8_MAX)); }));
    if (probe) return probe->on_warp_call(thread);
    give(kGarbage);
  }
  if (!verdict.influence.any()) return;
  report({"uninitialized-read", Severity::Error, point.site}, [&](Finding& finding) {
    const uint32_t source = source_of(threads[lane].request, lane);
    finding.message = actor(point.site) + " takes a value from a lane that is not active, and the value is used";
    finding.spots = {{point.site, text("thread %s reads lane %u", name_of_thread(thread).c_str(), source)}};
    finding.facts.strings("threads", {name_of_thread(thread)}).number("lane", source);
    finding.notes = {"that lane has ended, has taken another branch, or lies past the end of the block"};
    finding.help = "let the whole warp make the call, with a neutral value in the spare lanes";
  });
}

}  // namespace kernscope::simt
