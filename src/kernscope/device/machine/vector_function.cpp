#include "machine/vector_function.h"

#include "abi/thread_inspection.h"
#include "machine/accessing.h"
#include "machine/inspection.h"

namespace kernscope {

VectorFunction::VectorFunction(Core& core, const Issue& issue) : core_(core), issue_(issue) {
  if (core.function) unsupported("a vector function inside another");
  core.function = this;
}

VectorFunction::~VectorFunction() {
  core_.function = nullptr;
  hand_over();
}

void VectorFunction::Trail::merge() {
  std::ranges::sort(runs);
  size_t kept = 0;
  for (const Range run : runs) {
    if (kept && run.begin <= runs[kept - 1].end) {
      runs[kept - 1].end = std::max(runs[kept - 1].end, run.end);
    } else {
      runs[kept++] = run;
    }
  }
  runs.resize(kept);
  merge_at = std::max(merge_at, 2 * kept);
}

VectorFunction::Trail& VectorFunction::trail_for(Site site, Mode mode, Memory& memory, const Place& place) {
  uint32_t& index = recent_[site % std::size(recent_)];
  if (index < trails_.size() && trails_[index].is(site, mode, memory, place)) return trails_[index];
  const auto matches = [&](const Trail& trail) { return trail.is(site, mode, memory, place); };
  index = std::ranges::find_if(trails_, matches) - trails_.begin();
  if (index == trails_.size()) trails_.push_back({site, mode, &memory, place});
  return trails_[index];
}

void VectorFunction::record(Site site, Mode mode, Memory& memory, const Place& place, Range offsets) {
  if (offsets.begin == offsets.end) return;
  // Threads record their accesses long after they make them, and so tell the debugger themselves.
  if (kernscope_inspection.watch_count && !kernscope_threads[core_.id].count)
    announce({site, mode, memory, offsets.begin, offsets.end, place, &core_});
  Trail& trail = trail_for(site, mode, memory, place);
  std::vector<Range>& runs = trail.runs;
  if (!runs.empty() && offsets.begin >= runs.back().begin && offsets.begin <= runs.back().end) {
    runs.back().end = std::max(runs.back().end, offsets.end);
    return;
  }
  runs.push_back(offsets);
  if (runs.size() >= trail.merge_at) trail.merge();
}

void VectorFunction::hand_over(Trail& trail) {
  trail.merge();
  trail.memory->used = true;
  for (const Range run : trail.runs) {
    Access access{"", trail.mode, trail.place, span(run.bytes())};
    access.memory = trail.memory;
    access.offset = access.low = run.begin;
    access.high = run.end;
    const Touch touch = touch_of(trail.site, access, &core_);
    order_access(touch, issue_);
    // It has not been announced, and an output must count as written.
    if (trail.mode != Mode::Read && trail.memory->space == Space::GM) notify(&Observer::on_excused_write, touch);
  }
  trail.runs.clear();
}

void VectorFunction::hand_over() {
  for (const bool reads : {true, false}) {
    for (Trail& trail : trails_) {
      if (!trail.runs.empty() && (trail.mode == Mode::Read) == reads) hand_over(trail);
    }
  }
  core_.ordering.add_supposed_events(core_, Pipe::V);
}

}  // namespace kernscope
