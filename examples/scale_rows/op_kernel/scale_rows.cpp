// y = alpha * x + bias, where the optional bias has one element for each column. Tiling key 2 has a bias.
#include "kernel_operator.h"
#include "scale_rows_tiling.h"

using namespace AscendC;

template <class T, bool kBiased>
class ScaleRows {
 public:
  __aicore__ void Run(GM_ADDR x, GM_ADDR bias, GM_ADDR y, const ScaleRowsTiling& tiling) {
    x_.SetGlobalBuffer((__gm__ T*)x);
    bias_.SetGlobalBuffer((__gm__ T*)bias);
    y_.SetGlobalBuffer((__gm__ T*)y);
    pipe_.InitBuffer(xQueue_, 2, tiling.tileColumns * sizeof(T));
    pipe_.InitBuffer(yQueue_, 2, tiling.tileColumns * sizeof(T));
    if constexpr (kBiased) pipe_.InitBuffer(biasQueue_, 2, tiling.tileColumns * sizeof(T));
    const uint32_t first = GetBlockIdx() * tiling.rowsPerCore;
    for (uint32_t row = first; row < min(first + tiling.rowsPerCore, tiling.rows); ++row) {
      for (uint32_t column = 0; column < tiling.columns; column += tiling.tileColumns) {
        const uint32_t count = min(tiling.tileColumns, tiling.columns - column);
        const uint64_t start = uint64_t{row} * tiling.columns + column;
        CopyIn(xQueue_, x_[start], count);
        if constexpr (kBiased) CopyIn(biasQueue_, bias_[column], count);
        Compute(count, tiling.alpha);
        CopyOut(y_[start], count);
      }
    }
  }

 private:
  using InQueue = TQue<TPosition::VECIN, 2>;

  __aicore__ static DataCopyExtParams Piece(uint32_t count) { return {1, uint32_t(count * sizeof(T)), 0, 0, 0}; }

  __aicore__ void CopyIn(InQueue& queue, const GlobalTensor<T>& from, uint32_t count) {
    LocalTensor<T> tile = queue.AllocTensor<T>();
    DataCopyPad(tile, from, Piece(count), DataCopyPadExtParams<T>{false, 0, 0, 0});
    queue.EnQue(tile);
  }

  __aicore__ void Compute(uint32_t count, T alpha) {
    LocalTensor<T> x = xQueue_.DeQue<T>();
    LocalTensor<T> y = yQueue_.AllocTensor<T>();
    Muls(y, x, alpha, count);
    xQueue_.FreeTensor(x);
    if constexpr (kBiased) {
      LocalTensor<T> bias = biasQueue_.DeQue<T>();
      PipeBarrier<PIPE_V>();
      Add(y, y, bias, count);
      biasQueue_.FreeTensor(bias);
    }
    yQueue_.EnQue(y);
  }

  __aicore__ void CopyOut(const GlobalTensor<T>& to, uint32_t count) {
    LocalTensor<T> tile = yQueue_.DeQue<T>();
    DataCopyPad(to, tile, Piece(count));
    yQueue_.FreeTensor(tile);
  }

  TPipe pipe_;
  InQueue xQueue_, biasQueue_;
  TQue<TPosition::VECOUT, 2> yQueue_;
  GlobalTensor<T> x_, bias_, y_;
};

extern "C" __global__ __aicore__ void scale_rows(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace,
                                                 GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(ScaleRowsTiling);
  GET_TILING_DATA(plan, tiling);
  if (TILING_KEY_IS(1)) {
    ScaleRows<DTYPE_X, false>().Run(x, bias, y, plan);
  } else if (TILING_KEY_IS(2)) {
    ScaleRows<DTYPE_X, true>().Run(x, bias, y, plan);
  }
}
