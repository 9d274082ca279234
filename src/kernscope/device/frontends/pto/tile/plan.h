// Most tile instructions are several hardware instructions. A plan keeps what a kernel can observe of that: the
// operands that are touched before the first barrier or flag inside, and those that are touched after it.
#pragma once

#include <functional>
#include <span>

#include "frontends/pto/tile/operands.h"
#include "machine/execution.h"

namespace kernscope::tile {

struct Plan {
  const char* api;
  std::vector<Access> targets = {};
  std::vector<Access> sources = {};
  bool reads_target = false;  // the first result starts as what its target held

  // With any of these the instruction has a first step, whose sources are the first inputs.
  std::vector<Access> early_sources = {};
  std::vector<Access> scratch = {};  // left undefined

  Pipe pipe = Pipe::V;  // of the last step
};

// Fills `out`, which has room for each target, from `in`.
using Body = std::function<void(Execution& run, std::span<Values> out, std::span<Values> in)>;

void issue_plan(const Plan& plan, const Body& body);
// For work that the scalar unit does between two flags.
void issue_on_scalar_unit(Plan plan, const Body& body);

// The body that moves its one input unchanged.
void pass_through(Execution& run, std::span<Values> out, std::span<Values> in);
// As much of a temporary tile as it has, up to `bytes` in each of `rows` rows: its exact need is not documented.
// Nothing if the tile is left out. An unbound one is reported.
std::vector<Access> scratch_in(const char* api, const View& tmp, uint64_t rows, uint64_t bytes);

}  // namespace kernscope::tile
