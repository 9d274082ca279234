// Adds to `y` the first element of each part, and what its build has given it.
#include "../inc/markers.h"
#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"
#include "probe_key.h"

using namespace AscendC;

template <bool kRaces, int kScale>
__global__ __aicore__ void probe(GM_ADDR parts, GM_ADDR weight, GM_ADDR axes, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(plan, tiling);
  GlobalTensor<int32_t> out;
  out.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(y));
  ListTensorDesc list(reinterpret_cast<__gm__ void*>(parts));
  int32_t sum = 0;
  for (int32_t part = 0; part < plan.counts.parts; ++part) sum += *list.GetDataPtr<int32_t>(part);
  const int32_t results[] = {sum * kScale, STATED, kSharedMarker, weight ? FORMAT_WEIGHT : -1, plan.last};
  for (int32_t index = 0; index < 5; ++index) out.SetValue(index, out.GetValue(index) + results[index]);
  DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE>(out);

  if constexpr (kRaces) {  // unless the compiler puts a barrier between the two
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, 256);
    LocalTensor<float> local = buffer.Get<float>();
    Duplicate(local, 1.0f, 64);
    Adds(local, local, 1.0f, 64);
  }
}
