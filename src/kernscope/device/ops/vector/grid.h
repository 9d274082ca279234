// Turns lanes and strides into regions, and holds the argument rules that all vector instructions share.
#pragma once

#include "kernscope/lanes.h"
#include "machine/arithmetic.h"

namespace kernscope::vector {

inline constexpr int64_t kMostRepeats = 255;

inline uint32_t bits_in(DType type) { return type == DType::I4 ? 4 : 8 * size_of(type); }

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

// The admitted `whole`, narrowed to another region `offset` bytes on.
Access part_of(const Access& whole, int64_t offset, const Region& region);
bool intersect(const Access& a, const Access& b);

using Types = uint32_t;
template <class... More>
constexpr Types types(More... more) {
  return ((Types{1} << static_cast<int>(more)) | ...);
}
inline constexpr Types kFloats = types(DType::F16, DType::F32);
inline constexpr Types kSignedNumbers = kFloats | types(DType::I16, DType::I32);
inline constexpr Types k8Bit = types(DType::I8, DType::U8);
inline constexpr Types k16Bit = types(DType::I16, DType::U16, DType::F16, DType::BF16);
inline constexpr Types k32Bit = types(DType::I32, DType::U32, DType::F32);

// Reports a type that the instruction lacks. The call is still carried out as it was meant, so that nothing follows
// from the one mistake, unless this returns false.
bool check_type(const char* api, DType type, Types allowed);
bool check_range(const char* api, const char* name, int64_t value, int64_t least, int64_t most);
// Reports a block stride of 0 that makes a repeat overwrite itself. False if there is nothing to do.
bool check_target(const char* api, const Grid& grid, const Strided& dst);
// Blocks the scalar unit until a result that it asks the vector unit for exists.
void await_result(const char* api);

enum class Overlap : uint8_t {
  None,
  Safe,     // each repeat reads its source before anything overwrites it
  Partial,  // within a repeat, a block is read and written by different lanes
  Chained,  // a repeat reads what an earlier one wrote
};
Overlap overlap_of(const Grid& grid, const Strided& dst, const Strided& src);
void report_overlap(const char* api, Overlap overlap, const char* role);

}  // namespace kernscope::vector
