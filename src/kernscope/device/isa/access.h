// What the machine and its observers see of an operand: which bytes of which memory, and how. They never learn which
// API it was.
#pragma once

#include <algorithm>
#include <vector>

#include "isa/place.h"

namespace kernscope {

struct Memory;

enum class Mode : uint8_t { Read, Write, Atomic };

// The usual region, which needs none of the general code.
inline bool is_one_run(const Region& region) {
  const auto& [inner, middle, outer] = region.axes;
  return inner.count == 1 && middle.count == 1 && outer.count == 1 && !region.masked && region.limit == UINT64_MAX;
}

struct Access {
  const char* role;  // the parameter's name, or empty
  Mode mode;
  Place place;
  Region region;
  DType type = DType::Opaque;
  uint32_t alignment = 0;  // 0 is that of the memory
  // For irregular operands: the region stands once at each of these byte offsets from the place.
  std::vector<int64_t> starts = {};
  // The hardware keeps this in order with the last such access on its pipe, as with a large accumulating Mmad.
  bool in_order = false;

  // Set when the bounds are checked.
  Memory* memory = nullptr;
  int64_t offset = 0;  // of the place in the memory
  int64_t low = 0;     // the extent, in the memory
  int64_t high = 0;
  bool rewritten = false;  // a read whose own instruction writes there too
  bool strays = false;     // it leaves its buffer, and is made all the same; no check looks at the bytes outside
  bool observed = true;    // false once the access has been reported, so that one mistake gives one finding

  uint64_t elements() const { return dense() ? region.run : count_elements(); }
  uint64_t count_elements() const;
  Access&& aligned_to(uint32_t bytes) && {
    alignment = bytes;
    return std::move(*this);
  }
  // Whether its bytes are exactly low to high, in order.
  bool dense() const { return starts.empty() && is_one_run(region); }
};

inline Access reading(const char* role, const Place& place, const Region& region) {
  return {role, Mode::Read, place, region};
}
inline Access writing(const char* role, const Place& place, const Region& region) {
  return {role, Mode::Write, place, region};
}

inline Region span(uint64_t elements, uint32_t element = 1) { return {.element = element, .run = elements}; }

inline Region rows(uint64_t count, uint64_t run, int64_t stride, uint32_t element = 1) {
  return {.element = element, .run = run, .axes = {{count, stride}}};
}

// Folds axes whose steps are adjacent into the run, and drops a mask that keeps a whole pass.
Region simplified(const Region& region);

inline void simplify(Region& region) {
  if (!is_one_run(region)) region = simplified(region);
}

// Calls `visit(offset, bytes)` for each stretch of a region, in element order.
template <class Visit>
void for_each_run(const Region& region, int64_t base, Visit&& visit) {
  const auto& [inner, middle, outer] = region.axes;
  uint64_t left = region.run ? region.limit : 0;
  for (uint64_t k = 0; k < outer.count && left; ++k) {
    for (uint64_t j = 0; j < middle.count && left; ++j) {
      for (uint64_t i = 0; i < inner.count && left; ++i) {
        const int64_t start = base + k * outer.stride + j * middle.stride + i * inner.stride;
        const uint64_t count = std::min(region.run, left);
        left -= count;
        if (!region.masked) {
          visit(start, count * region.element);
          continue;
        }
        const auto active = [&](uint64_t at) {
          const uint64_t lane = i * region.run + at;
          return lane < 128 && region.mask[lane / 64] >> lane % 64 & 1;
        };
        for (uint64_t first = 0, end = 0; first < count; first = end + 1) {
          for (end = first; end < count && active(end);) ++end;
          if (end > first) visit(start + first * region.element, (end - first) * region.element);
        }
      }
    }
  }
}

// The same for a whole access; offsets are into its memory.
template <class Visit>
void for_each_run(const Access& access, Visit&& visit) {
  if (access.dense() && access.region.run) return visit(access.offset, access.region.run * access.region.element);
  if (access.starts.empty()) return for_each_run(access.region, access.offset, visit);
  for (const int64_t start : access.starts) for_each_run(access.region, access.offset + start, visit);
}

// Sets `low` and `high` from `offset`.
void measure(Access& access);
// The located `whole`, narrowed to another region `offset` bytes on.
Access part_of(const Access& whole, int64_t offset, const Region& region);
// For two located accesses, by their extents.
inline bool intersect(const Access& a, const Access& b) {
  return a.memory == b.memory && a.low < b.high && b.low < a.high;
}

}  // namespace kernscope
