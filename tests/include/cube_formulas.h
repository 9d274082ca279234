// Scaffolding for tests/formulas.py on a cube core. `a`, `b` and `z` are 32 x 32 matrices in GM. `a1` and `b1` hold the
// first two in L1, as strips; `a2` and `b2` are in L0A and L0B, and `sums` is in L0C.
#pragma once

#include "c_api/asc_simd.h"
#include "kernel_operator.h"

using namespace AscendC;

#define KERNEL __global__ __cube__

constexpr uint16_t N = 32;

template <class T>
GlobalTensor<T> global(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((T*)address);
  return tensor;
}

template <class T>
T* at(const LocalTensor<T>& tensor) {
  return reinterpret_cast<T*>(tensor.GetPhyAddr());
}

// What quantisation takes for a plain factor.
inline uint64_t scale_of(float factor) { return std::bit_cast<uint32_t>(factor); }

template <class T, class R>
struct Matrices {
  using Sum = std::conditional_t<std::is_integral_v<T>, int32_t, float>;
  static constexpr uint32_t kFractal = 512 / sizeof(T);
  static constexpr uint16_t kStrips = N * sizeof(T) / 32;

  GlobalTensor<T> a, b;
  GlobalTensor<R> z;
  LocalTensor<T> a1{TPosition::A1, 0, N* N}, b1{TPosition::B1, 8 << 10, N* N};
  LocalTensor<T> a2{TPosition::A2, 0, N* N}, b2{TPosition::B2, 0, N* N};
  LocalTensor<Sum> sums{TPosition::CO1, 0, N* N};
  LocalTensor<R> staged{TPosition::C1, 16 << 10, N* N};

  Matrices(GM_ADDR first, GM_ADDR second, GM_ADDR result)
      : a(global<T>(first)), b(global<T>(second)), z(global<R>(result)) {
    DataCopy(a1, a, Nd2NzParams{1, N, N, 0, N, N, 1, 0});
    DataCopy(b1, b, Nd2NzParams{1, N, N, 0, N, N, 1, 0});
    PipeBarrier<PIPE_ALL>();
  }

  // For a times b transposed.
  void load() {
    for (int row = 0; row < N / 16; ++row) {
      LoadData(a2[row * kStrips * kFractal], a1[row * kFractal], LoadData2DParams(0, kStrips, N / 16, 0, 0, false, 0));
    }
    LoadData(b2, b1, LoadData2dParams(0, kStrips * N / 16, 1, 0, 0, false, 0));
    PipeBarrier<PIPE_ALL>();
  }
  void multiply() {
    PipeBarrier<PIPE_ALL>();
    Mmad(sums, a2, b2, MmadParams(N, N, N, 0, false, true));
    PipeBarrier<PIPE_ALL>();
  }
  void store() {
    PipeBarrier<PIPE_ALL>();
    Fixpipe(z, sums, FixpipeParamsV220(N, N, N, N, false));
  }
  // The same scale for each column, in the Fixpipe buffer.
  LocalTensor<uint64_t> scales(float factor) {
    LocalTensor<uint32_t> words(TPosition::C1, 32 << 10, 2 * N);
    InitConstValue(words, InitConstValueParams<uint32_t>(1, N / 4, 0, scale_of(factor)));
    PipeBarrier<PIPE_ALL>();
    LocalTensor<uint64_t> table(TPosition::C2PIPE2GM, 0, N);
    asc_copy_l12fb(at(table), at(words), N * sizeof(uint64_t));
    PipeBarrier<PIPE_ALL>();
    return table;
  }
};

#define ON_CHIP(From, To, ...)                          \
  {                                                     \
    using T = From;                                     \
    using R = To;                                       \
    Matrices<T, R> m(first, second, result);            \
    auto& [a, b, z, a1, b1, a2, b2, sums, staged] = m;  \
    __VA_ARGS__                                         \
  }
