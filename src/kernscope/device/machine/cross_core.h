// Counters and meetings between cores; kernscope/sync.h has the calls.
#pragma once

namespace kernscope {

// Reports sets that no wait took, and forgets the launch's counters.
void end_cross_core_sync();

}  // namespace kernscope
