#include "checks/race_findings.h"

#include <map>
#include <set>

#include "checks/wording.h"
#include "machine/launch.h"

namespace kernscope {
namespace {

constexpr size_t kMostSpots = 8;

std::set<Range> allowed;
std::map<Finding*, Range> written_twice;  // all the bytes of each such finding

bool is_allowed(Range range) {
  const auto holds = [](uint64_t address) {
    return std::any_of(allowed.begin(), allowed.end(),
                       [&](Range each) { return each.begin <= address && address < each.end; });
  };
  return holds(range.begin) && holds(range.end - 1);
}

const char* hazard(const Conflict& conflict) {
  return conflict.later.mode == Mode::Read ? "RAW" : conflict.earlier.mode == Mode::Read ? "WAR" : "WAW";
}

Spot spot(const Conflict& conflict, const Stamp& side) {
  const Memory& memory = conflict.memory;
  const std::string range =
      range_text(memory.space, memory.address_of(conflict.begin), memory.address_of(conflict.end));
  const std::string who =
      within_one_block(conflict) ? "" : text(" of block %u (%s)", side.block, core_name(side.core).c_str());
  return {side.site, text("%s%s %s %s", name_of(side.pipe), who.c_str(), verb(side.mode), range.c_str())};
}

void describe(Finding& finding, const Conflict& conflict) {
  const Memory& memory = conflict.memory;
  finding.spots = {spot(conflict, conflict.later), spot(conflict, conflict.earlier)};
  finding.identifying_spots = 2;
  const Site owner = memory.space == Space::GM ? memory.allocated : conflict.owner;
  if (owner) finding.spots.push_back({owner, "the buffer is allocated here"});
  finding.facts.string("hazard", hazard(conflict)).string("space", name_of(memory.space));
  finding.facts.number("address", memory.address_of(conflict.begin)).number("bytes", conflict.end - conflict.begin);
  finding.facts.strings("pipes", {name_of(conflict.earlier.pipe), name_of(conflict.later.pipe)});
  const auto marked = [](const Stamp& side) { return Marked{side.core, {side.time, side.site, side.pipe}}; };
  send_race_timeline({marked(conflict.earlier), marked(conflict.later)});
}

// Which side runs first depends on the schedule, so both orders are one finding.
FindingKey between_cores(const Conflict& conflict) {
  const auto [low, high] = std::minmax(conflict.earlier.site, conflict.later.site);
  return {"core-race", Severity::Error, low, high};
}

}  // namespace

bool within_one_block(const Conflict& conflict) {
  return conflict.earlier.core == conflict.later.core && conflict.earlier.block == conflict.later.block;
}

Finding& report_pipe_race(const Conflict& conflict) {
  const Stamp& earlier = conflict.earlier;
  const Stamp& later = conflict.later;
  // The documents ask for a flag after a scalar store, though it is issued first and nearly always finishes first.
  const bool after_store = earlier.pipe == Pipe::S && conflict.memory.space != Space::GM;
  // Likewise for a barrier between loading the Fixpipe buffer and using it, which the vendor's own kernels leave out.
  const bool after_table = earlier.pipe == later.pipe && conflict.memory.space == Space::FB;
  return report(
      {"pipe-race", after_store || after_table ? Severity::Warning : Severity::Error, later.site, earlier.site},
      [&](Finding& finding) {
        describe(finding, conflict);
        finding.message = text("%s %s %s before %s is known to have finished %s it", actor(later.site).c_str(),
                               verb(later.mode), name_of(conflict.memory.space),
                               (earlier.site == later.site ? "its earlier call" : actor(earlier.site)).c_str(),
                               earlier.mode == Mode::Read ? "reading" : "writing");
        const std::string event = name_of(Event{earlier.pipe, later.pipe});
        if (earlier.pipe == later.pipe) {
          finding.notes = {"instructions on one pipe start in order, but can overlap"};
          finding.help = text("put `PipeBarrier<PIPE_%s>()` between the two", name_of(later.pipe));
        } else {
          finding.facts.string("event", event);
          finding.help = text("put `SetFlag<HardEvent::%s>` and its `WaitFlag` between the two", event.c_str());
        }
        if (active_launch->kernel.auto_sync && !(earlier.traits & later.traits & Stamp::kTensor)) {
          finding.notes.push_back("automatic synchronisation does not cover raw pointers or `GlobalTensor::SetValue`");
        }
      });
}

void extend_pipe_race(Finding& finding, const Conflict& conflict) {
  for (const Stamp& side : {conflict.later, conflict.earlier}) {
    const auto named = [&](const Spot& spot) { return spot.site == side.site; };
    if (finding.spots.size() == kMostSpots || std::any_of(finding.spots.begin(), finding.spots.end(), named)) continue;
    finding.spots.push_back(spot(conflict, side));
    finding.count_sent = 0;
  }
}

void report_hidden_race(const Conflict& conflict, Site dump) {
  const Event event{conflict.earlier.pipe, conflict.later.pipe};
  const uint64_t pipes = lane_of(event.source) * kPipes + lane_of(event.target);
  Finding& known = report({"pipe-race", Severity::Warning, dump, pipes}, [&](Finding& finding) {
    describe(finding, conflict);
    finding.message = text("only the barriers of a dump keep %s after %s", actor(conflict.later.site).c_str(),
                           actor(conflict.earlier.site).c_str());
    finding.spots.insert(finding.spots.begin() + 2, {dump, "this waits for all pipes"});
    finding.facts.string("hidden_by", api_at(dump));
    if (event.source != event.target) finding.facts.string("event", name_of(event));
    finding.notes = {"the two race as soon as the dump is removed or `ASCENDC_DUMP` is 0"};
    finding.help =
        event.source == event.target
            ? text("put `PipeBarrier<PIPE_%s>()` between the two", name_of(event.source))
            : text("put `SetFlag<HardEvent::%s>` and its `WaitFlag` between the two", name_of(event).c_str());
  });
  extend_pipe_race(known, conflict);
}

Finding* report_core_race(const Conflict& conflict) {
  const Stamp& earlier = conflict.earlier;
  const Stamp& later = conflict.later;
  const bool both_write = earlier.mode != Mode::Read && later.mode != Mode::Read;
  const Range range = conflict.memory.range(conflict.begin, conflict.end);
  if (both_write && is_allowed(range)) return nullptr;
  Finding& race = report(between_cores(conflict), [&](Finding& finding) {
    describe(finding, conflict);
    finding.message = text("%s %s GM that %s %s on another core, and nothing orders the two", actor(later.site).c_str(),
                           verb(later.mode), actor(earlier.site).c_str(), verb(earlier.mode));
    finding.help = both_write && earlier.mode == later.mode
                       ? "give each block its own range, use an atomic copy, or order the writes with `SyncAll`"
                       : "order the two with `SyncAll`, or with a cross-core flag set on the pipe that goes first";
  });
  if (!both_write) return &race;
  Range& all = written_twice.try_emplace(&race, range).first->second;
  all = {std::min(all.begin, range.begin), std::max(all.end, range.end)};
  return &race;
}

void report_cached_poll(Site site) {
  report({"core-race", Severity::Error, site}, [&](Finding& finding) {
    finding.message = "this loop polls GM through the scalar cache, so it may never see another core's write";
    finding.spots = {{site, "reads the same cached line again and again"}};
    finding.help = "call `DataCacheCleanAndInvalid` on the flag inside the loop, or use `ReadGmByPassDCache`";
  });
}

void allow_writes_to_race(uint64_t begin, uint64_t end) {
  if (!allowed.insert({begin, end}).second) return;
  for (const auto& [finding, range] : written_twice) {
    if (is_allowed(range)) finding->count = 0;  // which withdraws it
  }
}

void forget_allowed_races() {
  allowed.clear();
  written_twice.clear();
}

void report_shared_line(const Conflict& conflict) {
  report(between_cores(conflict), [&](Finding& finding) {
    describe(finding, conflict);
    finding.message = text("two cores write into one %u-byte line of GM, and a scalar store writes back the whole line",
                           kCacheLineBytes);
    finding.notes = {"each core has its own write-back cache, so one of the writes can be lost"};
    finding.help = text("keep each core's scalar stores %u bytes apart, or write with `DataCopyPad`", kCacheLineBytes);
  });
}

void report_unflushed(const Conflict& conflict) {
  const FindingKey own{"pipe-race", Severity::Warning, conflict.later.site, conflict.earlier.site};
  report(within_one_block(conflict) ? own : between_cores(conflict), [&](Finding& finding) {
    describe(finding, conflict);
    finding.message = text("%s %s GM while a scalar store to it may still be in the writer's cache",
                           actor(conflict.later.site).c_str(), verb(conflict.later.mode));
    finding.notes = {"flags and `SyncAll` do not write the scalar cache back"};
    finding.help = "call `DataCacheCleanAndInvalid` after the store";
  });
}

}  // namespace kernscope
