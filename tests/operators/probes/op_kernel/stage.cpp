#include "kernel_operator.h"
#include "plan.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void stage(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Plan);
  GET_TILING_DATA(plan, tiling);
  GlobalTensor<int32_t> from, between, to;
  from.SetGlobalBuffer((__gm__ int32_t*)x);
  between.SetGlobalBuffer((__gm__ int32_t*)GetUserWorkspace(workspace));
  to.SetGlobalBuffer((__gm__ int32_t*)y);
  if (TILING_KEY_IS(2)) {
    printf("staging %d\n", plan.count);
    DumpTensor(from, 77, plan.count);
  } else if (TILING_KEY_IS(1)) {
    for (uint32_t i = 0; i < plan.count; ++i) between.SetValue(i, from.GetValue(i));
    for (uint32_t i = 0; i < plan.count; ++i) to.SetValue(i, between.GetValue(i));
  }
}
