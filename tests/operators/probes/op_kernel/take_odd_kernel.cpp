#include "kernel_operator.h"
#include "plan.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void take_odd(GM_ADDR x, GM_ADDR xRef, GM_ADDR y, GM_ADDR shapes, GM_ADDR workspace,
                                               GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Plan);
  GET_TILING_DATA(plan, tiling);
  uint64_t taken = 0;
  for (uint32_t i = 0; i < plan.count; ++i) {
    const int32_t value = ((__gm__ int32_t*)x)[i];
    if (value % 2 == 0) continue;
    ((__gm__ int32_t*)y)[taken++] = value;
    ((__gm__ int32_t*)(i ? xRef : x))[i] = 2 * value;
  }
  ((__gm__ uint64_t*)shapes)[0] = 1;
  ((__gm__ uint64_t*)shapes)[1] = taken;
}
