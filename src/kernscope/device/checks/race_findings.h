// How each sort of race is worded.
#pragma once

#include "checks/history.h"
#include "machine/findings.h"

namespace kernscope {

struct Conflict {
  Stamp earlier;
  Stamp later;
  const Memory& memory;
  uint64_t begin;  // the bytes that both touch
  uint64_t end;
  Site owner;  // of the on-chip buffer, if known
};

bool within_one_block(const Conflict& conflict);

Finding& report_pipe_race(const Conflict& conflict);
// A pair that only the barriers of `dump` keep in order.
void report_hidden_race(const Conflict& conflict, Site dump);
// Adds another pair of lines that the same missing event would order.
void extend_pipe_race(Finding& finding, const Conflict& conflict);
// Null if the race is allowed.
Finding* report_core_race(const Conflict& conflict);
void report_cached_poll(Site site);
// For this launch, and back to its start: two cores may write these bytes of GM at once.
void allow_writes_to_race(uint64_t begin, uint64_t end);
void forget_allowed_races();
void report_shared_line(const Conflict& conflict);
void report_unflushed(const Conflict& conflict);

}  // namespace kernscope
