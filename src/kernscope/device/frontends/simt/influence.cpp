#include "frontends/simt/influence.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <map>
#include <string_view>
#include <utility>

#include "abi/core.h"
#include "abi/thread_indices.h"
#include "machine/trial.h"

namespace kernscope::simt {

Probe* probe = nullptr;

// Shared between the process and its copy.
struct Probe::Log {
  struct Store {
    uint64_t point;
    uint8_t bytes[32];
  };

  uint64_t path;          // a hash of the accesses that were followed
  uint64_t other_stores;  // and of what those stored that are not listed
  bool waited;
  bool finished;
  bool cut_short;
  uint32_t count;
  Store stores[256];
};

namespace {

// As floats: zero, a half, a huge number and NaN.
constexpr uint64_t kFillings[] = {0x00, 0x3f, 0x7b, 0xff};
using Logs = std::array<Probe::Log, std::size(kFillings)>;

uint64_t hashed(uint64_t hash, uint64_t word) { return (std::rotl(hash, 23) ^ word) * 0x9e3779b97f4a7c15; }

Influence::Store compare_store(const Logs& logs, uint32_t index) {
  const Probe::Log::Store& first = logs[0].stores[index];
  Influence::Store store{first.point, 0, 0, true};
  for (size_t byte = 0; byte < sizeof first.bytes; ++byte) {
    bool differs = false;
    bool as_given = true;
    for (size_t run = 0; run < logs.size(); ++run) {
      differs |= logs[run].stores[index].bytes[byte] != first.bytes[byte];
      as_given &= logs[run].stores[index].bytes[byte] == kFillings[run];
    }
    store.bytes |= uint32_t{differs} << byte;
    store.copied &= as_given || !differs;
  }
  return store;
}

Influence compare(const Logs& logs) {
  Influence influence;
  for (const Probe::Log& log : logs) {
    influence.branches |= !log.finished || log.waited || log.path != logs[0].path;
    influence.steers |= influence.branches || log.cut_short || log.other_stores != logs[0].other_stores;
  }
  std::map<uint64_t, uint32_t> made;
  for (uint32_t index = 0; index < logs[0].count && !influence.steers; ++index) {
    Influence::Store store = compare_store(logs, index);
    store.skipped = made[store.point]++;
    if (store.bytes) influence.stores.push_back(store);
  }
  return influence;
}

}  // namespace

Influence influence_on(uint32_t thread, uint32_t most_accesses, const std::function<void(uint8_t)>& give) {
  void* shared = mmap(nullptr, sizeof(Logs), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) unsupported("a host that cannot share memory with a copy (%s)", strerror(errno));
  Logs& logs = *static_cast<Logs*>(shared);
  size_t given = 0;
  changes_what_follows(kFillings, [&](uint64_t filling) {
    give(filling);
    ++given;
  });
  if (in_trial) {
    probe = new Probe(logs[given - 1], thread, most_accesses);
    return {};
  }
  Influence influence = compare(logs);
  munmap(shared, sizeof(Logs));
  return influence;
}

bool Probe::follows(uint32_t thread) const {
  return thread == thread_ || (shared_ && thread / warpSize == thread_ / warpSize);
}

void Probe::settle() {
  if (!store_.bytes) return;
  const std::string_view stored(reinterpret_cast<const char*>(store_.pointer), std::exchange(store_.bytes, 0));
  if (!store_.own || log_.count == std::size(log_.stores) || stored.size() > sizeof log_.stores[0].bytes) {
    log_.other_stores = hashed(log_.other_stores, std::hash<std::string_view>()(stored));
    return;
  }
  Log::Store& store = log_.stores[log_.count++];
  store.point = store_.point;
  std::ranges::copy(stored, store.bytes);
}

void Probe::on_access(uint32_t thread, uint64_t point, uint64_t pointer, uint64_t bytes, bool stores) {
  if (stores) settle();
  if (!follows(thread)) return;
  log_.path = hashed(hashed(log_.path, point), pointer);
  if (stores) store_ = {point, pointer, bytes, thread == thread_};
  if (--left_ != 0) return;
  log_.cut_short = true;
  finish();
}

void Probe::on_warp_call(uint32_t thread) { shared_ |= thread == thread_; }

void Probe::on_pause(uint32_t thread) {
  if (thread != thread_) return;
  log_.waited = true;
  finish();
}

void Probe::on_end(uint32_t thread, bool last_of_its_warp) {
  settle();
  if (follows(thread) && (last_of_its_warp || !shared_)) finish();
}

void Probe::finish() {
  log_.finished = true;
  _exit(0);
}

}  // namespace kernscope::simt
