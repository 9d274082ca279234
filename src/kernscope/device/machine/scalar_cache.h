// The scalar unit's write-back cache for GM. A store reaches the other cores, and the copy pipes, once its line is
// flushed.
#pragma once

#include <unordered_set>

#include "arch/hardware.h"

namespace kernscope {

struct Core;

class ScalarCache {
 public:
  // False if this is the line of the store before it.
  bool store(uint64_t address);
  // Writes back the line at `address`, or every line if that is 0.
  void flush(Core& core, uint64_t address);

 private:
  std::unordered_set<uint64_t> dirty_lines_;
  uint64_t last_line_ = 0;
};

}  // namespace kernscope
