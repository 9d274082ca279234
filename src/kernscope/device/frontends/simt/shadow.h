// For each element that a block's threads have touched: its last write, and two each of its reads and atomics.
#pragma once

#include <vector>

#include "frontends/simt/points.h"
#include "machine/clock.h"

namespace kernscope::simt {

struct Mark {
  Time time;  // 0 if there is none
  uint16_t thread;
  uint16_t point;
};

// The second of two is by another thread than the first.
enum Plane : uint8_t { kWrites, kReads, kOtherReads, kAtomics, kOtherAtomics, kPlanes };

struct ShadowPage {
  static constexpr uint64_t kBytes = 512;

  uint64_t number;
  uint32_t shift;         // a mark stands for 2 to this power of bytes: the least that any access has needed
  Mark* planes[kPlanes];  // each is null until it has a mark
};

class Shadow {
 public:
  Shadow() = default;
  Shadow(const Shadow&) = delete;
  ~Shadow();

  ShadowPage& page(uint64_t number);
  // Splits the marks, so that each stands for at most 2 to the power of `shift` bytes.
  static void refine(ShadowPage& page, uint32_t shift);
  static Mark* plane(ShadowPage& page, Plane which) {
    return page.planes[which] ? page.planes[which] : page.planes[which] = new_plane(page.shift);
  }

  static constexpr uint32_t kLargestShift = 3;

 private:
  static Mark* new_plane(uint32_t shift);
  ShadowPage*& slot_for(uint64_t number);

  std::deque<ShadowPage> pages_;
  std::vector<ShadowPage*> table_ = std::vector<ShadowPage*>(128);  // open addressing
};

}  // namespace kernscope::simt
