#include "frontends/ascendc/cube/state.h"

#include "machine/issue.h"
#include "support/call_stacks.h"

namespace kernscope::cube {
namespace {

using matrix::kSumFractalBytes;

constexpr uint8_t kKeep = 2;
constexpr uint8_t kFlip = 3;

struct Units {
  struct Unit {
    bool set = false;
    std::shared_ptr<const Clock> flipped;
  };

  std::vector<Unit> all = std::vector<Unit>(capacity_of(Space::L0C) / kSumFractalBytes);
};

constexpr Pipes::Condition kWritten{
    "the unit flag of a part of L0C, which no `Mmad` sets",
    "give the last `Mmad` into this part `unitFlag = 3`, and move out no more than it computes"};
constexpr Pipes::Condition kMovedOut{
    "the unit flag of a part of L0C, which no `Fixpipe` clears",
    "give `unitFlag = 2` to each `Mmad` but the last of a sum, and move all of its result out with `unitFlag = 3`"};

std::vector<uint32_t> fractals_of(const Access& sums, uint64_t most) {
  std::vector<uint32_t> fractals;
  for_each_run(sums.region, sums.place.address, [&](uint64_t start, uint64_t bytes) {
    const uint64_t end = std::min<uint64_t>(divide_up(start + bytes, kSumFractalBytes), most);
    for (uint64_t fractal = start / kSumFractalBytes; fractal < end; ++fractal) fractals.push_back(fractal);
  });
  return fractals;
}

}  // namespace

CubeRegisters& cube_registers() { return this_core().local<CubeRegisters>(); }

void issue_with_unit_flag(const char* api, Instruction instruction, uint8_t unit_flag, const Access& sums) {
  Core& core = this_core();
  const bool valid = unit_flag == kKeep || unit_flag == kFlip;
  if (unit_flag && !valid) instruction.reject("`unitFlag` is %d, and must be 0, 2 or 3", unit_flag);
  if (!valid || core.is_vector() || sums.place.space != Space::L0C) return issue(api, std::move(instruction));

  const Pipe pipe = instruction.pipe;
  const bool moves_out = pipe == Pipe::FIX;
  Pipes& pipes = core.pipes;
  Units& units = core.local<Units>();
  const std::vector<uint32_t> fractals = fractals_of(sums, units.all.size());
  pipes.wait_until(pipe, here(api), moves_out ? kWritten : kMovedOut, [&units, moves_out, fractals] {
    return std::ranges::all_of(fractals, [&](uint32_t at) { return units.all[at].set == moves_out; });
  });
  pipes.in_turn(pipe, [&pipes, &units, pipe, fractals] {
    for (const uint32_t at : fractals) {
      if (units.all[at].flipped) pipes.clock(pipe).join(*units.all[at].flipped);
    }
  });
  issue(api, std::move(instruction));
  if (unit_flag == kFlip) {
    pipes.in_turn(pipe, [&pipes, &units, pipe, moves_out, fractals] {
      const auto finished = std::make_shared<const Clock>(pipes.completion(pipe));
      for (const uint32_t at : fractals) units.all[at] = {!moves_out, finished};
    });
  }
  pipes.resume();
}

void clear_unit_flags(const char* api) {
  issue(api, Instruction(Opcode::Library, Pipe::FIX), [](Execution& run) {
    for (Units::Unit& unit : run.core().local<Units>().all) unit.set = false;
  });
  this_core().pipes.resume();
}

}  // namespace kernscope::cube
