// The 950's waits for other cores, which hold back one pipe alone.
#pragma once

#include "isa/place.h"

namespace kernscope {

void cross_core_wait_on(const char* api, int mode, Pipe pipe, int id);
// Among the vector cores: the work of `before` on all of them precedes that of `after` on each.
void sync_vector_cores(Pipe before, Pipe after);

}  // namespace kernscope
