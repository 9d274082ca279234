// A thread that loads undefined bytes. As with vector instructions, they are followed into what it stores, and are a
// finding at once only if they steer it.
#include "compute/undefined.h"
#include "frontends/simt/block.h"
#include "frontends/simt/verdicts.h"
#include "machine/accessing.h"
#include "machine/trial.h"

namespace kernscope::simt {
namespace {

constexpr uint32_t kUnrolling = 8;
constexpr size_t kMostTaints = 256;

struct Verdicts : Observer {
  void on_launch_end(Launch&) override { by_key = {}; }

  std::unordered_map<uint64_t, Verdict> by_key;
};
Verdicts& verdicts = *new Verdicts;
const bool registered = observe_with(&verdicts);

}  // namespace

Verdict& verdict_for(uint64_t key) { return verdicts.by_key[key]; }

__attribute__((noinline)) void Block::load_undefined(Point& point, uint64_t pointer, Range offsets) {
  if (core_.pipes.any_stalled() && !core_.replaying) return;  // the write that it lacks may only be held back
  Memory& memory = *point.memory;
  // A loop may load several values before it stores any, and each then goes to another store.
  uint64_t key = point.key + point.visits % kUnrolling;
  Origin origin = kDefined;
  memory.for_each_undefined(offsets.begin, offsets.end, [&](uint64_t begin, uint64_t end, Origin found) {
    key = (key * 1021 + begin - offsets.begin) * 1021 + end - begin;
    origin = found;
  });
  origin = after_read(point.site, whole(origin), memory.space,
                      memory.space == Space::GM ? memory.allocated : point.place.owner);
  // g++ announces the store of a struct before the load that it copies.
  const bool store_is_next = last_.point && last_.point->mode == Mode::Write && last_.bytes == offsets.bytes();

  Verdict& verdict = verdict_for(key);
  if (verdict.is_due()) {
    const std::vector<std::byte> original(memory.data + offsets.begin, memory.data + offsets.end);
    Influence found = influence_on(current_, kAccessesAfterAnUndefinedValue, [&](uint8_t byte) {
      memory.for_each_undefined(offsets.begin, offsets.end, [&](uint64_t begin, uint64_t end, Origin) {
        memset(memory.data + begin, byte, end - begin);
      });
    });
    if (probe && store_is_next) probe->on_access(current_, last_.point->key, last_.pointer, last_.bytes, true);
    if (in_trial) return;
    std::ranges::copy(original, reinterpret_cast<std::byte*>(pointer));
    verdict.add(std::move(found));
  }

  Thread& thread = state_of(current_);
  if (verdict.influence.steers || thread.taints.size() > kMostTaints) {
    const char* use = verdict.influence.branches ? "that decide a branch or an address" : "and passes them on";
    return notify(&Observer::on_undefined_use, point.site, origin, use);
  }
  for (const Influence::Store& store : verdict.influence.stores) {
    Thread::Taint next{store, store.copied ? origin : combine(point.site, origin, kDefined), key};
    if (store_is_next && store.point == last_.point->key && next.store.skipped-- == 0) {
      taint(*last_.point, last_.pointer, next);
      continue;
    }
    const auto same_store = [&](const Thread::Taint& other) {
      return other.store.point == store.point && other.store.skipped == next.store.skipped &&
             other.store.bytes == store.bytes;
    };
    if (std::ranges::none_of(thread.taints, same_store)) thread.taints.push_back(next);
  }
  careful_ = thread.needs_care();
  // An atomic's result is stored in the same step, with whatever taint it has just been given.
  if (point.mode == Mode::Atomic) memory.origins.fill(offsets.begin, offsets.end, kDefined);
}

void Block::taint(const Point& point, uint64_t pointer, const Thread::Taint& taint) {
  const uint64_t begin = pointer - point.origin;
  for_each_lane(taint.store.bytes, [&](uint32_t byte) {
    if (begin + byte < point.memory->size) point.memory->origins.fill(begin + byte, begin + byte + 1, taint.origin);
  });
}

void Block::store_taints(const Point& point, uint64_t pointer) {
  std::vector<Thread::Taint>& taints = threads_[current_].taints;
  size_t kept = 0;
  for (Thread::Taint& each : taints) {
    if (each.store.point == point.key && each.store.skipped-- == 0) {
      taint(point, pointer, each);
    } else {
      taints[kept++] = each;
    }
  }
  taints.resize(kept);
}

void Block::drop_taints(Thread& thread) {
  for (const Thread::Taint& each : thread.taints) verdict_for(each.load).doubted = true;
  thread.taints.clear();
}

}  // namespace kernscope::simt
