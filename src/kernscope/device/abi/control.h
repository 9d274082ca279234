// The control register, as one word. Its fields are kept where the instructions that obey them look.
#pragma once

#include "abi/core.h"

namespace kernscope::control {

uint64_t read();
// A field that is not modelled ends the run.
void write(const char* api, uint64_t word);

// Bits `first` to `last`, both included.
uint64_t read_bits(const char* api, int first, int last);
void write_bits(const char* api, int first, int last, uint64_t value);
void reset_bits(const char* api, int first, int last);

}  // namespace kernscope::control
