// The control register, as one word. Its fields are kept where the instructions that obey them look.
#pragma once

#include "abi/core.h"

namespace kernscope::control {

uint64_t read();
// A field that is not modelled ends the run.
void write(const char* api, uint64_t word);

}  // namespace kernscope::control
