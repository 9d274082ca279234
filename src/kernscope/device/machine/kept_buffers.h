// A queue with one buffer hands the same bytes back, and the vendor's add_rms_norm keeps a sum there in between.
#pragma once

#include "isa/access.h"

namespace kernscope {

struct Core;

// After a queue has been given its first buffer, or another.
void note_queue_size(Core& core, uint16_t first_slot, int buffers);

// For a source that its instruction does not also write. If it is such a buffer, just taken again and still
// untouched, its bytes count as defined, with a warning. A stale tail is no such case: part of that buffer was written.
void admit_kept_buffer(Core& core, Site site, const Access& read);

}  // namespace kernscope
