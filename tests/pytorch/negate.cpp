#include "kernel_operator.h"

extern "C" __global__ __aicore__ void negate(GM_ADDR x, GM_ADDR y, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i) ((__gm__ float*)y)[i] = -((__gm__ float*)x)[i];
}
