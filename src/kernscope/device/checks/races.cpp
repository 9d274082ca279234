#include "checks/races.h"

#include <bit>

#include "checks/race_findings.h"
#include "checks/trial.h"
#include "machine/launch.h"
#include "machine/settings.h"

namespace kernscope {
namespace {

constexpr uint32_t kWholeCell = UINT32_MAX;

uint32_t byte_bits(uint64_t first, uint64_t count) { return (count == 32 ? kWholeCell : (1u << count) - 1) << first; }

bool conflicts(Mode a, Mode b) { return a != b || a == Mode::Write; }

// Judges one access against the past of each cell that it touches, and adds it to that past.
class Observer {
 public:
  Observer(Core& core, Memory& memory, const Stamp& stamp, Site owner, Range extent)
      : core_(core),
        memory_(memory),
        stamp_(stamp),
        owner_(owner),
        extent_(extent),
        clock_(core.pipes.clock(stamp.pipe)) {
    if (!memory.histories.empty()) return;
    memory.histories.reset(divide_up(memory.padded, kBlockBytes), 0);
    active_launch->touched.push_back(&memory);
  }

  void touch(uint64_t begin, uint64_t end) {
    while (begin < end) {
      const uint64_t cell = begin / kBlockBytes;
      const uint64_t first = begin % kBlockBytes;
      const uint64_t count = std::min(end - begin, kBlockBytes - first);
      const uint64_t cells = count < kBlockBytes ? 1 : memory_.histories.run_end(cell, end / kBlockBytes) - cell;
      const uint64_t stop = count < kBlockBytes ? begin + count : begin + cells * kBlockBytes;
      const HistoryId from = memory_.histories.at(cell);
      const uint32_t bytes = byte_bits(first, count);
      Transition& known = transition_for(from, bytes, stamp_.site);
      if (known.from != from || known.bytes != bytes || known.stamp != stamp_) {
        remember(known, {from, bytes, stamp_, advance(history(from), bytes, begin, stop)});
      }
      replace_history(memory_, cell, cell + cells, from, known.to);
      begin = stop;
    }
  }

  // A cache writes back whole lines, so a cached store undoes another core's write to other bytes of its line.
  void check_line(uint64_t offset) {
    const uint64_t line = offset / kCacheLineBytes * kCacheLineBytes;
    for (uint64_t start = line; start < std::min(line + kCacheLineBytes, memory_.padded); start += kBlockBytes) {
      for (const PastAccess& past : history(memory_.histories.at(start / kBlockBytes))) {
        const Stamp& other = past.stamp;
        if (other.mode == Mode::Read || same_block(other)) continue;
        if (!other.is(Stamp::kCached) && !stamp_.is(Stamp::kCached)) continue;
        if (other.is(Stamp::kDirty) || !follows(other))
          report_shared_line(conflict(other, line, line + kCacheLineBytes));
      }
    }
  }

 private:
  // Blocks that take turns on one core could as well have run side by side.
  bool same_block(const Stamp& other) const { return other.core == core_.id && other.time > core_.pipes.block_start(); }

  bool follows(const Stamp& other) const {
    if (!same_block(other)) return other.core != core_.id && clock_.known(other.core, other.lane()) >= other.time;
    if (other.pipe == stamp_.pipe) {
      if (other.pipe == Pipe::S || other.time == stamp_.time) return true;
      if (other.is(Stamp::kInOrder) && stamp_.is(Stamp::kInOrder)) return true;
    }
    return clock_.own[other.lane()] >= other.time;
  }

  bool compiler_orders(const Stamp& other) const {
    if (!active_launch->kernel.auto_sync || !core_.is_vector()) return false;
    if (!other.is(Stamp::kTensor) || !stamp_.is(Stamp::kTensor)) return false;
    return other.pipe == Pipe::S || stamp_.pipe == Pipe::S || (other.pipe == Pipe::V && stamp_.pipe == Pipe::V);
  }

  Conflict conflict(const Stamp& other, uint64_t begin, uint64_t end) const {
    return {other, stamp_, memory_, begin, end, owner_};
  }

  // Whether the event that this instruction was just found to lack would order `other` too, through a third pipe.
  bool about_to_follow(const Stamp& other) const {
    for (int source = 0; source < kPipes && core_.races.pending; ++source) {
      const RaceState::Repair& repair = core_.races.repairs[source][lane_of(stamp_.pipe)];
      const Time known = core_.pipes.clock(static_cast<Pipe>(source)).own[other.lane()];
      if (repair.finding && !repair.applied && known >= other.time) return true;
    }
    return false;
  }

  void judge(const Conflict& pair) {
    const Stamp& other = pair.earlier;
    if (in_trial) return;
    const bool ordered = follows(other);
    const bool may_poll = other.is(Stamp::kMayPoll) || stamp_.is(Stamp::kMayPoll);
    const bool safe = (ordered || (same_block(other) && compiler_orders(other))) && !other.is(Stamp::kDirty);
    const bool own_cache = same_block(other) && other.pipe == Pipe::S && stamp_.pipe == Pipe::S;
    if (may_poll && !safe && !own_cache && active_launch->flags.excuses(core_, pair, extent_)) return;
    if (!same_block(other)) {
      Finding* race = ordered ? nullptr : report_core_race(pair);
      if (race && may_poll) active_launch->flags.reported(pair, *race);
      if (ordered && other.is(Stamp::kDirty)) report_unflushed(pair);
      return;
    }
    RaceState& state = core_.races;
    RaceState::Repair& repair = state.repairs[lane_of(other.pipe)][lane_of(stamp_.pipe)];
    const bool supposed = repair.finding && other.time > repair.after && other.time <= repair.until;
    if (!ordered && compiler_orders(other)) {
      clock_.join(core_.pipes.completion(other.pipe));
    } else if (supposed && other.time != stamp_.time && !compiler_orders(other)) {
      return extend_pipe_race(*repair.finding, pair);
    } else if (!ordered && other.time < state.last_dump.time) {
      return report_hidden_race(pair, state.last_dump.site);
    } else if (!ordered && !about_to_follow(other)) {
      repair = {&report_pipe_race(pair), clock_.own[other.lane()], core_.pipes.now()};
      state.any_repair = state.pending = true;
      return;
    }
    if (other.is(Stamp::kDirty) && stamp_.pipe != Pipe::S) report_unflushed(pair);
  }

  // Whether any later access that races with `other` must also race with this one.
  bool supersedes(const Stamp& other) const {
    if (stamp_.mode == Mode::Write) return true;
    if (other.mode != stamp_.mode) return false;
    // The write half of an in-place instruction has yet to be judged against the reads before it.
    return (same_block(other) && other.pipe == stamp_.pipe && !stamp_.is(Stamp::kRewritten)) || follows(other);
  }

  HistoryId advance(const History& past, uint32_t bytes, uint64_t begin, uint64_t end) {
    static History next;
    next.clear();
    uint32_t merged = bytes;
    uint32_t earlier_blocks = 0;
    for (auto entry = past.rbegin(); entry != past.rend(); ++entry) {  // the latest access names the missing event best
      const uint32_t shared = entry->bytes & bytes;
      if (!shared || entry->stamp == stamp_ || !conflicts(entry->stamp.mode, stamp_.mode)) continue;
      judge(conflict(entry->stamp, begin / kBlockBytes * kBlockBytes + std::countr_zero(shared),
                     (end - 1) / kBlockBytes * kBlockBytes + std::bit_width(shared)));
    }
    for (PastAccess entry : past) {
      const Stamp& other = entry.stamp;
      if (other == stamp_) {
        merged |= entry.bytes;
        continue;
      }
      if (entry.bytes & bytes && supersedes(other)) entry.bytes &= ~bytes;
      // One such access by the core's earlier blocks stands for them all, so that the list stays short.
      if (other.core == core_.id && other.mode == stamp_.mode && !same_block(other) && other.traits == stamp_.traits) {
        entry.bytes &= ~std::exchange(earlier_blocks, earlier_blocks | entry.bytes);
      }
      if (entry.bytes) next.push_back(entry);
    }
    next.push_back({stamp_, merged});
    return new_history(next);
  }

  Core& core_;
  Memory& memory_;
  const Stamp stamp_;
  const Site owner_;
  const Range extent_;
  Clock& clock_;
};

Stamp stamp_for(const Core& core, Time time, Site site, Pipe pipe, Mode mode, int traits) {
  return {time, site, core.identity.block, static_cast<uint8_t>(core.id), pipe, mode, static_cast<uint8_t>(traits)};
}

// True for a read that could be a poll.
bool follow_flags(Core& core, Site site, Pipe pipe, Mode mode, const Memory& memory, Range extent) {
  const bool small = extent.bytes() <= kLargestFlagBytes;
  if (mode != Mode::Read) {
    core.polling.after_write();
    if (small) active_launch->flags.writes.add(core, site, pipe, mode, memory, extent);
    return false;
  }
  core.polling.before_read(core, site, extent.begin);
  if (small) active_launch->flags.before_read(core, site, pipe, extent);
  return small;
}

// The stores in a line count as made now, when other cores can first see them.
void write_back(Core& core, uint64_t line) {
  Memory* memory = global_near(line);
  if (!memory || memory->histories.empty()) return;
  const uint64_t offset = line - memory->address_of(0);
  for (uint64_t start = offset; start < std::min(offset + kCacheLineBytes, memory->padded); start += kBlockBytes) {
    const uint64_t cell = start / kBlockBytes;
    const HistoryId from = memory->histories.at(cell);
    History list = history(from);
    for (PastAccess& past : list) {
      if (past.stamp.core != core.id || !past.stamp.is(Stamp::kDirty)) continue;
      past.stamp.traits &= ~Stamp::kDirty;
      past.stamp.time = core.pipes.now();
    }
    replace_history(*memory, cell, cell + 1, from, new_history(list));
  }
  active_launch->flags.writes.written_back(core, {line, line + kCacheLineBytes});
}

// Then it has been judged already, and would add nothing to the history.
bool repeats_last_access(const Memory& memory, const Stamp& stamp, uint64_t begin, uint64_t end) {
  if (memory.histories.empty() || begin / kBlockBytes != (end - 1) / kBlockBytes) return false;
  const History& past = history(memory.histories.at(begin / kBlockBytes));
  return !past.empty() && past.back().stamp == stamp &&
         !(byte_bits(begin % kBlockBytes, end - begin) & ~past.back().bytes);
}

bool any_cached_store = false;

}  // namespace

void RaceState::drained() {
  if (std::exchange(any_repair, false)) std::fill_n(&repairs[0][0], kPipes * kPipes, Repair{});
}

void RaceState::apply_repairs(Core& core, Pipe pipe) {
  pending = false;
  for (int source = 0; source < kPipes; ++source) {
    Repair& repair = repairs[source][lane_of(pipe)];
    if (!repair.finding || std::exchange(repair.applied, true)) continue;
    Clock supposed = core.pipes.completion(static_cast<Pipe>(source));
    if (source == lane_of(pipe)) repair.until = --supposed.own[source];  // a barrier before this instruction, not after
    core.pipes.clock(pipe).join(supposed);
  }
}

void observe(Core& core, const Issue& issue, const Access& access) {
  if (access.low == access.high || !access.observed) return;
  Memory& memory = *access.memory;
  const bool global = memory.space == Space::GM;
  const Range extent = memory.range(access.low, access.high);
  if (in_trial) return trial_access(issue.site, access.mode, extent, false);
  const bool may_poll = global && follow_flags(core, issue.site, issue.pipe, access.mode, memory, extent);
  if (!settings().check_races) return;
  const int traits = access.place.tensor * Stamp::kTensor | may_poll * Stamp::kMayPoll |
                     access.in_order * Stamp::kInOrder | access.rewritten * Stamp::kRewritten;
  Observer observer(core, memory, stamp_for(core, issue.time, issue.site, issue.pipe, access.mode, traits),
                    access.place.owner, extent);
  const bool near_cached_stores = global && access.mode != Mode::Read && any_cached_store;
  for_each_run(access, [&](int64_t start, uint64_t bytes) {
    observer.touch(start, start + bytes);
    if (near_cached_stores) observer.check_line(start), observer.check_line(start + bytes - 1);
  });
}

void observe_scalar(Core& core, Site site, Memory& memory, uint64_t begin, uint64_t end, Mode mode, bool tensor,
                    Cache cache) {
  const bool global = memory.space == Space::GM;
  const bool cached = global && cache == Cache::Through;
  const bool dirty = cached && mode == Mode::Write;
  const Range extent = memory.range(begin, end);
  if (in_trial) return trial_access(site, mode, extent, cached);
  const bool may_poll = global && follow_flags(core, site, Pipe::S, mode, memory, extent);
  if (!settings().check_races) return;
  const int traits = tensor * Stamp::kTensor | may_poll * Stamp::kMayPoll | dirty * (Stamp::kDirty | Stamp::kCached);
  const Stamp stamp = stamp_for(core, core.pipes.now(), site, Pipe::S, mode, traits);
  if (repeats_last_access(memory, stamp, begin, end)) return;
  Observer observer(core, memory, stamp, 0, extent);
  observer.touch(begin, end);
  for (uint64_t offset = begin; dirty && offset < end; offset = round_up(offset + 1, kCacheLineBytes)) {
    const uint64_t line = memory.address_of(offset) / kCacheLineBytes * kCacheLineBytes;
    if (std::exchange(core.races.last_dirty_line, line) == line) continue;
    core.races.dirty_lines.insert(line);
    any_cached_store = true;
    observer.check_line(offset);
  }
  core.races.repair(core, Pipe::S);
}

void flush_cache(const void* address) {
  Core& core = this_core();
  RaceState& state = core.races;
  if (in_trial) return trial_cache_flush(reinterpret_cast<uint64_t>(address));
  state.last_dirty_line = 0;
  const uint64_t line = reinterpret_cast<uint64_t>(address) / kCacheLineBytes * kCacheLineBytes;
  if (address) {
    if (state.dirty_lines.erase(line)) write_back(core, line);
  } else {
    for (const uint64_t each : std::exchange(state.dirty_lines, {})) write_back(core, each);
  }
}

}  // namespace kernscope
