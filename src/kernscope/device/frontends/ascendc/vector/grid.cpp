#include "frontends/ascendc/vector/grid.h"

#include "abi/sync.h"
#include "frontends/ascendc/vector/rules.h"
#include "machine/core.h"
#include "machine/modes.h"
#include "support/call_stacks.h"
#include "support/findings.h"
#include "support/text.h"

namespace kernscope::vector {
namespace {

constexpr uint32_t kMaskLanes = 128;
// Far more than UB holds: such a count comes from an underflow, or from a counter mask that was never set.
constexpr int64_t kMostElements = 1 << 24;

uint64_t low_bits(int64_t count) {
  if (count <= 0) return 0;
  return count >= 64 ? UINT64_MAX : (uint64_t{1} << count) - 1;
}

uint32_t lanes_of(uint32_t element_bits) { return std::min(8 * kRepeatBytes / element_bits, kMaskLanes); }

// One pattern in both words is the usual way to write a mask for any type, so it names no lane in particular.
uint64_t lanes_named(const Mask& mask, const Lanes& lanes) {
  if (!mask.bits) return mask.leading;
  return lanes.mask[1] && lanes.mask[1] != lanes.mask[0] ? 64 + std::bit_width(lanes.mask[1]) : 0;
}

void spell_out(const Mask& mask, bool counted, uint64_t (&words)[2]) {
  if (mask.bits) {
    memcpy(words, mask.bits, sizeof(words));
  } else if (counted) {
    words[0] = mask.leading;
    words[1] = 0;
  } else {
    const int64_t leading = std::min<uint64_t>(mask.leading, kMaskLanes);
    words[0] = low_bits(leading);
    words[1] = low_bits(leading - 64);
  }
}

// The documentation and the source of the vendor's library disagree here, and we follow the documentation.
void note_number_as_count() {
  const Site site = here("");
  report({"bad-argument", Severity::Note, site}, [&](Finding& finding) {
    finding.message = "in counter mode, a `mask` that is one number is taken here as a count, as documented";
    finding.spots = {{site, ""}};
    finding.notes = {"the library of CANN 9.1 turns it into bits all the same, so that 8 counts 255 elements"};
    finding.help = "pass an array `{count, 0}`, which is a count in both";
  });
}

}  // namespace

void check_mask_length(const char* api, uint64_t named, uint32_t element_bits) {
  const uint32_t width = lanes_of(element_bits);
  if (named <= width || registers().counter_mask) return;
  undocumented_use(
      api, text("the mask goes past the %u elements of a repeat, and a device ignores the rest", width).c_str());
}

void require_normal_mode(const char* api) {
  if (calls_use_registers() || !std::exchange(registers().counter_mask, false)) return;
  bad_argument(api, "it needs the normal mask mode, and counter mode is on; call `SetMaskNorm` first");
}

void set_mask(const Mask& mask) {
  Registers& held = registers();
  spell_out(mask, held.counter_mask, held.mask);
  note_mask(this_core());
}

Lanes first(int64_t count) {
  if (!calls_use_registers()) reset_mask(registers());
  return {{static_cast<uint64_t>(count), 0}, 1, true};
}

Lanes repeated(int64_t repeats) {
  rely_on_mask(this_core());
  return unmasked(repeats);
}

Lanes unmasked(int64_t repeats) {
  rely_on_mask_mode(this_core());
  const Registers& held = registers();
  return {{held.mask[0], held.mask[1]}, repeats, held.counter_mask};
}

Lanes repeated(const Mask& mask, bool set, int64_t repeats) {
  if (!set) return repeated(repeats);
  const bool counted = registers().counter_mask;
  // On registers, only a mask of bits goes through the mask register.
  const bool direct = calls_use_registers() && (counted || !mask.bits);
  if (counted && !mask.bits && !direct) note_number_as_count();
  if (!direct) set_mask(mask);
  Lanes lanes = direct ? unmasked(repeats) : repeated(repeats);
  if (direct) spell_out(mask, counted, lanes.mask);
  lanes.from_argument = true;
  lanes.named = lanes_named(mask, lanes);
  return lanes;
}

Grid::Grid(const char* api, const Lanes& lanes, uint32_t element_bits, int64_t most_repeats)
    : width(lanes_of(element_bits)),
      repeats(0),
      counted(lanes.counted),
      count(lanes.mask[0]),
      mask{lanes.mask[0] & low_bits(width), lanes.mask[1] & low_bits(int64_t{width} - 64)} {
  if (!counted) {
    if (lanes.named > width) check_mask_length(api, lanes.named, element_bits);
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
  if (bits_in(operand.type) == 4) return grouped(2).region({operand.place, DType::U8, operand.block, operand.repeat});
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

std::vector<uint64_t> Grid::positions() const {
  std::vector<uint64_t> found;
  for_each_lane([&](uint64_t position, uint64_t) { found.push_back(position); });
  return found;
}

void await_result(const char* api) {
  if (this_core().pipes.stalled(Pipe::V)) order_pipes_privately(api, {Pipe::V, Pipe::S});
}

}  // namespace kernscope::vector
