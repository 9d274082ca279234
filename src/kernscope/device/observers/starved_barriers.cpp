// Launches that may run side by side, and whose barriers need more cores together than the chip has. Each can get a
// part of its cores, which then wait for ever for the rest.
#include "machine/launch.h"
#include "observers/wording.h"

namespace kernscope {
namespace {

struct Contender {
  bool follows(const Contender& other) const {
    const auto known = clock.find(other.task.stream);
    return known != clock.end() && known->second >= other.task.number;
  }

  const char* name;
  Task task;
  StreamClock clock;
  Site barrier;
  CoreKind kind;
  uint32_t cores;  // of that kind
};

class StarvedBarriers : public Observer {
 public:
  void on_launch_end(Launch& launch) override {
    Stream* stream = launch.task.stream;
    if (!launch.barrier || !stream || launch.kernel.exclusive || launch.blocks == 1) return;
    for (const CoreKind kind : {CoreKind::Cube, CoreKind::Vector}) {
      const uint32_t cores = launch.blocks_at_once() * launch.per_block(kind);
      if (cores) add({launch.kernel.name, launch.task, stream->clock(), launch.barrier, kind, cores});
    }
  }

 private:
  void add(const Contender& latest) {
    std::erase_if(in_flight_, [&](const Contender& each) {
      const bool replaced =
          each.task.stream == latest.task.stream && each.kind == latest.kind && each.cores <= latest.cores;
      return replaced || each.task.stream->host_has_awaited(each.task.number);
    });
    check(latest);
    in_flight_.insert(
        std::ranges::find_if(in_flight_, [&](const Contender& each) { return each.cores < latest.cores; }), latest);
  }

  void check(const Contender& latest) const {
    std::vector<const Contender*> together = {&latest};
    uint32_t needed = latest.cores;
    for (const Contender& each : in_flight_) {
      if (each.kind != latest.kind || each.task.stream->device != latest.task.stream->device) continue;
      const auto ordered = [&](const Contender* other) { return other->follows(each) || each.follows(*other); };
      if (std::ranges::any_of(together, ordered)) continue;
      together.push_back(&each);
      needed += each.cores;
    }
    const bool cube = latest.kind == CoreKind::Cube;
    const uint32_t present = cube ? chip().cube_cores : chip().vector_cores;
    if (needed <= present) return;
    report({"deadlock", Severity::Warning, latest.task.site}, [&](Finding& finding) {
      finding.message =
          text("%zu launches with barriers may run side by side, and need %u %s cores where the chip has %u",
               together.size(), needed, cube ? "cube" : "vector", present);
      for (const Contender* each : together) {
        finding.spots.push_back({each->task.site, text("`%s` needs %u at once", each->name, each->cores)});
      }
      finding.spots.push_back({latest.barrier, "the cores that have started wait here for the others"});
      finding.notes = {"each launch may get a part of its cores, and then none of them ends"};
      finding.help = "mark the kernels `__schedmode__(1)`, or order the launches with one stream or an event";
    });
  }

  std::vector<Contender> in_flight_;  // the largest first
};

const bool registered = observe_with<StarvedBarriers>();

}  // namespace
}  // namespace kernscope
