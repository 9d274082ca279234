// The TPipes and pools of a block; abi/buffers.h has the calls.
#pragma once

#include <map>
#include <vector>

#include "support/basics.h"

namespace kernscope {

struct BufferOwners {
  struct TPipe {
    const void* address;
    Site made;
    Site destructed = 0;
  };

  std::vector<TPipe> tpipes;  // by their number, less one
  const void* in_use = nullptr;
  std::map<const void*, uint32_t> records;
};

}  // namespace kernscope
