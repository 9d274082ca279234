// Orders each access against the earlier ones that it depends on: two accesses to the same bytes, of which one writes.
//
// Most such pairs are ordered by the clocks. The compiler's automatic synchronisation orders some more, and so does a
// hand-made flag. What is left is a conflict, of which the observers are told.
#pragma once

#include "abi/core.h"
#include "machine/observer.h"
#include "machine/pipes.h"

namespace kernscope {

// One block's.
struct Ordering {
  // After a conflict the run goes on as if the missing event were there, so that one mistake is one conflict.
  struct SupposedEvent {
    Conflict::Sites first_pair = {};  // of that conflict; no sites if there was none
    Time after = 0;                   // what the target pipe really knew of the source
    Time until = 0;
    bool added = false;

    bool exists() const { return first_pair.first != 0; }
  };

  SupposedEvent& supposed_between(Pipe source, Pipe target) { return supposed[lane_of(source)][lane_of(target)]; }
  // A real event takes the place of the supposed one.
  void synchronised(Event event) { supposed_between(event.source, event.target) = {}; }
  void drained();
  // Once all accesses of an instruction on `pipe` have been ordered.
  void add_supposed_events(Core& core, Pipe pipe) {
    if (any_to_add) add_now(core, pipe);
  }
  void add_now(Core& core, Pipe pipe);

  SupposedEvent supposed[kPipes][kPipes];
  Issue last_dump{};  // on a board, its barriers order all that was issued before it
  bool any_supposed = false;
  bool any_to_add = false;
};

void order_access(const Touch& touch, const Issue& issue);
void order_scalar_access(const Touch& touch, Cache cache);

}  // namespace kernscope
