// The bits of the 950's control register that decide what overflow does, as the running block has set them.
#pragma once

#include "abi/small_floats.h"

namespace kernscope {

struct SaturationControl {
  bool floats = false;      // bit 48 is clear: results in half, and casts to the narrow floats, saturate
  bool keeps_nan = false;   // bit 50
  bool integers = false;    // bit 53: integer arithmetic saturates
  bool rules_casts = true;  // bit 60: a cast's own mode is ignored
  Site set_at = 0;          // where the block last changed one of those that `InitSocState` resets
};

// Bit 59 is `Registers::casts_wrap`.
SaturationControl& saturation_control();

// For a cast to `target` whose own mode does or does not ask to saturate.
Overflow overflow_of_cast(DType target, bool asks_to_saturate);
// For a sum, difference or product in `type`.
bool arithmetic_saturates(DType type);

}  // namespace kernscope
