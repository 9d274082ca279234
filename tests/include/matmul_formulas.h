// Scaffolding for tests/formulas.py with a Matmul object, which one vector core drives. `a`, `b` and `z` are 32 x 32
// matrices in GM, and `plan` is a tiling for their product in blocks of 16.
#pragma once

#include "kernel_operator.h"
#include "lib/matmul_intf.h"

using namespace AscendC;

#define KERNEL __global__ __mix__(1, 1)

constexpr int N = 32;

template <class T, bool kTransposed = false, LayoutMode kLayout = LayoutMode::NONE>
using Plain = MatmulType<TPosition::GM, CubeFormat::ND, T, kTransposed, kLayout>;
template <class T>
using InUb = MatmulType<TPosition::VECIN, CubeFormat::ND, T>;
template <class T>
using Batched = Plain<T, false, LayoutMode::NORMAL>;

template <class T>
GlobalTensor<T> global(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((T*)address);
  return tensor;
}

inline TCubeTiling tiling_of(int m, int n, int k) {
  TCubeTiling plan;
  plan.usedCoreNum = plan.stepM = plan.stepN = plan.stepKa = plan.stepKb = plan.depthA1 = plan.depthB1 = 1;
  plan.M = plan.singleCoreM = m;
  plan.N = plan.singleCoreN = n;
  plan.Ka = plan.Kb = plan.singleCoreK = k;
  plan.baseM = plan.baseN = 16;
  plan.baseK = k;
  plan.isBias = 1;
  return plan;
}

// Takes its block of A from `data`, which is `pitch` wide.
inline void load_block(const LocalTensor<int8_t>& l1, const void*, int row, int, int height, int width, uint64_t pitch,
                       uint64_t data) {
  DataCopy(l1.ReinterpretCast<half>(), global<half>((GM_ADDR)data)[row * 16 * pitch],
           Nd2NzParams(1, height, width, 0, pitch, height, 1, 0));
}

#define START(...)                                            \
  __VA_ARGS__ mm;                                             \
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &plan);  \
  mm.SetTensorA(a);                                           \
  mm.SetTensorB(b)

#define ON_CHIP(From, To, ...)                        \
  {                                                   \
    using T = From;                                   \
    using R = To;                                     \
    using A = Plain<T>;                               \
    using C = Plain<R>;                               \
    TPipe pipe;                                       \
    TCubeTiling plan = tiling_of(N, N, N);            \
    auto a = global<T>(first), b = global<T>(second); \
    auto z = global<R>(result);                       \
    __VA_ARGS__                                       \
  }
