// Races inside a function on registers. The hardware tracks registers and not addresses, so two accesses to the same
// bytes keep their order only through a register or a `LocalMemBar`.
#pragma once

#include "frontends/reg/journal.h"

namespace kernscope {
struct Core;
}

namespace kernscope::reg {

void find_missing_barriers(Core& core, Journal& journal);

}  // namespace kernscope::reg
