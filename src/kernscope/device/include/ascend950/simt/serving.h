// For the `main` that launches one kernel on request; see abi/serving.h.
#pragma once

#include "abi/launch.h"
#include "abi/threads.h"

namespace kernscope::serving {

inline void configure_threads(const Geometry& wanted) {
  const auto& [x, y, z] = wanted.threads;
  simt::configure_grid({wanted.grid.x, wanted.grid.y, wanted.grid.z}, {x, y, z}, wanted.dynamic_ub_bytes, nullptr);
}

}  // namespace kernscope::serving
