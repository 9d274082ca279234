// One 128 x 128 tile of a half matrix product on a cube core, double-buffered: GM -> L1 -> L0A, L0B -> L0C -> GM.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t kSide = 128;
constexpr uint32_t kTile = kSide * kSide;

class TileProduct {
 public:
  __aicore__ explicit TileProduct(TPipe& pipe) {
    pipe.InitBuffer(a1Queue, 2, kTile * sizeof(half));
    pipe.InitBuffer(b1Queue, 2, kTile * sizeof(half));
    pipe.InitBuffer(a2Queue, 2, kTile * sizeof(half));
    pipe.InitBuffer(b2Queue, 2, kTile * sizeof(half));
    pipe.InitBuffer(sumQueue, 1, kTile * sizeof(float));
  }

  // c = a b, or a b^T. All three have rows `size` elements apart, and `size` is the length of the sums too.
  __aicore__ void Run(GlobalTensor<float> c, GlobalTensor<half> a, GlobalTensor<half> b, uint32_t size, bool turned) {
    LocalTensor<float> sums = sumQueue.AllocTensor<float>();
    for (uint32_t k = 0; k < size; k += kSide) {
      Stage(a1Queue, a2Queue, a[k], size, Fractals::kByRows);
      Stage(b1Queue, b2Queue, b[turned ? k : k * size], size, turned ? Fractals::kAsStored : Fractals::kTransposed);
      LocalTensor<half> left = a2Queue.DeQue<half>();
      LocalTensor<half> right = b2Queue.DeQue<half>();
      Mmad(sums, left, right, MmadParams(kSide, kSide, kSide, 0, false, k == 0));
      a2Queue.FreeTensor(left);
      b2Queue.FreeTensor(right);
    }
    sumQueue.EnQue(sums);
    sums = sumQueue.DeQue<float>();
    Fixpipe(c, sums, FixpipeParamsV220(kSide, kSide, kSide, size, false));
    sumQueue.FreeTensor(sums);
  }

 private:
  enum class Fractals { kByRows, kTransposed, kAsStored };

  template <class InL1, class InL0>
  __aicore__ void Stage(InL1& l1Queue, InL0& l0Queue, GlobalTensor<half> from, uint16_t pitch, Fractals order) {
    constexpr uint32_t kFractal = 16 * 16, kAcross = kSide / 16;
    LocalTensor<half> strips = l1Queue.template AllocTensor<half>();
    DataCopy(strips, from, Nd2NzParams{1, kSide, kSide, 0, pitch, kSide, 1, 0});
    l1Queue.EnQue(strips);
    strips = l1Queue.template DeQue<half>();
    LocalTensor<half> operand = l0Queue.template AllocTensor<half>();
    for (uint32_t row = 0; row < kAcross; ++row) {
      const bool stored = order == Fractals::kAsStored;
      const LoadData2DParams fractals(0, kAcross, stored ? 1 : kAcross, 0, 0, order == Fractals::kTransposed, 0);
      LoadData(operand[row * kAcross * kFractal], strips[row * (stored ? kAcross : 1) * kFractal], fractals);
    }
    l0Queue.EnQue(operand);
    l1Queue.FreeTensor(strips);
  }

  TQue<TPosition::A1, 1> a1Queue;
  TQue<TPosition::B1, 1> b1Queue;
  TQue<TPosition::A2, 1> a2Queue;
  TQue<TPosition::B2, 1> b2Queue;
  TQue<TPosition::CO1, 1> sumQueue;
};

template <class T>
__aicore__ GlobalTensor<T> tensor_at(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T*)address);
  return tensor;
}
