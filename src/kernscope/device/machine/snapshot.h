// The whole device at a finding, for a core file.
#pragma once

#include <cstdint>

namespace kernscope {

// Sends it if the Python side, which knows what is suppressed, answers that it wants one.
void offer_snapshot(int64_t finding);

}  // namespace kernscope
