// Pointers to the host's memory that reach a kernel inside a structure. A board cannot follow them, though we could.
#pragma once

#include <set>

#include "support/basics.h"

namespace kernscope {

struct Core;

// For one launch.
class HostPointers {
 public:
  void note(const void* argument, uint64_t bytes);
  // For an access that is neither to the device nor to the core's stack.
  void check(const Core& core, uint64_t address) const {
    if (!words_.empty()) check_against_words(core, address);
  }
  bool was_passed(uint64_t address) const { return words_.contains(address); }

 private:
  void check_against_words(const Core& core, uint64_t address) const;

  std::set<const void*> arguments_;
  std::set<uint64_t> words_;  // those that name a mapped page of the host
};

}  // namespace kernscope
