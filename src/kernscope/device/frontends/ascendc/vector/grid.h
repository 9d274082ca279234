// Turns lanes and strides into regions.
#pragma once

#include "abi/lanes.h"
#include "isa/access.h"

namespace kernscope::vector {

inline constexpr int64_t kMostRepeats = 255;

// The lanes of one instruction: `repeats` rows of `width`. The widest operand's type sets the width.
class Grid {
 public:
  // Empty, after a finding, if the count or the repeats are out of range.
  Grid(const char* api, const Lanes& lanes, uint32_t element_bits, int64_t most_repeats = kMostRepeats);

  bool empty() const { return repeats == 0; }
  bool active(uint64_t repeat, uint32_t lane) const {
    return counted ? repeat * width + lane < count : mask[lane / 64] >> lane % 64 & 1;
  }
  // One past the last active lane, counting through all repeats.
  uint64_t reach() const;
  // Calls `visit(position, index)`: the lane's place in the whole grid, and among the active lanes.
  template <class Visit>
  void for_each_lane(Visit visit) const {
    uint64_t index = 0;
    for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
      for (uint32_t lane = 0; lane < width; ++lane) {
        if (active(repeat, lane)) visit(repeat * width + lane, index++);
      }
    }
  }

  // The place of each active lane in the whole grid.
  std::vector<uint64_t> positions() const;
  // Whether the active lanes are the first ones, with no gap.
  bool gapless() const { return counted || std::popcount(mask[0]) + std::popcount(mask[1]) == static_cast<int>(width); }

  // The blocks that one repeat of `type` fills.
  uint32_t blocks(DType type) const { return divide_up(width * bits_in(type), 8 * kBlockBytes); }
  int64_t repeat_stride(const Strided& operand) const {
    return operand.repeat == kPacked ? blocks(operand.type) : operand.repeat;
  }
  Region region(const Strided& operand) const;
  // The same lanes of adjacent `element`-byte items, with repeats `stride` bytes apart.
  Region region(uint32_t element, int64_t stride) const;
  // A lane for every `size` lanes, active if any of them is.
  Grid grouped(uint32_t size) const;
  Grid only(uint64_t repeat) const;

  uint32_t width;
  uint64_t repeats;
  bool counted;
  uint64_t count;
  uint64_t mask[2];
};

// Blocks the scalar unit until a result that it asks the vector unit for exists.
void await_result(const char* api);

}  // namespace kernscope::vector
