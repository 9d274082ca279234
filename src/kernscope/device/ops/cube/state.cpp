#include "ops/cube/state.h"

#include "machine/sites.h"

namespace kernscope::cube {
namespace {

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

}  // namespace

CubeRegisters& cube_registers() { return this_core().local<CubeRegisters>(); }

UnitFlags::UnitFlags(const char* api, Pipe pipe, uint8_t unit_flag, const Place& place, const Region& region)
    : pipe_(pipe), unit_flag_(unit_flag) {
  Core& core = this_core();
  if ((unit_flag != kKeep && unit_flag != kFlip) || core.is_vector() || place.space != Space::L0C) return;
  const Units& units = core.local<Units>();
  for_each_run(region, place.address, [&](uint64_t start, uint64_t bytes) {
    const uint64_t end = std::min<uint64_t>(divide_up(start + bytes, kSumFractalBytes), units.all.size());
    for (uint64_t fractal = start / kSumFractalBytes; fractal < end; ++fractal) fractals_.push_back(fractal);
  });
  const bool wanted = pipe == Pipe::FIX;
  core.pipes.wait_until(pipe, here(api), wanted ? kWritten : kMovedOut, [&units, wanted, fractals = fractals_] {
    return std::all_of(fractals.begin(), fractals.end(), [&](uint32_t at) { return units.all[at].set == wanted; });
  });
}

bool UnitFlags::pass(Operation& op) const {
  if (unit_flag_ == 0) return true;
  if (unit_flag_ != kKeep && unit_flag_ != kFlip) {
    op.reject("`unitFlag` is %d, and must be 0, 2 or 3", unit_flag_);
    return false;
  }
  Pipes& pipes = op.core().pipes;
  Units& units = op.core().local<Units>();
  for (const uint32_t at : fractals_) {
    if (units.all[at].flipped) pipes.clock(pipe_).join(*units.all[at].flipped);
  }
  if (unit_flag_ == kKeep) return true;
  const auto finished = std::make_shared<const Clock>(pipes.completion(pipe_));
  for (const uint32_t at : fractals_) units.all[at] = {pipe_ == Pipe::M, finished};
  return true;
}

void clear_unit_flags(const char* api) {
  issue(api, Pipe::FIX, [](Operation& op) {
    for (Units::Unit& unit : op.core().local<Units>().all) unit.set = false;
  });
  this_core().pipes.resume();
}

}  // namespace kernscope::cube
