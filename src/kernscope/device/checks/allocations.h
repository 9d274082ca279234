// GM allocations that are never freed or never used.
#pragma once

#include "machine/memory.h"

namespace kernscope {

void report_leak(const Memory& memory);
// At the end of an allocation's life.
void check_used(const Memory& memory);

}  // namespace kernscope
