#include "kernel_operator.h"
#include "plan.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void converted(GM_ADDR a, GM_ADDR b, GM_ADDR xs, GM_ADDR later, GM_ADDR ys,
                                                GM_ADDR workspace, GM_ADDR tiling) {
  for (uint32_t k = 0; k < 2; ++k) {
    __gm__ int32_t* y = ListTensorDesc(ys).GetDataPtr<int32_t>(k);
    y[0] = *ListTensorDesc(xs).GetDataPtr<int32_t>(k);
    y[1] = *(__gm__ DTYPE_A*)a * *(__gm__ DTYPE_B*)b;
    y[2] = sizeof(DTYPE_A);
    y[3] = sizeof(DTYPE_B);
  }
}
