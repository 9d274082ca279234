#include "frontends/high_level/composite/split.h"

#include <algorithm>

#include "arch/hardware.h"
#include "support/basics.h"

namespace kernscope::composite {
namespace {

uint64_t width_of(char part) {
  switch (part) {
    case 'b': return 0;
    case 'm': return 1;
    case 'h': return 2;
    default: return 4;
  }
}

}  // namespace

uint64_t Split::lane_bytes() const {
  uint64_t bytes = spare;
  for (const char part : parts) bytes += width_of(part);
  return bytes;
}

std::vector<Stretch> Split::written(uint64_t bytes, uint64_t count) const {
  const uint64_t lanes = packed ? std::min(lanes_in(bytes), round_up(count, granule)) : lanes_in(bytes);
  const uint64_t used = std::min(lanes, count);
  std::vector<Stretch> stretches = {{0, head}};
  uint64_t at = head;
  for (const char part : parts) {
    const bool bits = part == 'm' || part == 'b';
    // A comparison stores its bits in words.
    stretches.push_back({at, bits ? round_up(divide_up(used, 8), 4) : (part == 'F' ? lanes : used) * width_of(part)});
    at += part == 'b' ? round_up(lanes / 8, kBlockBytes) : lanes * width_of(part);
  }
  return stretches;
}

}  // namespace kernscope::composite
