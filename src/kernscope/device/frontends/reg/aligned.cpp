// Aligned loads and stores, contiguous or block by block.
#include "frontends/reg/transfer.h"

namespace kernscope::reg {
namespace {

constexpr uint32_t kBlocks = kRegisterBytes / kBlockBytes;

struct Footprint {
  uint32_t bytes;
  uint32_t pitch;  // in memory for each lane; 0 where lanes share their bytes
};

Footprint footprint_of(Layout layout) {
  const uint32_t element = layout.element;
  switch (layout.spread) {
    case Spread::Plain: return {kRegisterBytes, element};
    case Spread::Single: return {element, 0};
    case Spread::Double:
    case Spread::Twice: return {kRegisterBytes / 2, element};
    case Spread::Quadruple: return {kRegisterBytes / 4, element};
    case Spread::Block: return {kBlockBytes, 0};
    case Spread::PerBlock: return {kBlocks * element, 0};
    default: return {2 * kRegisterBytes, 2 * element};
  }
}

// Calls `visit(first, end)` for each run of enabled lanes.
template <class Visit>
void for_each_run(const Predicate& mask, uint32_t element, Visit visit) {
  const uint32_t reach = mask.reach(element);
  if (mask.has_no_gaps(element)) return visit(0, reach);
  for (uint32_t first = 0, end = 0; first < reach; first = end + 1) {
    for (end = first; end < reach && mask.on.at(end * element);) ++end;
    if (end > first) visit(first, end);
  }
}

}  // namespace

void load(const char* api, Register& first, Register* second, Address from, Layout layout) {
  Call call(api);
  Transfer transfer(call, kVectorLoad, from, &first);
  const auto [bytes, pitch] = footprint_of(layout);
  Staged staged;
  if (transfer.is_aligned(std::min<uint32_t>(bytes, kBlockBytes), bytes)) {
    transfer.read(0, bytes, staged, 0, {0, static_cast<uint8_t>(pitch)});
  } else {
    std::ranges::fill(staged.data, 0);
  }
  staged.spread(first, second, layout, transfer.lineage());
}

void store(const char* api, Address to, const Register& first, const Register* second, const Mask& mask,
           Layout layout) {
  Call call(api);
  const Staged staged(call, first, second, layout);
  const Footprint footprint = footprint_of(layout);
  const uint32_t pitch = footprint.pitch ?: footprint.bytes;
  const uint32_t lanes = footprint.bytes / pitch;
  const uint32_t lane_bytes = layout.spread == Spread::Single ? layout.element : kRegisterBytes / lanes;
  const bool obeys_mask = layout.spread != Spread::Single && layout.spread != Spread::Alternate;
  const Predicate enabled =
      obeys_mask ? read_steering_mask(call, mask, lane_bytes) : Predicate{first_lanes(lanes, lane_bytes)};
  const uint32_t reach = enabled.reach(lane_bytes);
  Transfer transfer(call, kVectorStore, to, &first);
  if (!transfer.is_aligned(std::min<uint32_t>(footprint.bytes, kBlockBytes), reach * pitch))
    return transfer.excuse(reach * pitch);
  transfer.needs_lanes(reach);
  for_each_run(enabled, lane_bytes, [&](uint32_t begin, uint32_t end) {
    transfer.write(begin * pitch, (end - begin) * pitch, staged, begin * pitch);
  });
}

void load_blocks(const char* api, Register& target, Address from, uint16_t stride, const Mask& mask, uint32_t element) {
  Call call(api);
  const Predicate enabled = read_steering_mask(call, mask, element);
  Transfer transfer(call, kVectorLoad, from, &target);
  Staged staged;
  std::fill_n(staged.data, kRegisterBytes, 0);
  for (uint32_t block = 0; block < kBlocks; ++block) {
    const uint32_t at = block * kBlockBytes;
    const int64_t offset = int64_t{at} * stride;
    const bool any_lane = static_cast<uint32_t>(enabled.on.words[at / 64] >> at % 64) != 0;
    if (!any_lane || !transfer.is_aligned(kBlockBytes, kBlockBytes, offset)) continue;
    transfer.read(offset, kBlockBytes, staged, at, {static_cast<uint8_t>(at / element), static_cast<uint8_t>(element)});
  }
  staged.spread(target, nullptr, {Spread::Plain, 1}, transfer.lineage());
}

void store_blocks(const char* api, Address to, const Register& source, uint16_t stride, const Mask& mask,
                  uint32_t element) {
  Call call(api);
  const Staged staged(call, source, nullptr, {Spread::Plain, 1});
  const Predicate enabled = read_steering_mask(call, mask, element);
  const uint32_t reach = enabled.reach(element);
  Transfer transfer(call, kVectorStore, to, &source);
  if (!transfer.is_aligned(kBlockBytes, reach * element)) return transfer.excuse(reach * element);
  transfer.needs_lanes(reach);
  for_each_run(enabled, element, [&](uint32_t first, uint32_t end) {
    for (uint32_t at = first * element, stop = 0; at < end * element; at = stop) {
      const uint32_t block_start = at / kBlockBytes * kBlockBytes;
      stop = std::min<uint32_t>(end * element, block_start + kBlockBytes);
      transfer.write(int64_t{block_start} * stride + (at - block_start), stop - at, staged, at);
    }
  });
}

}  // namespace kernscope::reg
