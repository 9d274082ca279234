// How a kernel used its tiling key, for the launcher to tell a key that no branch takes.
#pragma once

#include <cstdint>
#include <set>

namespace kernscope {

struct KeyUse {
  bool read = false;
  std::set<uint64_t> compared_with;
};

// Since the key was last set.
const KeyUse& key_use();

}  // namespace kernscope
