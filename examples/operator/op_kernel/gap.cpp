// z = |x - y|, and with tiling key 2 at most `limit`. Built with -DTAIL_BUG, it is right for some lengths only.
#include "kernel_operator.h"

using namespace AscendC;

template <class T, bool kLimited>
class Gap {
 public:
  __aicore__ void Run(GM_ADDR x, GM_ADDR y, GM_ADDR z, const GapTilingData& tiling) {
    const uint32_t start = GetBlockIdx() * tiling.perCore;
    if (start >= tiling.total) return;
#ifdef TAIL_BUG
    const uint32_t length = tiling.perCore;  // the last block may have less
#else
    const uint32_t length = min(tiling.perCore, tiling.total - start);
#endif
    x_.SetGlobalBuffer((__gm__ T*)x + start);
    y_.SetGlobalBuffer((__gm__ T*)y + start);
    z_.SetGlobalBuffer((__gm__ T*)z + start);
    pipe_.InitBuffer(xQueue_, 2, kTile * sizeof(T));
    pipe_.InitBuffer(yQueue_, 2, kTile * sizeof(T));
    pipe_.InitBuffer(zQueue_, 2, kTile * sizeof(T));
    for (uint32_t done = 0; done < length; done += kTile) {
      const uint32_t count = min(kTile, length - done);
      CopyIn(xQueue_, x_[done], count);
      CopyIn(yQueue_, y_[done], count);
      Compute(count, tiling.limit);
      CopyOut(z_[done], count);
    }
  }

 private:
  static constexpr uint32_t kTile = 256;
  using InQueue = TQue<TPosition::VECIN, 2>;

  __aicore__ static DataCopyExtParams Row(uint32_t count) { return {1, uint32_t(count * sizeof(T)), 0, 0, 0}; }

  __aicore__ void CopyIn(InQueue& queue, const GlobalTensor<T>& from, uint32_t count) {
    LocalTensor<T> tile = queue.AllocTensor<T>();
    DataCopyPad(tile, from, Row(count), DataCopyPadExtParams<T>{false, 0, 0, 0});
    queue.EnQue(tile);
  }

  __aicore__ void Compute(uint32_t count, T limit) {
    LocalTensor<T> x = xQueue_.DeQue<T>();
    LocalTensor<T> y = yQueue_.DeQue<T>();
    LocalTensor<T> z = zQueue_.AllocTensor<T>();
    Sub(z, x, y, count);
    Abs(z, z, count);
    if constexpr (kLimited) Mins(z, z, limit, count);
    zQueue_.EnQue(z);
    xQueue_.FreeTensor(x);
    yQueue_.FreeTensor(y);
  }

  __aicore__ void CopyOut(const GlobalTensor<T>& to, uint32_t count) {
    LocalTensor<T> tile = zQueue_.DeQue<T>();
    DataCopyPad(to, tile, Row(count));
    zQueue_.FreeTensor(tile);
  }

  TPipe pipe_;
  InQueue xQueue_, yQueue_;
  TQue<TPosition::VECOUT, 2> zQueue_;
  GlobalTensor<T> x_, y_, z_;
};

extern "C" __global__ __aicore__ void gap(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace, GM_ADDR tiling) {
  GET_TILING_DATA(plan, tiling);
  if (TILING_KEY_IS(1)) {
    Gap<DTYPE_X, false>().Run(x, y, z, plan);
  } else if (TILING_KEY_IS(2)) {
    Gap<DTYPE_X, true>().Run(x, y, z, plan);
  }
}
