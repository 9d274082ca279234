// Kernels with no host program.
#include "kernel_operator.h"

using namespace AscendC;

struct Range {
  uint8_t first;
  int64_t last;
};

struct Plan {
  uint16_t count;
  Range range;
  float weights[3];
};

extern "C" __global__ __aicore__ void read_plan(GM_ADDR result, GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(Plan);
  GET_TILING_DATA_WITH_STRUCT(Plan, plan, tiling);
  __gm__ float* values = (__gm__ float*)result;
  values[0] = plan.count, values[1] = plan.range.first, values[2] = plan.range.last, values[3] = plan.weights[2];
}

template <class T>
__global__ __aicore__ void scale(__gm__ T* values, int32_t count, float factor) {
  for (int index = 0; index < count; ++index) values[index] *= factor;  // the scaling
}

#define MISBEHAVING(name) \
  __global__ __aicore__ void name(__gm__ int32_t* values, int32_t how) { misbehave(values, how); }

__aicore__ void misbehave(__gm__ int32_t* values, int32_t how) {
  if (how == 1) *reinterpret_cast<__gm__ int32_t*>(8) = 1;  // the wild store
  while (how == 2) values[1] = 1;                           // the endless loop
  if (how == 3) values[0] = values[1];                      // the undefined read
  values[0] = values[1] = 7;
}

MISBEHAVING(made_by_macro)
