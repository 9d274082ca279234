#include "machine/scheduler.h"

#include <cerrno>
#include <map>

#include "checks/trial.h"
#include "machine/faults.h"
#include "machine/findings.h"
#include "machine/inspection.h"
#include "machine/launch.h"
#include "machine/settings.h"
#include "machine/sites.h"
#include "machine/text.h"

int64_t block_idx = 0;
int64_t block_num = 0;

namespace kernscope {
namespace {

constexpr uint64_t kTimeSlice = 1 << 24;

std::vector<Core*> cores;
void (*core_work)(Core&);
sem_t all_finished;
uint64_t random_state;
Core* senior;
uint64_t senior_steps;  // fewer means that it has begun another block

uint64_t next_random() {
  random_state = random_state * 6364136223846793005 + 1442695040888963407;
  return random_state >> 33;
}

void await(sem_t& baton) {
  while (sem_wait(&baton) != 0 && errno == EINTR) {
  }
}

bool can_run(const Core& core) {
  return core.state == Core::State::Ready || (core.state == Core::State::Blocked && core.released());
}

bool is_stuck(const Core* core) { return core->polling.restless() || !can_run(*core); }

// One for each line: if its loop does not end, neither will that of the others, and the step limit is paid only once.
Core* wake_sleepers() {
  std::map<Site, Core*> woken;
  for (Core* core : cores) {
    if (core->polling.asleep() && woken.try_emplace(core->blocked_at, core).second) core->polling.make_restless();
  }
  return woken.empty() ? nullptr : woken.begin()->second;
}

// One core at a time gets long slices, so that an endless loop costs about the same for any number of blocks.
uint64_t time_slice(Core& core) {
  if (!senior || senior->state != Core::State::Ready || senior->steps < senior_steps) senior = &core;
  senior_steps = senior->steps;
  return &core == senior || core.polling.restless() ? kTimeSlice : kTimeSlice / (8 * cores.size());
}

// Null when every core has finished.
Core* choose_after(const Core* current) {
  if (Core* favoured = kernscope_inspection.favoured; favoured && favoured != current && can_run(*favoured))
    return favoured;
  const size_t after = current ? std::find(cores.begin(), cores.end(), current) - cores.begin() + 1 : 0;
  const size_t start = settings().seed ? next_random() : after;
  for (size_t turn = 0; turn < cores.size(); ++turn) {
    Core* core = cores[(start + turn) % cores.size()];
    if (core != current && can_run(*core)) return core;
  }
  if (current && can_run(*current)) return running;
  if (Core* sleeper = wake_sleepers()) return sleeper;
  if (std::any_of(cores.begin(), cores.end(), [](Core* core) { return core->state != Core::State::Finished; })) {
    report_deadlock();
  }
  return nullptr;
}

void pass_baton(Core& core) {
  if (in_trial && core.state == Core::State::Blocked) end_trial();
  if (in_trial) return;
  Core* next = choose_after(&core);
  if (next != &core) {
    core.paused_at = here("");
    sem_post(&next->baton);
    await(core.baton);
  }
  core.state = Core::State::Ready;
  publish_identity(core);
}

void* core_main(void* argument) {
  Core& core = *static_cast<Core*>(argument);
  running = &core;
  core.stack_top = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  await(core.baton);
  {
    const FaultGuard guard;
    core_work(core);
  }
  core.state = Core::State::Finished;
  if (&core == kernscope_inspection.favoured) kernscope_on_favoured_end();
  Core* next = choose_after(&core);
  sem_post(next ? &next->baton : &all_finished);
  return nullptr;
}

// "aiv0-3, aiv5".
std::string names_of(const std::vector<const Core*>& listed) {
  std::string names;
  for (size_t first = 0, last; first < listed.size(); first = last + 1) {
    for (last = first; last + 1 < listed.size() && listed[last + 1]->id == listed[last]->id + 1;) ++last;
    names += (first ? ", " : "") + listed[first]->name;
    if (last > first) names += text("-%u", listed[last]->identity.physical);
  }
  return names;
}

}  // namespace

void publish_identity(Core& core) {
  kernscope_inspection.holder = &core;
  block_idx = core.identity.group;
  block_num = core.identity.groups;
}

void run_cores(const std::vector<Core*>& launched, void (*work)(Core&)) {
  cores = launched;
  core_work = work;
  senior = nullptr;
  random_state = settings().seed * 0x9e3779b97f4a7c15;
  sem_init(&all_finished, 0, 0);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kCoreStackBytes);
  for (Core* core : cores) {
    core->state = Core::State::Ready;
    sem_init(&core->baton, 0, 0);
    if (const int error = pthread_create(&core->thread, &attributes, core_main, core)) {
      unsupported("a host that cannot start a thread for each core (%s)", strerror(error));
    }
    pthread_setname_np(core->thread, core->name.c_str());
  }
  pthread_attr_destroy(&attributes);
  expose_to_debugger();
  sem_post(&choose_after(nullptr)->baton);
  await(all_finished);
  for (Core* core : cores) pthread_join(core->thread, nullptr);
}

void yield(Core& core) { pass_baton(core); }

void maybe_yield(Core& core) {
  if (settings().seed && next_random() % 8 == 0) pass_baton(core);
}

void block_until(Core& core, Site site, std::string waits_for, std::function<bool()> released) {
  if (released()) return;
  core.state = Core::State::Blocked;
  core.blocked_at = site;
  core.waits_for = std::move(waits_for);
  core.released = std::move(released);
  pass_baton(core);
  core.released = nullptr;
}

void report_deadlock() {
  std::map<std::pair<Site, std::string>, std::vector<const Core*>> waiting;
  std::vector<const Core*> finished;
  for (const Core* core : cores) {
    (core->state == Core::State::Finished ? finished : waiting[{core->blocked_at, core->waits_for}]).push_back(core);
  }
  const auto& [first_site, first_reason] = waiting.begin()->first;
  Core* const reporter = std::exchange(running, nullptr);  // it is no one block's finding
  Finding& deadlock = count_finding({"deadlock", Severity::Error, first_site});
  running = reporter;
  deadlock.message =
      text("`%s` waits for %s, and no core is left to release it", api_at(first_site), first_reason.c_str());
  for (const auto& [wait, group] : waiting) {
    deadlock.spots.push_back({wait.first, text("%s wait%s here for %s", names_of(group).c_str(),
                                               group.size() == 1 ? "s" : "", wait.second.c_str())});
  }
  if (!finished.empty()) deadlock.notes.push_back(names_of(finished) + " left the kernel without releasing the others");
  deadlock.help = "make every core reach each barrier, and pair each cross-core wait with a set";
  if (reporter && reporter->polling.restless()) {
    deadlock.notes.push_back(
        text("%s made the same reads until the step limit of %lu", reporter->name.c_str(), settings().step_limit));
    deadlock.help = "check that some core sets this flag; if the loop ends by itself, raise `--step-limit`";
  }
  const Launch& launch = *active_launch;
  if (launch.blocks * (launch.kernel.cube_cores + launch.kernel.vector_cores) > cores.size()) {
    deadlock.spots.push_back({launch.site, text("%u blocks are launched", launch.blocks)});
    deadlock.help =
        text("launch at most %zu blocks: on %s the others cannot start until these have finished",
             cores.size() / (launch.kernel.cube_cores + launch.kernel.vector_cores), settings().chip.c_str());
  }
  publish(deadlock);
  stop_run(deadlock);
}

void report_endless_loop(Site site, const std::string& evidence) {
  stop_run(report({"deadlock", Severity::Error, site}, [&](Finding& finding) {
    finding.message = text("%s seems to loop for ever: %s", this_core().name.c_str(), evidence.c_str());
    finding.spots = {{site, "it was here when it was stopped"}};
    finding.help = "check the loop's condition; if the kernel really needs this long, raise `--step-limit`";
  }));
}

void checkpoint(Core& core) {
  if (core.steps > settings().step_limit) {
    if (core.polling.restless() && std::ranges::all_of(cores, is_stuck)) report_deadlock();
    report_endless_loop(here(""), text("its block has not ended after %lu steps", settings().step_limit));
  }
  const bool slice_used = core.next_checkpoint != 0;
  core.next_checkpoint = std::min(core.steps + time_slice(core), settings().step_limit + 1);
  if (slice_used) yield(core);
}

}  // namespace kernscope
