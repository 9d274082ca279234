#include "kernel_operator.h"
#include "plan.h"

using namespace AscendC;

#ifndef TIMES
#define TIMES 1
#endif

extern "C" __global__ __aicore__ void width(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
  if ASCEND_IS_AIC {
    *(__gm__ int32_t*)y = TIMES * sizeof(DTYPE_X);
  }
}
