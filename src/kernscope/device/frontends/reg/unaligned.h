#pragma once

#include "frontends/reg/transfer.h"

namespace kernscope::reg {

// Stores the first `bytes` of `staged`, which come from `lanes` lanes of `holder`. The bytes after the last block
// boundary stay in `carry`, if there is one.
void store_through(Call& call, Carry* carry, Address to, const void* holder, const Staged& staged, uint32_t bytes,
                   uint32_t lanes, uint32_t alignment);

}  // namespace kernscope::reg
