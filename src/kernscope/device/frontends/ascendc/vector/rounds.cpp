#include "frontends/ascendc/vector/rounds.h"

namespace kernscope::vector {
namespace {

// A repeat's extreme is a value and an index, whether or not the index is wanted.
constexpr uint64_t kPair = 2;

// `count` lanes, `step` apart.
Rounds::Words lanes_mask(uint64_t count, uint64_t step = 1) {
  Rounds::Words words{};
  for (uint64_t lane = 0; lane < std::min<uint64_t>(count * step, 128); lane += step) {
    words[lane / 64] |= uint64_t{1} << lane % 64;
  }
  return words;
}

Rounds sum_rounds(uint64_t repeats, uint32_t width) {
  if (repeats == 1) return {1};
  // The second round runs in counter mode, so the register is left with a count. A third one writes `dst` itself.
  if (repeats <= width) return {repeats, Rounds::Words{repeats, 0}};
  return {repeats, lanes_mask(divide_up(repeats, width)), false};
}

Rounds extreme_rounds(uint64_t repeats, uint32_t width, bool with_index) {
  if (repeats == 1) return with_index ? Rounds{0, {}, false} : Rounds{kPair};
  const auto next = [=](uint64_t pairs) { return divide_up(pairs * kPair, width); };
  const uint64_t second = next(repeats);
  if (!with_index) return {repeats * kPair, lanes_mask(next(second) > 1 ? next(second) : second, kPair)};
  // The index is traced back through all rounds, so each keeps its results in blocks of its own.
  uint64_t end = repeats * kPair;
  for (uint64_t pairs = repeats; pairs > 1; pairs = next(pairs)) {
    end = round_up(end, width / kBlocksPerRepeat) + next(pairs) * kPair;
  }
  return {end, lanes_mask(second > 1 ? second : repeats, kPair)};
}

}  // namespace

Rounds rounds_over_repeats(Reduction reduction, const Grid& grid, bool with_index) {
  if (reduction == Reduction::Sum) return sum_rounds(grid.repeats, grid.width);
  return extreme_rounds(grid.repeats, grid.width, with_index);
}

Rounds rounds_over_count(const Grid& grid, bool with_index) {
  Rounds rounds = extreme_rounds(std::max<uint64_t>(grid.count / grid.width, 1), grid.width, with_index);
  if (grid.repeats == 1) rounds.last_mask = lanes_mask(grid.count);
  if (grid.repeats == 1 || grid.count % grid.width == 0) return rounds;
  return {std::max(rounds.scratch, kPair), lanes_mask(kPair)};
}

Rounds rounds_on_registers(Reduction reduction, const Grid& grid, DType type) {
  constexpr uint64_t kAddedAtOnce = 4;
  const Rounds none{0, {}, false, size_of(type)};
  if (reduction != Reduction::Sum) return none;
  // A few registers are added up without scratch space, and then the sum is stored as the first lane of a block.
  if (size_of(type) == sizeof(uint64_t) || (grid.counted && grid.repeats > 1 && grid.repeats <= kAddedAtOnce))
    return {0, {}, false, kBlockBytes};
  return grid.repeats == 1 ? none : Rounds{grid.repeats, {}, false, size_of(type)};
}

}  // namespace kernscope::vector
