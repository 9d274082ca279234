#include "machine/cross_core.h"

#include <deque>
#include <map>
#include <tuple>

#include "kernscope/sync.h"
#include "machine/findings.h"
#include "machine/launch.h"
#include "machine/scheduler.h"
#include "machine/sites.h"
#include "machine/text.h"

namespace kernscope {
namespace {

constexpr int kCrossCoreIds = 16;

struct Token {
  LaunchTimes times;
  Site site;
};

using Tokens = std::deque<Token>;

// Completes a round each time that every member has arrived once more.
class Meeting {
 public:
  bool arrive(uint64_t member, const Token& token, size_t members, Token& round) {
    arrived_[member].push_back(token);
    if (arrived_.size() < members) return false;
    round = {nullptr, token.site};
    for (auto entry = arrived_.begin(); entry != arrived_.end();) {
      round.times = joined(round.times, entry->second.front().times);
      entry->second.pop_front();
      entry = entry->second.empty() ? arrived_.erase(entry) : std::next(entry);
    }
    return true;
  }

  Site unanswered() const { return arrived_.empty() ? 0 : arrived_.begin()->second.front().site; }

 private:
  std::map<uint64_t, Tokens> arrived_;
};

struct Barrier {
  Meeting meeting;
  uint64_t rounds = 0;
  Token last;
};

using SignalKey = std::pair<uint64_t, uint64_t>;

std::map<std::tuple<int, CoreKind, int, uint32_t>, Meeting> meetings;  // id, the setters' kind, mode, group
std::map<std::tuple<int, CoreKind, uint32_t>, Tokens> counters;        // id, the waiter's kind and block
std::map<SignalKey, Tokens> signals;
std::map<SignalKey, Barrier> barriers;

// Runs `deliver` when `pipe` has finished its earlier work.
template <class Deliver>
void after_pipe(Core& core, Site site, Pipe pipe, Deliver deliver) {
  spend(core, kInstructionSteps);
  const auto instruction = [&core, deliver](const Issue& issue) {
    deliver(Token{core.pipes.completion(issue.pipe).published(core.id), issue.site});
  };
  core.pipes.stalled(pipe) ? core.pipes.hold(pipe, site, instruction) : instruction(core.pipes.start(pipe, site));
}

void take_token(Core& core, Site site, Tokens& tokens, std::string what) {
  block_until(core, site, std::move(what), [&tokens] { return !tokens.empty(); });
  core.pipes.clock(Pipe::S).acquire(core.id, tokens.front().times);
  tokens.pop_front();
}

void arrive(const Identity& setter, int mode, int id, const Token& token) {
  const Launch& launch = *active_launch;
  const CoreKind other = setter.kind == CoreKind::Cube ? CoreKind::Vector : CoreKind::Cube;
  const CoreKind waiters = mode == 2 ? other : setter.kind;
  const uint32_t groups = mode == 0 ? launch.blocks : 1;
  const uint32_t first_group = mode == 0 ? 0 : setter.group;
  Token round;
  Meeting& meeting = meetings[{id, setter.kind, mode, first_group}];
  if (!meeting.arrive(setter.block, token, groups * setter.sub_blocks, round)) return;
  const uint32_t each = launch.per_block(waiters);
  for (uint32_t block = first_group * each; block < (first_group + groups) * each; ++block) {
    counters[{id, waiters, block}].push_back(round);
  }
}

void report_unwaited(Site site, int id) {
  report({"unpaired-flag", Severity::Warning, site}, [&](Finding& finding) {
    finding.message = text("cross-core flag %d is still set when the kernel ends", id);
    finding.spots = {{site, text("`%s` sets it more often than it is waited for", api_at(site))}};
    finding.facts.number("id", id);
    finding.help = text("add a `CrossCoreWaitFlag(%d)` for each set, on every core that receives it", id);
  });
}

}  // namespace

void cross_core_set(const char* api, int mode, Pipe pipe, int id) {
  Core& core = this_core();
  if (mode < 0 || mode > 2) return bad_argument(api, "mode %d does not exist on this chip; use 0, 1 or 2", mode);
  if (id < 0 || id >= kCrossCoreIds) bad_argument(api, "flag id %d is outside 0 to %d", id, kCrossCoreIds - 1);
  if (!core.has(pipe)) return bad_argument(api, "%s has no pipe %s", core.name.c_str(), name_of(pipe));
  after_pipe(core, here(api), pipe, [setter = core.identity, mode, id](const Token& token) {
    arrive(setter, mode, id & (kCrossCoreIds - 1), token);
  });
}

void cross_core_wait(const char* api, int id) {
  Core& core = this_core();
  id &= kCrossCoreIds - 1;
  const bool barrier = std::string_view(api) == "SyncAll";
  take_token(core, here(api), counters[{id, core.identity.kind, core.identity.block}],
             barrier ? "every core to arrive" : text("cross-core flag %d", id));
}

// SyncAll is made of cross-core flags, so a kernel that uses the same ids clashes with it here as on a device.
void sync_all(bool vector_cores_only) {
  constexpr int kCubes = 11, kVectorsArrived = 12, kCubesReleased = 13, kVectors = 14;
  const char* api = "SyncAll";
  const bool vector = this_core().is_vector();
  if (vector_cores_only && !vector) return;
  drain_pipes();
  if (vector) {
    cross_core_set(api, vector_cores_only ? 0 : 2, Pipe::MTE3, vector_cores_only ? kVectors : kVectorsArrived);
    return cross_core_wait(api, vector_cores_only ? kVectors : kCubesReleased);
  }
  cross_core_wait(api, kVectorsArrived);
  cross_core_set(api, 0, Pipe::FIX, kCubes);
  cross_core_wait(api, kCubes);
  cross_core_set(api, 2, Pipe::MTE3, kCubesReleased);
}

void post_signal(const char* api, Signal signal, Pipe pipe) {
  after_pipe(this_core(), here(api), pipe,
             [signal](const Token& token) { signals[{signal.workspace, signal.index}].push_back(token); });
}

void await_signal(const char* api, Signal signal) {
  take_token(this_core(), here(api), signals[{signal.workspace, signal.index}], "another core's signal");
}

void await_signal_taken(const char* api, Signal signal) {
  const Tokens& tokens = signals[{signal.workspace, signal.index}];
  block_until(this_core(), here(api), "another core to take its last signal", [&tokens] { return tokens.empty(); });
}

void meet(const char* api, Signal signal, uint32_t cores) {
  Core& core = this_core();
  const Site site = here(api);
  spend(core, kInstructionSteps);
  Barrier& barrier = barriers[{signal.workspace, signal.index}];
  const uint64_t round = barrier.rounds;
  const Token token{core.pipes.completion(Pipe::S).published(core.id), site};
  if (barrier.meeting.arrive(core.id, token, cores, barrier.last)) ++barrier.rounds;
  block_until(core, site, text("%u cores to arrive", cores), [&] { return barrier.rounds != round; });
  core.pipes.clock(Pipe::S).acquire(core.id, barrier.last.times);
}

void end_cross_core_sync() {
  for (const auto& [key, tokens] : counters) {
    if (!tokens.empty()) report_unwaited(tokens.back().site, std::get<0>(key));
  }
  for (const auto& [key, meeting] : meetings) {
    if (meeting.unanswered()) report_unwaited(meeting.unanswered(), std::get<0>(key));
  }
  meetings.clear();
  counters.clear();
  signals.clear();
  barriers.clear();
}

}  // namespace kernscope
