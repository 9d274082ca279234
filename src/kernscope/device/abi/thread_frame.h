// Where the running thread's own frames begin. Those above are the same for all its accesses, and need no looking at.
#pragma once

#include <cstdint>

#include "support/attributes.h"

namespace kernscope {

extern __thread uintptr_t thread_frame __attribute__((tls_model("initial-exec")));

// For the function that calls a thread's code.
KERNSCOPE_FAST void mark_thread_frame() { thread_frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)); }

}  // namespace kernscope
