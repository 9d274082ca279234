#include "ops/vector/grid.h"
#include "machine/settings.h"

#include "kernscope/sync.h"
#include "machine/text.h"

namespace kernscope::vector {
namespace {

constexpr uint32_t kMaskLanes = 128;
// Far more than UB holds: such a count comes from an underflow, or from a counter mask that was never set.
constexpr int64_t kMostElements = 1 << 24;

uint64_t low_bits(int64_t count) { return count <= 0 ? 0 : count >= 64 ? UINT64_MAX : (uint64_t{1} << count) - 1; }

// The blocks that an operand touches, as offsets in UB.
struct Blocks {
  Blocks(const Grid& grid, const Strided& operand)
      : active(grid.grouped(std::min(grid.width, 8 * kBlockBytes / bits_in(operand.type)))),
        start(static_cast<int64_t>(operand.place.address) / kBlockBytes),
        block(operand.block),
        repeat(grid.repeat_stride(operand)),
        end(start + (grid.repeats - 1) * repeat + (active.width - 1) * block + 1) {}

  template <class Visit>
  void for_each(uint64_t pass, Visit visit) const {
    for (uint32_t index = 0; index < active.width; ++index) {
      if (active.active(pass, index)) visit(start + pass * repeat + index * block, index);
    }
  }

  Grid active;
  int64_t start, block, repeat, end;
};

}  // namespace

void set_mask(const Mask& mask) {
  Registers& held = registers();
  if (mask.bits) {
    memcpy(held.mask, mask.bits, sizeof(held.mask));
  } else if (held.counter_mask) {
    held.mask[0] = mask.leading;
    held.mask[1] = 0;
  } else {
    const int64_t leading = std::min<uint64_t>(mask.leading, kMaskLanes);
    held.mask[0] = low_bits(leading);
    held.mask[1] = low_bits(leading - 64);
  }
}

Lanes first(int64_t count) {
  Registers& held = registers();
  held.mask[0] = held.mask[1] = UINT64_MAX;
  held.counter_mask = false;
  return {{static_cast<uint64_t>(count), 0}, 1, true};
}

Lanes repeated(int64_t repeats) {
  const Registers& held = registers();
  return {{held.mask[0], held.mask[1]}, repeats, held.counter_mask};
}

Lanes repeated(const Mask& mask, bool set, int64_t repeats) {
  if (set) set_mask(mask);
  return repeated(repeats);
}

Grid::Grid(const char* api, const Lanes& lanes, uint32_t element_bits, int64_t most_repeats)
    : width(std::min(8 * kRepeatBytes / element_bits, kMaskLanes)),
      repeats(0),
      counted(lanes.counted),
      count(lanes.mask[0]),
      mask{lanes.mask[0] & low_bits(width), lanes.mask[1] & low_bits(int64_t{width} - 64)} {
  if (!counted) {
    if (check_range(api, "repeatTime", lanes.repeats, 0, most_repeats) && (mask[0] | mask[1])) repeats = lanes.repeats;
  } else if (count <= kMostElements) {
    repeats = divide_up(count, width);
  } else {
    bad_argument(api, "the element count is %ld, which UB cannot hold", static_cast<int64_t>(count));
  }
}

uint64_t Grid::reach() const {
  if (counted) return count;
  return (repeats - 1) * width + (mask[1] ? 64 + std::bit_width(mask[1]) : std::bit_width(mask[0]));
}

Region Grid::region(const Strided& operand) const {
  if (operand.type == DType::I4) return grouped(2).region({operand.place, DType::U8, operand.block, operand.repeat});
  const uint32_t element = size_of(operand.type);
  if (counted && operand.block == 1 && operand.repeat == kPacked) return span(count, element);
  Region lanes = region(element, repeat_stride(operand) * kBlockBytes);
  lanes.run = std::min(width, kBlockBytes / element);
  lanes.axes[0] = {blocks(operand.type), operand.block * kBlockBytes};
  return lanes;
}

Region Grid::region(uint32_t element, int64_t stride) const {
  return {.element = element,
          .run = width,
          .axes = {{}, {repeats, stride}},
          .limit = counted ? count : UINT64_MAX,
          .masked = !counted,
          .mask = {mask[0], mask[1]}};
}

Grid Grid::grouped(uint32_t size) const {
  Grid groups = *this;
  groups.width = width / size;
  groups.count = divide_up(count, size);
  groups.mask[0] = groups.mask[1] = 0;
  for (uint32_t group = 0; group < groups.width && !counted; ++group) {
    const uint32_t lane = group * size;
    const bool any = size > 64 ? mask[0] | mask[1] : mask[lane / 64] >> lane % 64 & low_bits(size);
    groups.mask[group / 64] |= uint64_t{any} << group % 64;
  }
  return groups;
}

Grid Grid::only(uint64_t repeat) const {
  Grid one = *this;
  one.repeats = 1;
  one.count = std::min<uint64_t>(count - repeat * width, width);
  return one;
}

Access part_of(const Access& whole, int64_t offset, const Region& region) {
  Access part = whole;
  part.region = simplified(region);
  part.offset += offset;
  measure(part);
  return part;
}

bool intersect(const Access& a, const Access& b) { return a.memory == b.memory && a.low < b.high && b.low < a.high; }

bool check_type(const char* api, DType type, Types allowed) {
  if (allowed & types(type)) return true;
  std::string names;
  for (; allowed; allowed &= allowed - 1) {
    names += names.empty() ? "" : allowed & (allowed - 1) ? ", " : " or ";
    names += name_of(static_cast<DType>(std::countr_zero(allowed)));
  }
  bad_argument(api, "on this chip it takes %s, not %s", names.c_str(), name_of(type));
  return !(types(type) & types(DType::Opaque, DType::I4, DType::F64));
}

bool check_range(const char* api, const char* name, int64_t value, int64_t least, int64_t most) {
  if (value >= least && value <= most) return true;
  bad_argument(api, "`%s` is %ld, and must be from %ld to %ld", name, value, least, most);
  return false;
}

bool check_target(const char* api, const Grid& grid, const Strided& dst) {
  if (dst.block == 0 && !grid.empty() && grid.only(0).reach() * bits_in(dst.type) > 8 * kBlockBytes) {
    bad_argument(api, "the block stride of `dst` is 0, so the blocks of a repeat overwrite one another");
  }
  return !grid.empty();
}

void await_result(const char* api) {
  if (this_core().pipes.stalled(Pipe::V)) order_pipes(api, {Pipe::V, Pipe::S});
}

Overlap overlap_of(const Grid& grid, const Strided& dst, const Strided& src) {
  if (dst.place.space != Space::UB || src.place.space != Space::UB) return Overlap::None;
  const Blocks to(grid, dst), from(grid, src);
  const int64_t low = std::max({to.start, from.start, int64_t{0}});
  const int64_t high = std::min({to.end, from.end, int64_t{capacity_of(Space::UB) / kBlockBytes}});
  if (low >= high) return Overlap::None;
  // Where the widths differ, no repeat can coincide with its source, and narrowing in place is common practice.
  const bool same_width = bits_in(dst.type) == bits_in(src.type);
  const bool coincide = same_width && to.start == from.start && to.block == from.block && to.repeat == from.repeat;
  if (coincide && to.block && to.repeat >= to.block * to.active.width) return Overlap::Safe;

  struct Writer {
    uint32_t repeat = UINT32_MAX;
    uint32_t index = 0;
  };
  std::vector<Writer> writers(high - low);
  Overlap found = Overlap::Safe;
  for (uint32_t repeat = 0; repeat < grid.repeats; ++repeat) {
    from.for_each(repeat, [&](int64_t block, uint32_t) {
      if (block >= low && block < high && writers[block - low].repeat < repeat) found = Overlap::Chained;
    });
    to.for_each(repeat, [&](int64_t block, uint32_t index) {
      if (block >= low && block < high) writers[block - low] = {repeat, index};
    });
    bool partial = false;
    from.for_each(repeat, [&](int64_t block, uint32_t index) {
      if (block < low || block >= high) return;
      partial |= writers[block - low].repeat == repeat && writers[block - low].index != index;
    });
    if (partial && same_width) return Overlap::Partial;
  }
  return found;
}

void report_overlap(const char* api, Overlap overlap, const char* role) {
  if (overlap == Overlap::Partial) {
    bad_argument(api, "`dst` and `%s` overlap in part; within a repeat they must coincide or be apart", role);
  } else if (overlap == Overlap::Chained) {
    bad_argument(api, "a later repeat reads `%s` where an earlier one has already written `dst`", role);
  }
}

}  // namespace kernscope::vector
