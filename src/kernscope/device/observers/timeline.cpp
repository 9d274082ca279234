// The latest instructions of each core, and the buffers, for the HTML report.
#include <deque>
#include <set>

#include "machine/launch.h"
#include "machine/mutex_steps.h"
#include "machine/system.h"
#include "observers/wording.h"
#include "support/settings.h"

namespace kernscope {
namespace {

constexpr size_t kStepsKept = 80;
constexpr size_t kMostRaces = 8;
constexpr size_t kMostBuffers = 256;

Json described(uint32_t core, const PipeStep& step, bool marked) {
  static constexpr const char* kKinds[] = {"work", "set", "wait"};
  const char* of_mutex = step.kind == PipeStep::kSet ? "unlock" : "lock";
  Json json;
  json.string("core", core_name(core)).number("time", step.time).number("site", step.site).number("marked", marked);
  json.string("pipe", name_of(step.pipe))
      .string("kind", is_of_mutex(step) ? of_mutex : kKinds[step.kind])
      .string("peer", name_of(step.peer));
  return json.number("id", step.id);
}

class Timeline : public Observer {
 public:
  void on_launch_begin(Launch&) override { steps_.clear(); }

  void on_pipe_step(Core& core, const PipeStep& step) override {
    std::deque<PipeStep>& steps = steps_[core.id];
    if (steps.size() == kStepsKept) steps.pop_front();
    const Time latest = steps.empty() ? 0 : steps.back().time;
    if (is_of_mutex(step) && step.kind == PipeStep::kSet && !steps.empty()) steps.pop_back();
    steps.push_back(step);
    if (is_of_mutex(step)) steps.back().time = latest;
  }

  // The cores of a race, up to the moment when it is found.
  void on_conflict(const Conflict& conflict) override {
    const bool new_mistake = conflict.hazard != Hazard::SameGap && conflict.hazard != Hazard::Withdrawn;
    if (!new_mistake || races_.size() == kMostRaces) return;
    if (races_.insert(std::minmax(conflict.earlier.site, conflict.later.site)).second) {
      send({conflict.earlier, conflict.later});
    }
  }

  // Every core of the first launch.
  void on_launch_end(Launch&) override { on_stop(); }
  void on_stop() override {
    if (the_system.launch && !std::exchange(launch_sent_, true)) send({});
  }

  void on_buffer(const Place& buffer, Range) override {
    if (buffers_.size() == kMostBuffers || !buffers_.emplace(buffer.space, buffer.begin, buffer.end).second) return;
    Json record;
    record.string("space", name_of(buffer.space)).number("begin", buffer.begin).number("end", buffer.end);
    record.number("capacity", capacity_of(buffer.space)).objects("frames", frames_of(buffer.owner));
    send_record("buffer", record);
  }

 private:
  void send(const std::vector<Stamp>& sides) {
    std::vector<Json> steps;
    std::set<Site> used;
    for (const Core* core : the_system.launch->cores) {
      const auto on_core = [&](const Stamp& side) { return side.core == core->id; };
      if (!sides.empty() && std::ranges::none_of(sides, on_core)) continue;
      for (const PipeStep& step : steps_[core->id]) {
        steps.push_back(described(core->id, step, false));
        used.insert(step.site);
      }
    }
    for (const Stamp& side : sides) {
      steps.push_back(described(side.core, {side.time, side.site, side.pipe}, true));
      used.insert(side.site);
    }
    std::vector<Json> sites;
    for (const Site site : used) {
      sites.push_back(Json().number("site", site).string("api", api_at(site)).objects("frames", frames_of(site)));
    }
    Json record;
    record.string("kernel", the_system.launch->kernel.name).objects("steps", steps).objects("sites", sites);
    send_record("timeline", record);
  }

  std::map<uint32_t, std::deque<PipeStep>> steps_;  // by core
  std::set<std::pair<Site, Site>> races_;
  std::set<std::tuple<Space, uint32_t, uint32_t>> buffers_;
  bool launch_sent_ = false;
};

const bool registered = settings().timeline && observe_with<Timeline>();

}  // namespace
}  // namespace kernscope
