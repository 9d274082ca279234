// Races within a pipe, between pipes and between cores: two accesses conflict, and neither happens before the other.
#pragma once

#include <unordered_set>

#include "checks/history.h"
#include "kernscope/core.h"
#include "machine/pipes.h"

namespace kernscope {

struct Core;
struct Finding;

struct RaceState {
  // After a race the run goes on as if the missing event were there. Conflicts that only this supposed event orders
  // are the same mistake, and join its finding.
  struct Repair {
    Finding* finding = nullptr;
    Time after = 0;  // what the target pipe really knew of the source
    Time until = 0;
    bool applied = false;
  };

  void synchronised(Event event) { repairs[lane_of(event.source)][lane_of(event.target)] = {}; }
  void drained();
  // Adds the supposed events, once an instruction on `pipe` has been judged.
  void repair(Core& core, Pipe pipe) {
    if (pending) apply_repairs(core, pipe);
  }
  void apply_repairs(Core& core, Pipe pipe);

  Repair repairs[kPipes][kPipes];
  Issue last_dump{};  // on a board, its barriers order all that was issued before it
  bool any_repair = false;
  bool pending = false;
  std::unordered_set<uint64_t> dirty_lines;
  uint64_t last_dirty_line = 0;
};

void observe(Core& core, const Issue& issue, const Access& access);
void observe_scalar(Core& core, Site site, Memory& memory, uint64_t begin, uint64_t end, Mode mode, bool tensor,
                    Cache cache);

}  // namespace kernscope
