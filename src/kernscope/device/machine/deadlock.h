// Ends a launch that cannot end by itself.
#pragma once

#include "machine/launch.h"

namespace kernscope {

[[noreturn]] void report_deadlock(const Launch& launch);
// For the running core.
[[noreturn]] void report_endless_loop(Site site, const std::string& evidence);

}  // namespace kernscope
