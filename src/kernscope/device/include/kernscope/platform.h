// Facts about the chip that this run models, for host code.
#pragma once

#include "kernscope/hardware.h"

namespace kernscope::platform {

uint32_t cores(CoreKind kind);
uint32_t capacity(Space space);

}  // namespace kernscope::platform
