// What toolkit/hooks.h needs of the library, and so can only be defined after it.
#pragma once

#include "toolkit/hooks.h"

inline kernscope::Space kernscope::toolkit::space_at(uint8_t position) {
  // Our memories are listed in the order of its `Hardware`, after `None`.
  return static_cast<Space>(static_cast<int>(AscendC::GetPhyType(static_cast<AscendC::TPosition>(position))) + 1);
}
