// Copies between memories. The two memories decide the pipe.
#pragma once

#include "kernscope/hardware.h"

namespace kernscope::vector {

// `count` bursts of `length`; a gap runs from the end of one burst to the start of the next.
struct Bursts {
  uint32_t count;
  uint32_t length;
  uint32_t source_gap;
  uint32_t target_gap;
};

void copy_elements(const char* api, const Place& dst, const Place& src, uint64_t count, uint32_t element_bits);
// Lengths and gaps are in 32-byte blocks.
void copy_blocks(const char* api, const Place& dst, const Place& src, uint32_t element, Bursts bursts);
// Any two regions of equal size. A copy to GM is atomic if the core's registers say so.
void copy_regions(const char* api, const Place& dst, const Region& to, const Place& src, const Region& from);

}  // namespace kernscope::vector
