#include "machine/ordering.h"

#include <bit>

#include "machine/launch.h"
#include "machine/manners.h"
#include "machine/trial.h"
#include "support/settings.h"

namespace kernscope {
namespace {

constexpr uint32_t kWholeCell = UINT32_MAX;

uint32_t byte_bits(uint64_t first, uint64_t count) { return (count == 32 ? kWholeCell : (1u << count) - 1) << first; }

bool depends(Mode a, Mode b) { return a != b || a == Mode::Write; }

// Holds one access against the past of each cell that it touches, and adds it to that past.
class Newcomer {
 public:
  Newcomer(const Touch& touch, const Stamp& stamp)
      : touch_(touch),
        core_(*touch.core),
        launch_(*core_.launch),
        memory_(touch.memory),
        stamp_(stamp),
        clock_(core_.pipes.clock(stamp.pipe)) {
    if (!memory_.histories.empty()) return;
    memory_.histories.reset(divide_up(memory_.padded, kBlockBytes), 0);
    launch_.touched.push_back(&memory_);
  }

  void cover(uint64_t begin, uint64_t end) {
    Histories& histories = launch_.histories;
    while (begin < end) {
      const uint64_t cell = begin / kBlockBytes;
      const uint64_t first = begin % kBlockBytes;
      const uint64_t count = std::min(end - begin, kBlockBytes - first);
      const uint64_t cells = count < kBlockBytes ? 1 : memory_.histories.run_end(cell, end / kBlockBytes) - cell;
      const uint64_t stop = count < kBlockBytes ? begin + count : begin + cells * kBlockBytes;
      const HistoryId from = memory_.histories.at(cell);
      const uint32_t bytes = byte_bits(first, count);
      Histories::Transition& known = histories.transition_for(from, bytes, stamp_.site);
      if (known.from != from || known.bytes != bytes || known.stamp != stamp_) {
        histories.remember(known, {from, bytes, stamp_, advance(histories[from], bytes, begin, stop)});
      }
      histories.replace(memory_, cell, cell + cells, from, known.to);
      begin = stop;
    }
  }

  // A cache writes back whole lines, so a cached store undoes another core's write to other bytes of its line.
  void check_line(uint64_t offset) {
    const uint64_t line = offset / kCacheLineBytes * kCacheLineBytes;
    for (uint64_t start = line; start < std::min(line + kCacheLineBytes, memory_.padded); start += kBlockBytes) {
      for (const PastAccess& past : launch_.histories[memory_.histories.at(start / kBlockBytes)]) {
        const Stamp& other = past.stamp;
        if (other.mode == Mode::Read || same_block(other)) continue;
        if (!other.is(Stamp::kCached) && !stamp_.is(Stamp::kCached)) continue;
        if (other.is(Stamp::kDirty) || !follows(other)) {
          announce(conflict(other, {line, line + kCacheLineBytes}), Hazard::SharedLine);
        }
      }
    }
  }

  // Whether a write that it depends on was not ordered before it.
  bool raced() const { return raced_; }

  // For a scalar read that finds `line` in the cache. True if it would miss a write that it follows.
  bool check_fresh(const ScalarCache::Line& line) {
    const uint64_t first = touch_.begin % kBlockBytes;
    const uint32_t bytes = byte_bits(first, std::min(touch_.end - touch_.begin, kBlockBytes - first));
    for (const PastAccess& past : launch_.histories[memory_.histories.at(touch_.begin / kBlockBytes)]) {
      const Stamp& write = past.stamp;
      if (write.mode == Mode::Read || !(past.bytes & bytes) || has(line, write) || !follows(write)) continue;
      // An unflushed store and a poll through the cache have findings of their own.
      if (write.is(Stamp::kDirty) || launch_.polled_flags.is_flag(memory_.range(touch_.begin, touch_.end))) continue;
      Conflict stale = conflict(write, {touch_.begin, touch_.end});
      stale.cause = line.site;
      announce(stale, Hazard::StaleLine);
      return true;
    }
    return false;
  }

 private:
  bool has(const ScalarCache::Line& line, const Stamp& write) const {
    if (!same_block(write)) return line.clock.known(write.core, write.lane()) >= write.time;
    if (write.pipe == Pipe::S) return write.is(Stamp::kCached) || !line.bypassed || write.time < line.time;
    // The compiler orders whole tensors, so it has made the line's first access wait too.
    if (compiler_orders(write) && write.time < line.time) return true;
    return line.clock.own[write.lane()] >= write.time;
  }

  // A read that races or polls is judged as that. Its line is not also held to be stale.
  void forget_cached_read(const Conflict& pair) {
    raced_ = true;
    if (memory_.space != Space::GM || pair.earlier.pipe != Pipe::S) return;
    for (Core* reader : launch_.cores) {
      if (reader->id == pair.earlier.core) reader->cache.forget(pair.addresses());
    }
  }

  // Blocks that take turns on one core could as well have run side by side.
  bool same_block(const Stamp& other) const { return other.core == core_.id && other.time > core_.pipes.block_start(); }

  bool follows(const Stamp& other) const {
    if (!same_block(other)) {
      // Only threads, which reach GM from V, can hand their results to a later block of their own core.
      const bool can_be_known = other.core != core_.id || other.pipe == Pipe::V;
      return can_be_known && clock_.known(other.core, other.lane()) >= other.time;
    }
    if (other.pipe == stamp_.pipe) {
      if (other.pipe == Pipe::S || other.time == stamp_.time) return true;
      if (core_.units.pipes_in_order & set_of(other.pipe)) return true;
      if (other.is(Stamp::kInOrder) && stamp_.is(Stamp::kInOrder)) return true;
    }
    return clock_.own[other.lane()] >= other.time;
  }

  bool compiler_orders(const Stamp& other) const {
    if (!launch_.kernel.auto_sync || !core_.is_vector() || !same_block(other)) return false;
    if (!other.is(Stamp::kTensor) || !stamp_.is(Stamp::kTensor)) return false;
    return other.pipe == Pipe::S || stamp_.pipe == Pipe::S || (other.pipe == Pipe::V && stamp_.pipe == Pipe::V);
  }

  Conflict conflict(const Stamp& other, Range offsets) const {
    return {other, stamp_, &memory_, offsets, touch_.place.owner};
  }

  // Whether the event that this instruction was just found to lack would order `other` too, through a third pipe.
  bool about_to_follow(const Stamp& other) const {
    for (int source = 0; source < kPipes && core_.ordering.any_to_add; ++source) {
      const auto& event = core_.ordering.supposed_between(static_cast<Pipe>(source), stamp_.pipe);
      const Time known = core_.pipes.clock(static_cast<Pipe>(source)).own[other.lane()];
      if (event.exists() && !event.added && known >= other.time) return true;
    }
    return false;
  }

  void judge(const Conflict& pair) {
    if (in_trial) return;
    const Stamp& other = pair.earlier;
    const bool ordered = follows(other);
    if (!ordered && memory_.space == Space::GM && may_overlap(manner_of(other.site), manner_of(stamp_.site))) return;
    if (!ordered && !compiler_orders(other)) forget_cached_read(pair);
    const bool may_poll = other.is(Stamp::kMayPoll) || stamp_.is(Stamp::kMayPoll);
    if (may_poll && needs_a_flag(other, ordered)) {
      if (launch_.polled_flags.excuses(core_, pair, memory_.range(touch_.begin, touch_.end))) return;
    }
    if (same_block(other)) return judge_within_block(pair, ordered);
    if (!ordered) announce(pair, Hazard::Unordered);
    if (!ordered && may_poll) launch_.polled_flags.announced(pair);
    if (ordered && other.is(Stamp::kDirty)) announce(pair, Hazard::Unflushed);
  }

  bool needs_a_flag(const Stamp& other, bool ordered) const {
    const bool in_own_cache = same_block(other) && other.pipe == Pipe::S && stamp_.pipe == Pipe::S;
    return !in_own_cache && (other.is(Stamp::kDirty) || !(ordered || compiler_orders(other)));
  }

  void judge_within_block(Conflict pair, bool ordered) {
    const Stamp& other = pair.earlier;
    Ordering& ordering = core_.ordering;
    Ordering::SupposedEvent& supposed = ordering.supposed_between(other.pipe, stamp_.pipe);
    const bool in_the_gap = supposed.exists() && other.time > supposed.after && other.time <= supposed.until;
    if (compiler_orders(other)) {
      if (!ordered) clock_.join(core_.pipes.completion(other.pipe));
    } else if (in_the_gap && other.time != stamp_.time) {
      pair.first_pair = supposed.first_pair;
      return announce(pair, Hazard::SameGap);
    } else if (!ordered && other.time < ordering.last_dump.time) {
      pair.dump = ordering.last_dump.site;
      return announce(pair, Hazard::OnlyByDump);
    } else if (!ordered && !about_to_follow(other)) {
      const bool taken_over = other.is(Stamp::kFreed) && !stamp_.is(Stamp::kFreed);
      if (taken_over && core_.slots.contains(touch_.place.slot)) pair.cause = core_.slots[touch_.place.slot].freed_at;
      announce(pair, taken_over ? Hazard::AfterFree : Hazard::Unordered);
      supposed = {pair.sites(), clock_.own[other.lane()], core_.pipes.now()};
      ordering.any_supposed = ordering.any_to_add = true;
      return;
    }
    if (other.is(Stamp::kDirty) && stamp_.pipe != Pipe::S) announce(pair, Hazard::Unflushed);
  }

  // Whether any later access that conflicts with `other` must also conflict with this one.
  bool supersedes(const Stamp& other) const {
    if (stamp_.mode == Mode::Write) return true;
    if (other.mode != stamp_.mode) return false;
    // The write half of an in-place instruction has yet to be judged against the reads before it.
    return (same_block(other) && other.pipe == stamp_.pipe && !stamp_.is(Stamp::kRewritten)) || follows(other);
  }

  HistoryId advance(const History& past, uint32_t bytes, uint64_t begin, uint64_t end) {
    for (auto entry = past.rbegin(); entry != past.rend(); ++entry) {  // the latest access names the missing event best
      const uint32_t shared = entry->bytes & bytes;
      if (!shared || entry->stamp == stamp_ || !depends(entry->stamp.mode, stamp_.mode)) continue;
      const uint64_t first = begin / kBlockBytes * kBlockBytes + std::countr_zero(shared);
      judge(conflict(entry->stamp, {first, (end - 1) / kBlockBytes * kBlockBytes + std::bit_width(shared)}));
    }
    History& next = launch_.histories.scratch;
    next.clear();
    uint32_t merged = bytes;
    uint32_t earlier_blocks = 0;
    for (PastAccess entry : past) {
      const Stamp& other = entry.stamp;
      if (other == stamp_) {
        merged |= entry.bytes;
        continue;
      }
      if (entry.bytes & bytes && supersedes(other)) entry.bytes &= ~bytes;
      // One such access by the core's earlier blocks stands for them all, so that the list stays short.
      if (other.core == core_.id && other.mode == stamp_.mode && !same_block(other) && other.traits == stamp_.traits) {
        entry.bytes &= ~earlier_blocks;
        earlier_blocks |= entry.bytes;
      }
      if (entry.bytes) next.push_back(entry);
    }
    next.push_back({stamp_, merged});
    return launch_.histories.add(next);
  }

  const Touch& touch_;
  Core& core_;
  Launch& launch_;
  Memory& memory_;
  const Stamp stamp_;
  Clock& clock_;
  bool raced_ = false;
};

// For an access to GM. True for a read that could be a poll.
bool follow_flags(const Touch& touch, Pipe pipe) {
  Core& core = *touch.core;
  PolledFlags& flags = core.launch->polled_flags;
  const Range extent = touch.memory.range(touch.begin, touch.end);
  const bool small = extent.bytes() <= kLargestFlagBytes;
  if (touch.mode != Mode::Read) {
    core.polling.after_write(core);
    if (small) flags.writes.add(core, touch.site, pipe, touch.mode, touch.memory, extent);
    return false;
  }
  core.polling.before_read(core, touch.site, extent.begin);
  if (small) flags.before_read(core, touch.site, pipe, extent);
  return small;
}

// It may let other cores run, if this one seems to be waiting for them.
__attribute__((always_inline)) inline Stamp stamp_of(const Touch& touch, Pipe pipe, Time time) {
  Stamp stamp{time, touch.site, touch.core->identity.block, touch.core->id, pipe, touch.mode, 0};
  if (touch.place.tensor) stamp.traits |= Stamp::kTensor;
  if (touch.core->slots.was_freed(touch.place) && !touch.core->replaying) stamp.traits |= Stamp::kFreed;
  if (touch.memory.space == Space::GM && follow_flags(touch, pipe)) stamp.traits |= Stamp::kMayPoll;
  return stamp;
}

__attribute__((always_inline)) inline bool can_race(const Touch& touch) {
  return settings().check_races && !touch.core->launch->messages.overlaps(touch.memory.range(touch.begin, touch.end));
}

// Then it has been judged already, and would add nothing to the history.
bool repeats_last_access(const Touch& touch, const Stamp& stamp) {
  const uint64_t cell = touch.begin / kBlockBytes;
  if (touch.memory.histories.empty() || cell != (touch.end - 1) / kBlockBytes) return false;
  const History& past = touch.core->launch->histories[touch.memory.histories.at(cell)];
  const uint32_t bytes = byte_bits(touch.begin % kBlockBytes, touch.end - touch.begin);
  return !past.empty() && past.back().stamp == stamp && !(bytes & ~past.back().bytes);
}

// For a scalar access to GM that has been ordered.
void pass_cache(const Touch& touch, Cache cache, Newcomer& newcomer) {
  Core& core = *touch.core;
  const uint64_t address = touch.memory.address_of(touch.begin);
  ScalarCache::Line* line = core.cache.find(address);
  if (cache == Cache::Bypass) {
    if (line && touch.mode == Mode::Write) line->bypassed = true;
  } else if (newcomer.raced()) {
    core.cache.forget({address, address + 1});
  } else if (!line || (touch.mode == Mode::Read && newcomer.check_fresh(*line))) {
    core.cache.bring_in(address, touch.site, core.pipes.now(), core.pipes.clock(Pipe::S));
  }
}

}  // namespace

void Ordering::drained() {
  if (std::exchange(any_supposed, false)) std::fill_n(&supposed[0][0], kPipes * kPipes, SupposedEvent{});
}

void Ordering::add_now(Core& core, Pipe pipe) {
  any_to_add = false;
  for (int source = 0; source < kPipes; ++source) {
    SupposedEvent& event = supposed_between(static_cast<Pipe>(source), pipe);
    if (!event.exists() || std::exchange(event.added, true)) continue;
    Clock clock = core.pipes.completion(static_cast<Pipe>(source));
    if (source == lane_of(pipe)) event.until = --clock.own[source];  // a barrier before this instruction, not after
    core.pipes.clock(pipe).join(clock);
  }
}

void order_access(const Touch& touch, const Issue& issue) {
  if (in_trial) return trial_access(touch.site, touch.mode, touch.memory.range(touch.begin, touch.end), false);
  Stamp stamp = stamp_of(touch, issue.pipe, issue.time);
  if (!can_race(touch)) return;
  if (touch.access->in_order) stamp.traits |= Stamp::kInOrder;
  if (touch.access->rewritten) stamp.traits |= Stamp::kRewritten;
  Newcomer newcomer(touch, stamp);
  const bool near_cached_stores =
      touch.memory.space == Space::GM && touch.mode != Mode::Read && touch.core->launch->any_cached_store;
  touch.for_each_run([&](uint64_t start, uint64_t bytes) {
    newcomer.cover(start, start + bytes);
    if (!near_cached_stores) return;
    newcomer.check_line(start);
    newcomer.check_line(start + bytes - 1);
  });
}

void order_scalar_access(const Touch& touch, Cache cache) {
  Core& core = *touch.core;
  const bool cached = touch.memory.space == Space::GM && cache == Cache::Through;
  if (in_trial) return trial_access(touch.site, touch.mode, touch.memory.range(touch.begin, touch.end), cached);
  Stamp stamp = stamp_of(touch, Pipe::S, core.pipes.now());
  if (!can_race(touch)) return;
  const bool dirty = cached && touch.mode == Mode::Write;
  if (dirty) stamp.traits |= Stamp::kDirty | Stamp::kCached;
  const bool fills_a_line = cached && !core.cache.find(touch.memory.address_of(touch.begin));
  if (!fills_a_line && repeats_last_access(touch, stamp)) return;
  Newcomer newcomer(touch, stamp);
  newcomer.cover(touch.begin, touch.end);
  for (uint64_t offset = touch.begin; dirty && offset < touch.end; offset = round_up(offset + 1, kCacheLineBytes)) {
    if (!core.cache.store(touch.memory.address_of(offset))) continue;
    core.launch->any_cached_store = true;
    newcomer.check_line(offset);
  }
  if (touch.memory.space == Space::GM) pass_cache(touch, cache, newcomer);
  core.ordering.add_supposed_events(core, Pipe::S);
}

}  // namespace kernscope
