// An integer division by zero. Kernels often work out a value ahead that they then do not need, and the vendor's
// optimiser leaves such a division out. So it is an error only if its result changes what the core goes on to do, or
// goes straight into an address or a length.
#pragma once

#include <ucontext.h>

#include "support/basics.h"

namespace kernscope {

// For the handler of SIGFPE. True if the result is not used, and the core can go on from the changed `context`.
bool skip_unused_division(Site site, ucontext_t& context);

}  // namespace kernscope
