// This file is built with debug information, so that gdb can print these.
#include "abi/thread_indices.h"

#include "abi/thread_frame.h"
#include "abi/thread_inspection.h"

__thread uintptr_t kernscope::thread_frame = 0;
kernscope::simt::BlockView kernscope_threads[kernscope::simt::kMostCores];

extern "C" {
__thread dim3 threadIdx{0, 0, 0};
__thread dim3 blockIdx{0, 0, 0};
__thread dim3 blockDim{1, 1, 1};
__thread dim3 gridDim{1, 1, 1};
}
