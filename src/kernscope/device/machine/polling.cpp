#include "machine/polling.h"

#include <unordered_map>

#include "kernscope/sync.h"
#include "machine/core.h"
#include "machine/findings.h"
#include "machine/scheduler.h"
#include "machine/text.h"

namespace kernscope {
namespace {

constexpr uint32_t kRepeatsBeforeSleep = 256;
constexpr uint32_t kRepeatsInLastChance = 1 << 20;

bool program_has_wait_loops = false;
uint64_t global_writes = 0;
std::unordered_map<uint64_t, LaunchTimes> flag_writes;  // by 32-byte cell

void report_cached_poll(Site site) {
  report({"core-race", Severity::Error, site}, [&](Finding& finding) {
    finding.message = "this loop polls GM through the scalar cache, so it may never see another core's write";
    finding.spots = {{site, "reads the same cached line again and again"}};
    finding.help = "call `DataCacheCleanAndInvalid` on the flag inside the loop, or use `ReadGmByPassDCache`";
  });
}

}  // namespace

void Polling::enter_loop() {
  if (loops_++ == 0) repeats_ = cached_repeats_ = 0;
}

void Polling::pace(Core& core, Site site, uint64_t address, bool cached) {
  uint64_t& seen = seen_[address * 0x9e3779b97f4a7c15 >> 57];
  // A scan keeps finding new addresses, and a poll does not; two flags that share an entry only slow the count.
  repeats_ = std::exchange(seen, address) == address ? repeats_ + 2 : repeats_ - (repeats_ != 0);
  if (std::exchange(seen_writes_, global_writes) != global_writes) repeats_ = last_chance_ = 0;
  cached_repeats_ = cached && repeats_ ? cached_repeats_ + 1 : 0;
  if (repeats_ < (last_chance_ ? kRepeatsInLastChance : kRepeatsBeforeSleep)) return;
  const bool stale = cached_repeats_ >= kRepeatsBeforeSleep / 2;
  const LaunchTimes before = flag_writes[address / kBlockBytes];
  asleep_ = true;
  block_until(core, site, text("another core to write GM 0x%lx", address),
              [this] { return global_writes != seen_writes_; });
  asleep_ = false;
  if (stale && flag_writes[address / kBlockBytes] != before) report_cached_poll(site);
}

bool Polling::give_last_chance() { return asleep_ && !std::exchange(last_chance_, true); }

void note_global_write(Core& core, Pipe pipe, uint64_t begin, uint64_t end, bool atomic) {
  ++global_writes;
  if (!program_has_wait_loops || end - begin > kLargestFlagBytes) return;
  Clock writer = core.pipes.clock(pipe);
  if (pipe == Pipe::S) {
    writer.own[lane_of(Pipe::S)] = writer.own[kStoreLane] = core.pipes.now();
  } else {
    writer = core.pipes.completion(pipe);
  }
  const LaunchTimes times = writer.published(core.id);
  for (uint64_t cell = begin / kBlockBytes; cell < divide_up(end, kBlockBytes); ++cell) {
    const bool whole = !atomic && begin <= cell * kBlockBytes && (cell + 1) * kBlockBytes <= end;
    flag_writes[cell] = whole ? times : joined(flag_writes[cell], times);
  }
}

void acquire_flag_writes(Core& core, Pipe pipe, uint64_t begin, uint64_t end) {
  for (uint64_t cell = begin / kBlockBytes; cell < divide_up(end, kBlockBytes); ++cell) {
    const auto found = flag_writes.find(cell);
    if (found != flag_writes.end()) core.pipes.clock(pipe).acquire(core.id, found->second);
  }
}

void forget_flag_writes() { flag_writes.clear(); }

void enter_wait_loop() {
  if (running) running->polling.enter_loop();
}

void leave_wait_loop() {
  if (running) running->polling.leave_loop();
}

bool expect_wait_loops() { return program_has_wait_loops = true; }

}  // namespace kernscope
