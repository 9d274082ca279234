// The cache that NDDMA reads GM through. Nothing but `NdDmaDci` tells it of a write.
#pragma once

#include "machine/core.h"

namespace kernscope::nddma {

// Warns if `source` has bytes that the cache took in before they were last written.
void read_through_cache(const Core& core, Site site, const Access& source);

}  // namespace kernscope::nddma
