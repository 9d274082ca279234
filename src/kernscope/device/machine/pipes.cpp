#include "machine/pipes.h"

#include <bit>

#include "kernscope/sync.h"
#include "machine/core.h"
#include "machine/findings.h"
#include "machine/scheduler.h"
#include "machine/settings.h"
#include "machine/sites.h"
#include "machine/text.h"

namespace kernscope {
namespace {

// Instruction queues are finite, so the scalar unit cannot run ahead of a stalled pipe for ever.
constexpr size_t kMostHeld = 4096;

std::string flag_text(Event event, int id) { return text("`%s` event %d", name_of(event).c_str(), id); }

void report_set_twice(Site site, Site earlier, Event event, int id) {
  report({"unpaired-flag", Severity::Error, site}, [&](Finding& finding) {
    finding.message = text("%s is set twice with no wait between", flag_text(event, id).c_str());
    finding.spots = {{site, text("`%s` sets it again", api_at(site))},
                     {earlier, text("`%s` sets it", api_at(earlier))}};
    finding.facts.string("event", name_of(event)).number("id", id);
    finding.help = "wait for the first set before the second, or take an unused id with `AllocEventID`";
  });
}

void report_left_set(Site site, Event event, int id) {
  report({"unpaired-flag", Severity::Error, site}, [&](Finding& finding) {
    const bool queued = std::string_view(api_at(site)) == "EnQue";
    finding.message = text("%s is still set when the kernel ends", flag_text(event, id).c_str());
    finding.spots = {{site, text("`%s` sets it, and nothing waits for it", api_at(site))}};
    finding.facts.string("event", name_of(event)).number("id", id);
    finding.notes = {"on a device the flag outlives the kernel, and lets a wait in the next one pass early"};
    finding.help = queued
                       ? "`DeQue` every tensor that is queued"
                       : text("add `WaitFlag<HardEvent::%s>(%d)` before the kernel ends", name_of(event).c_str(), id);
  });
}

bool usable(const char* api, Core& core, Event event, int id) {
  if (id < 0 || id >= kEventIds) bad_argument(api, "event id %d is outside 0 to %d", id, kEventIds - 1);
  return core.has(event.source) && core.has(event.target);
}

}  // namespace

void Pipes::begin_block() {
  recording_ = settings().timeline;
  block_start_ = now_++;
  for (Clock& clock : clocks_) clock = {};
  std::fill(std::begin(latest_), std::end(latest_), 0);
  memset(taken_, 0, sizeof taken_);
}

void Pipes::end_block() {
  if (any_stalled()) report_stall(nullptr);
  for (int source = 0; source < kPipes; ++source) {
    for (int target = 0; target < kPipes; ++target) {
      for (int id = 0; id < kEventIds; ++id) {
        const Event event{static_cast<Pipe>(source), static_cast<Pipe>(target)};
        Flag& left = flag(event, id);
        if (left.balance > 0 && !left.misused) report_left_set(left.last_set, event, id);
        if (left.last_set) left = {};
      }
    }
  }
}

Time Pipes::tick() {
  clock(Pipe::S).own[lane_of(Pipe::S)] = now_;
  now_ += 2;
  return now_ - 1;
}

Issue Pipes::start(Pipe pipe, Site site) {
  const Time time = tick();
  if (recording_) running->timeline.add({time, site, pipe});
  if (pipe != Pipe::S) clock(pipe).join(clock(Pipe::S));
  return {pipe, site, latest_[lane_of(pipe)] = time};
}

Clock Pipes::completion(Pipe pipe) {
  Clock token = clock(pipe);
  if (pipe == Pipe::S) {
    token.own[lane_of(Pipe::S)] = token.own[kStoreLane] = tick();
  } else {
    token.own[lane_of(pipe)] = latest_[lane_of(pipe)];
  }
  return token;
}

void Pipes::enqueue(Pipe pipe, Held held) {
  held_[lane_of(pipe)].push_back(std::move(held));
  if (++held_count_ > kMostHeld) report_stall(nullptr);
}

void Pipes::hold(Pipe pipe, Site site, std::function<void(const Issue&)> instruction) {
  const Time time = tick();
  if (recording_) running->timeline.add({time, site, pipe});
  enqueue(pipe, {site, time, clock(Pipe::S), std::move(instruction)});
}

void Pipes::post(Event event, int id) {
  std::vector<Clock>& tokens = flag(event, id).tokens;
  if (tokens.size() == kMostHeld) tokens.pop_back();
  tokens.push_back(completion(event.source));
  if (any_stalled()) resume();
}

bool Pipes::take(Event event, int id) {
  std::vector<Clock>& tokens = flag(event, id).tokens;
  if (tokens.empty()) return false;
  clock(event.target).join(tokens.front());
  tokens.erase(tokens.begin());
  this_core().races.synchronised(event);
  return true;
}

void Pipes::resume() {
  if (resuming_) return;
  resuming_ = true;
  for (bool moved = true; moved;) {
    moved = false;
    for (int lane = 0; lane < kPipes; ++lane) {
      for (std::deque<Held>& queue = held_[lane]; !queue.empty(); queue.pop_front(), --held_count_, moved = true) {
        const Held& next = queue.front();
        if (!next.instruction && !(next.ready ? next.ready() : take(next.event, next.id))) break;
        if (!next.instruction) continue;
        clocks_[lane].join(next.issuer);
        this_core().replaying = next.site;
        next.instruction({static_cast<Pipe>(lane), next.site, latest_[lane] = next.time});
        this_core().replaying = 0;
      }
    }
  }
  resuming_ = false;
}

void Pipes::set(Site site, Event event, int id) {
  if (event.source == event.target) return barrier(site, event.source);
  Flag& used = flag(event, id);
  if (++used.balance > 1 && id != kInternalId) {
    used.misused = true;
    report_set_twice(site, used.last_set, event, id);
  }
  used.last_set = site;
  const bool held = stalled(event.source);
  held ? hold(event.source, site, [this, event, id](const Issue&) { post(event, id); })
       : void(start(event.source, site));
  if (recording_)
    running->timeline.steps.back() = {now_ - 1, site, event.source, Step::kSet, event.target, uint8_t(id)};
  if (!held) post(event, id);
}

void Pipes::wait(Site site, Event event, int id) {
  if (event.source == event.target) return;
  --flag(event, id).balance;
  if (recording_) running->timeline.add({now_, site, event.target, Step::kWait, event.source, uint8_t(id)});
  if (!stalled(event.target) && take(event, id)) return;
  Held held{site, tick(), {}, {}, event, id};
  if (event.target == Pipe::S) report_stall(&held);
  enqueue(event.target, std::move(held));
}

void Pipes::wait_until(Pipe pipe, Site site, const Condition& condition, std::function<bool()> ready) {
  if (stalled(pipe) || !ready()) enqueue(pipe, {site, tick(), {}, {}, {pipe, pipe}, 0, &condition, std::move(ready)});
}

void Pipes::order(Site site, Event event) {
  set(site, event, kInternalId);
  wait(site, event, kInternalId);
}

void Pipes::barrier(Site site, Pipe pipe) {
  const auto finish_earlier_work = [this](const Issue& issue) {
    clock(issue.pipe).own[lane_of(issue.pipe)] = issue.time;
    this_core().races.synchronised({issue.pipe, issue.pipe});
  };
  stalled(pipe) ? hold(pipe, site, finish_earlier_work) : finish_earlier_work(start(pipe, site));
}

void Pipes::drain() {
  if (any_stalled()) report_stall(nullptr);
  for (int lane = 0; lane < kPipes; ++lane) clock(Pipe::S).join(completion(static_cast<Pipe>(lane)));
  this_core().races.drained();
}

void Pipes::require_flowing(Pipe pipe) {
  if (stalled(pipe)) report_stall(nullptr);
}

void Pipes::report_stall(const Held* scalar_wait) {
  std::vector<const Held*> waits;
  for (const std::deque<Held>& queue : held_) {
    if (!queue.empty()) waits.push_back(&queue.front());
  }
  if (scalar_wait) waits.push_back(scalar_wait);
  std::sort(waits.begin(), waits.end(), [](const Held* a, const Held* b) { return a->time < b->time; });
  const Held& first = *waits.front();
  stop_run(report({"deadlock", Severity::Error, first.site}, [&](Finding& finding) {
    for (const Held* wait : waits) {
      const std::string flag = wait->condition ? "" : " for " + flag_text(wait->event, wait->id);
      finding.spots.push_back({wait->site, text("%s of %s waits here%s", name_of(wait->event.target),
                                                this_core().name.c_str(), flag.c_str())});
    }
    if (first.condition) {
      finding.message = text("`%s` waits for %s", api_at(first.site), first.condition->awaited);
      finding.help = first.condition->help;
      return;
    }
    finding.message = text("%s waits for %s, which nothing sets", name_of(first.event.target),
                           flag_text(first.event, first.id).c_str());
    finding.facts.string("event", name_of(first.event)).number("id", first.id);
    finding.help =
        text("add `SetFlag<HardEvent::%s>(%d)` before this wait, or check that the event and id match the set",
             name_of(first.event).c_str(), first.id);
  }));
}

void set_flag(const char* api, Event event, int id) {
  Core& core = this_core();
  spend(core, kInstructionSteps);
  if (usable(api, core, event, id)) core.pipes.set(here(api), event, id & (kEventIds - 1));
}

void wait_flag(const char* api, Event event, int id) {
  Core& core = this_core();
  if (usable(api, core, event, id)) core.pipes.wait(here(api), event, id & (kEventIds - 1));
}

void order_pipes(const char* api, Event event) {
  Core& core = this_core();
  if (core.has(event.source) && core.has(event.target)) core.pipes.order(here(api), event);
}

void pipe_barrier(const char* api, Pipe pipe) {
  Core& core = this_core();
  spend(core, kInstructionSteps);
  if (pipe == Pipe::S) return bad_argument(api, "`PIPE_S` cannot be given a barrier");
  if (core.has(pipe)) core.pipes.barrier(here(api), pipe);
}

void drain_pipes() {
  Core& core = this_core();
  spend(core, kInstructionSteps);
  core.pipes.drain();
}

void drain_stores() {
  Pipes& pipes = this_core().pipes;
  pipes.clock(Pipe::S) = pipes.completion(Pipe::S);
}

int free_event_id(const char* api, Event event) {
  const int id = std::countr_one(this_core().pipes.taken_ids(event));
  if (id < kEventIds) return id;
  const Site site = here(api);
  stop_run(report({"bad-argument", Severity::Error, site}, [&](Finding& finding) {
    finding.message = text("`%s` needs a `%s` event id, and all %d are taken", api, name_of(event).c_str(), kEventIds);
    finding.spots = {{site, ""}};
    finding.notes = {"each queued or freed tensor holds an id, and so does `AllocEventID` until `ReleaseEventID`"};
    finding.help = "release ids, use fewer queue buffers at this position, or call `FreeAllEvent` on an idle queue";
  }));
}

int take_event_id(const char* api, Event event) {
  const int id = free_event_id(api, event);
  this_core().pipes.taken_ids(event) |= 1 << id;
  return id;
}

void release_event_id(Event event, int id) { this_core().pipes.taken_ids(event) &= ~(1 << (id & (kEventIds - 1))); }

}  // namespace kernscope
