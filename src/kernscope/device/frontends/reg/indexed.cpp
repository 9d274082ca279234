// Gathers and scatters between UB and registers.
#include "frontends/reg/transfer.h"

namespace kernscope::reg {
namespace {

constexpr uint32_t kMostLanes = kRegisterBytes / 2;

struct Target {
  int64_t offset;  // in UB, from the base
  uint32_t lane;

  auto operator<=>(const Target&) const = default;
};

// The enabled lanes, each with the place that its index names.
class Targets {
 public:
  // `mask_element` is the width that the mask is read at, and `unit` the bytes that an index counts.
  Targets(Call& call, const Register& indices, uint32_t index_bytes, const Mask& mask, uint32_t mask_element,
          uint32_t lanes, uint32_t unit) {
    const Values values = call.read(indices, index_bytes);
    const Predicate enabled = read_steering_mask(call, mask, mask_element, lanes);
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      if (!enabled.on.at(lane * mask_element)) continue;
      uint32_t index = 0;  // a 64-bit index counts with its low half
      memcpy(&index, values.data() + lane * index_bytes, index_bytes == 2 ? 2 : 4);
      if (const Origin origin = values.origin(lane)) {
        call.report_use(origin, "as an index");
        index = 0;
        all_defined_ = false;
      }
      // Addresses have 32 bits, so a negative index reaches back from the base.
      targets_[count_++] = {static_cast<int32_t>(index) * int64_t{unit}, lane};
    }
  }

  Target* begin() { return targets_; }
  Target* end() { return targets_ + count_; }
  uint32_t reach() const { return count_ ? targets_[count_ - 1].lane + 1 : 0; }
  bool all_defined() const { return all_defined_; }

 private:
  Target targets_[kMostLanes];
  uint32_t count_ = 0;
  bool all_defined_ = true;
};

Targets targets_of(Call& call, const Register& indices, const Mask& mask, IndexedLayout layout, bool two_registers) {
  const uint32_t mask_element = two_registers ? layout.lane / 2 : layout.lane;
  const uint32_t lanes = kRegisterBytes / std::max<uint32_t>(mask_element, layout.index);
  return {call, indices, layout.index, mask, mask_element, lanes, layout.element};
}

Layout register_layout(IndexedLayout layout, bool two_registers) {
  return two_registers ? Layout{Spread::Halves, static_cast<uint8_t>(layout.lane / 2)} : Layout{Spread::Plain, 1};
}

void check_unique(const char* api, Targets& targets, const Staged& staged, IndexedLayout layout) {
  if (!std::is_sorted(targets.begin(), targets.end())) std::sort(targets.begin(), targets.end());
  const auto clash = [&](Target a, Target b) {
    return a.offset == b.offset &&
           memcmp(staged.data + a.lane * layout.lane, staged.data + b.lane * layout.lane, layout.element) != 0;
  };
  const Target* found = std::adjacent_find(targets.begin(), targets.end(), clash);
  if (found == targets.end()) return;
  bad_argument(api, "lanes %u and %u store different values at index %ld, and either may win", found[0].lane,
               found[1].lane, found->offset / layout.element);
}

}  // namespace

void gather_elements(const char* api, Register& first, Register* second, Address base, const Register& indices,
                     const Mask& mask, IndexedLayout layout) {
  Call call(api);
  Targets targets = targets_of(call, indices, mask, layout, second);
  Transfer transfer(call, kVectorLoad, base, &first);
  Staged staged;
  std::ranges::fill(staged.data, 0);
  if (targets.reach() && transfer.is_aligned(layout.element, layout.element)) {
    for (const auto [offset, lane] : targets)
      transfer.read(offset, layout.element, staged, lane * layout.lane, {static_cast<uint8_t>(lane), 0});
  }
  staged.spread(first, second, register_layout(layout, second), transfer.lineage());
}

void scatter_elements(const char* api, Address base, const Register& first, const Register* second,
                      const Register& indices, const Mask& mask, IndexedLayout layout) {
  Call call(api);
  const Staged staged(call, first, second, register_layout(layout, second));
  Targets targets = targets_of(call, indices, mask, layout, second);
  Transfer transfer(call, kVectorStore, base, &first);
  if (!targets.reach() || !transfer.is_aligned(layout.element, layout.element)) return;
  transfer.needs_lanes(targets.reach());
  if (targets.all_defined()) check_unique(api, targets, staged, layout);
  for (const auto [offset, lane] : targets) transfer.write(offset, layout.element, staged, lane * layout.lane);
}

void gather_blocks(const char* api, Register& target, Address base, const Register& offsets, const Mask& mask) {
  Call call(api);
  Targets targets(call, offsets, sizeof(uint32_t), mask, sizeof(uint32_t), kRegisterBytes / kBlockBytes, 1);
  Transfer transfer(call, kVectorLoad, base, &target);
  Staged staged;
  std::fill_n(staged.data, kRegisterBytes, 0);
  for (const auto [offset, block] : targets) {
    if (transfer.is_aligned(kBlockBytes, kBlockBytes, offset))
      transfer.read(offset, kBlockBytes, staged, block * kBlockBytes, {});
  }
  staged.spread(target, nullptr, {Spread::Plain, 1}, transfer.lineage());
}

}  // namespace kernscope::reg
