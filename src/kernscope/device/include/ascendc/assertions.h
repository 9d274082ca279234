// Assertions. They are live, as in the vendor's CPU mode.
#pragma once

#include "kernscope/core.h"

#define ASSERT(condition) ((condition) ? void() : ::kernscope::trap("ASSERT", "assertion `" #condition "` failed"))

namespace AscendC {

inline void Trap() { kernscope::trap("Trap", "the kernel calls `Trap`"); }

}  // namespace AscendC
