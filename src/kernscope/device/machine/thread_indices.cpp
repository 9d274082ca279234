#include "abi/thread_indices.h"

#include "abi/thread_frame.h"

__thread uintptr_t kernscope::thread_frame = 0;

extern "C" {
__thread dim3 threadIdx{0, 0, 0};
__thread dim3 blockIdx{0, 0, 0};
__thread dim3 blockDim{1, 1, 1};
__thread dim3 gridDim{1, 1, 1};
}
