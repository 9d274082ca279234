// c = a b, in the convention of simpler: a slot for each argument, and a tensor is a pointer to its description.
#include "pto/comm/pto_comm_inst.hpp"
#include "pto/pto-inst.hpp"

using namespace pto;

struct Described {
  uint64_t address, bytes, task, offset;
};

template <class T, int kRows, int kColumns>
auto matrix(int64_t slot) {
  const auto* tensor = reinterpret_cast<__gm__ Described*>(slot);
  using Dense = Stride<kRows * kColumns, kRows * kColumns, kRows * kColumns, kColumns, 1>;
  return GlobalTensor<T, Shape<1, 1, 1, kRows, kColumns>, Dense>(reinterpret_cast<__gm__ T*>(tensor->address));
}

template <int kRows, int kColumns>
using Staged = Tile<TileType::Mat, half, kRows, kColumns, BLayout::ColMajor, kRows, kColumns, SLayout::RowMajor, 512>;

extern "C" __aicore__ void kernel_entry(__gm__ int64_t* args) {
  constexpr int M = 32, K = 64, N = 48;
  auto a = matrix<half, M, K>(args[0]);
  auto b = matrix<half, K, N>(args[1]);
  auto c = matrix<float, M, N>(args[2]);
  Staged<M, K> aStaged;
  Staged<K, N> bStaged;
  TileLeft<half, M, K> left;
  TileRight<half, K, N> right;
  TileAcc<float, M, N> sums;
  TASSIGN(aStaged, 0);
  TASSIGN(bStaged, 0x2000);
  TASSIGN(left, 0);
  TASSIGN(right, 0);
  TASSIGN(sums, 0);
  TLOAD(aStaged, a);
  TLOAD(bStaged, b);
  pipe_barrier(PIPE_ALL);
  TMOV(left, aStaged);
  TMOV(right, bStaged);
  pipe_barrier(PIPE_ALL);
  TMATMUL(sums, left, right);
  for (int64_t again = 1; again < args[3]; ++again) {
    pipe_barrier(PIPE_M);
    TMATMUL_ACC(sums, sums, left, right);
  }
  pipe_barrier(PIPE_ALL);
  TSTORE(c, sums);
  if (args[4]) {
    comm::Signal peer(reinterpret_cast<__gm__ int32_t*>(args[2]));
    comm::TNOTIFY(peer, 1, comm::NotifyOp::Set);
  }
}
