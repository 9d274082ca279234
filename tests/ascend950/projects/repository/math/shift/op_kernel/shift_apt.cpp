#include "../inc/steps.h"
#include "arch35/shift_plan.h"
#include "atvoss/elewise/elewise_sch.h"

__global__ __aicore__ void shift(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(ShiftPlan);
  GET_TILING_DATA(plan, tiling);
  const int32_t first = AscendC::GetBlockIdx() * plan.perCore;
  AddToSlice(x, y, first, plan.total - first < plan.perCore ? plan.total - first : plan.perCore, kStep);
}
