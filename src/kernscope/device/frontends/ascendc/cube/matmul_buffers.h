// What a Matmul object's products overwrite on a cube core.
#pragma once

#include "abi/matmul.h"

namespace kernscope::cube {

// `products` is how many this call starts; it is 0 for a later tile of one.
void spoil_buffers(const char* api, MatmulState& state, int64_t products);

}  // namespace kernscope::cube
