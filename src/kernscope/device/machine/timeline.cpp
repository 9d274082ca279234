#include "machine/timeline.h"

#include <set>

#include "machine/launch.h"
#include "machine/settings.h"
#include "machine/sites.h"
#include "machine/text.h"

namespace kernscope {
namespace {

constexpr size_t kStepsKept = 80;
constexpr int kMostRaces = 8;
constexpr size_t kMostBuffers = 256;

void send(std::initializer_list<Marked> sides) {
  std::set<Site> used;
  const auto described = [&](uint32_t core, const Step& step, bool marked) {
    static constexpr const char* kKinds[] = {"work", "set", "wait"};
    used.insert(step.site);
    Json json;
    json.string("core", core_name(core)).number("time", step.time).number("site", step.site).number("marked", marked);
    json.string("pipe", name_of(step.pipe)).string("kind", kKinds[step.kind]).string("peer", name_of(step.peer));
    return json.number("id", step.id);
  };
  std::vector<Json> steps, sites;
  for (const Core* core : active_launch->cores) {
    const auto on_core = [&](const Marked& side) { return side.core == core->id; };
    if (sides.size() && std::none_of(sides.begin(), sides.end(), on_core)) continue;
    for (const Step& step : core->timeline.steps) steps.push_back(described(core->id, step, false));
  }
  for (const Marked& side : sides) steps.push_back(described(side.core, side.step, true));
  for (const Site site : used)
    sites.push_back(Json().number("site", site).string("api", api_at(site)).objects("frames", frames_of(site)));
  send_record("timeline",
              Json().string("kernel", active_launch->kernel.name).objects("steps", steps).objects("sites", sites));
}

}  // namespace

void Timeline::add(const Step& step) {
  if (steps.size() == kStepsKept) steps.pop_front();
  steps.push_back(step);
}

void send_race_timeline(std::initializer_list<Marked> sides) {
  static int sent = 0;
  if (settings().timeline && sent++ < kMostRaces) send(sides);
}

void send_launch_timeline() {
  static bool sent = false;
  if (settings().timeline && !std::exchange(sent, true)) send({});
}

void send_buffer(const Place& buffer) {
  static std::set<std::tuple<Space, uint32_t, uint32_t>> sent;
  if (sent.size() == kMostBuffers || !sent.emplace(buffer.space, buffer.begin, buffer.end).second) return;
  Json record;
  record.string("space", name_of(buffer.space)).number("begin", buffer.begin).number("end", buffer.end);
  send_record("buffer",
              record.number("capacity", capacity_of(buffer.space)).objects("frames", frames_of(buffer.owner)));
}

}  // namespace kernscope
