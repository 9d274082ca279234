// Facts about the chip that this run models, for host code.
#pragma once

#include "isa/place.h"

namespace kernscope::platform {

uint32_t cores(CoreKind kind);
uint32_t capacity(Space space);
// An entry of chips.toml, or the `chip` itself.
const char* fact(const char* name);

}  // namespace kernscope::platform
