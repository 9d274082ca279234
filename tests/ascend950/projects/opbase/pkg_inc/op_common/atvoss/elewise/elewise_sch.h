// A stand-in of our own, at the place where the vendor's library has its header.
#pragma once

#include "kernel_operator.h"

__aicore__ inline void AddToSlice(GM_ADDR x, GM_ADDR y, int32_t first, int32_t count, float step) {
  using namespace AscendC;
  GlobalTensor<float> from, to;
  from.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x) + first);
  to.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y) + first);
  const LocalTensor<float> local(TPosition::VECCALC, 0, 1024);
  const DataCopyExtParams bytes{1, count * 4u, 0, 0, 0};
  DataCopyPad(local, from, bytes, DataCopyPadExtParams<float>{});
  PipeBarrier<PIPE_ALL>();
  Adds(local, local, step, count);
  PipeBarrier<PIPE_ALL>();
  DataCopyPad(to, local, bytes);
}
