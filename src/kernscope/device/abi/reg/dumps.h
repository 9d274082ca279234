// Dumping a register.
#pragma once

#include "abi/printing.h"
#include "abi/reg/registers.h"

namespace kernscope::printing {

// The request's `start` is not used.
void dump_register(const char* api, const reg::Register& source, const Dump& request);

}  // namespace kernscope::printing
