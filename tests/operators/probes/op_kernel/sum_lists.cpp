#include "kernel_operator.h"
#include "plan.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void sum_lists(GM_ADDR xs, GM_ADDR scale, GM_ADDR steps, GM_ADDR y, GM_ADDR workspace,
                                                GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Plan);
  GET_TILING_DATA(plan, tiling);
  ListTensorDesc list(xs);
  auto* sums = (__gm__ int32_t*)y;
  for (uint32_t i = 0; i < plan.count; ++i) {
    sums[i] += plan.added + *(__gm__ int64_t*)steps;
    for (uint32_t k = 0; k < plan.lists; ++k) sums[i] += *(__gm__ int32_t*)scale * list.GetDataPtr<int32_t>(k)[i];
  }
}
