// The lines of GM that a block's threads have read. They stay in the core's cache whoever changes GM.
#pragma once

#include "frontends/simt/points.h"
#include "machine/core.h"

namespace kernscope::simt {

class DataCache {
 public:
  // V has come to know of more writes.
  void advance(const Clock& clock) { clocks_.push_back(clock); }
  // Warns if it finds a line that is older than a write which the read follows.
  void read(Core& core, const Point& point, Range offsets);
  // Every line, if `address` is 0.
  void invalidate(uint64_t address);

 private:
  static constexpr uint64_t kLineBytes = 128;

  struct Line {
    uint64_t number = 0;
    Site site = 0;
    uint32_t clock = 0;  // what V knew when it was brought in
  };

  // Allocations all start at round addresses, so the high bits must count too.
  Line& slot_for(uint64_t number) { return lines_[(number + (number >> 18) * 331) % std::size(lines_)]; }
  bool is_stale(Core& core, const Point& point, const Line& line, Range offsets) const;

  Line lines_[1024];  // the largest that the cache can be
  std::vector<Clock> clocks_;
};

}  // namespace kernscope::simt
