// Most tile instructions are several hardware instructions. A plan keeps what a kernel can observe of that: the
// operands that are touched before the first barrier or flag inside, and those that are touched after it.
#pragma once

#include <functional>
#include <span>

#include "ops/tile/operands.h"

namespace kernscope::tile {

struct Plan {
  const char* api;
  std::vector<Operand> targets;
  std::vector<Operand> sources = {};
  bool reads_target = false;  // the first target's old values are the last input

  // With any of these the instruction has a first step, whose sources are the first inputs.
  std::vector<Operand> early_sources = {};
  std::vector<Operand> scratch = {};  // left undefined
  Pipe early_pipe = Pipe::V;

  Pipe pipe = Pipe::V;
};

// Fills `out`, which starts all defined, from `in`.
using Body = std::function<void(Operation& op, std::span<Values> out, std::span<Values> in)>;

void run(const Plan& plan, const Body& body);
// For work that the scalar unit does between two flags.
void run_on_scalar_unit(Plan plan, const Body& body);

// The body that moves its one input unchanged.
void pass_through(Operation& op, std::span<Values> out, std::span<Values> in);
// `bytes` of a temporary tile in each of `rows` rows; nothing if the tile is left out. An unbound one is reported.
std::vector<Operand> scratch_in(const char* api, const View& tmp, uint64_t rows, uint64_t bytes);
// Copies elements with their definedness.
void copy_run(Values& to, uint64_t at, const Values& from, uint64_t first, uint64_t count);

}  // namespace kernscope::tile
