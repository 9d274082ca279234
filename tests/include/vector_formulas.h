// Scaffolding for tests/formulas.py: `a`, `b`, `z` and the scratch tensors `t` and `u` hold N elements each.
#pragma once

#include "c_api/asc_simd.h"
#include "kernel_operator.h"

using namespace AscendC;

#define KERNEL __global__ __vector__

constexpr uint32_t N = 512;

template <class T>
T* at(const LocalTensor<T>& tensor) {
  return reinterpret_cast<T*>(tensor.GetPhyAddr());
}

template <class T>
GlobalTensor<T> global(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((T*)address);
  return tensor;
}

template <class T>
LocalTensor<T> local(TPipe& pipe, uint32_t count, GM_ADDR from = nullptr) {
  TBuf<> buffer;
  pipe.InitBuffer(buffer, count * sizeof(T));
  if (from) DataCopy(buffer.Get<T>(), global<T>(from), count);
  PipeBarrier<PIPE_ALL>();
  return buffer.Get<T>();
}

// A block of known bytes, which must still be there at the end.
struct Guard {
  explicit Guard(TPipe& pipe) : words(local<uint32_t>(pipe, 8)) { Duplicate(words, kPattern, 8); }
  ~Guard() {
    for (int index = 0; index < 8; ++index) assert(words.GetValue(index) == kPattern);
  }

  static constexpr uint32_t kPattern = 0x5ca1ab1e;
  LocalTensor<uint32_t> words;
};

template <class T, class R>
struct Tensors {
  Tensors(TPipe& pipe, GM_ADDR first, GM_ADDR second, GM_ADDR result)
      : a(local<T>(pipe, N, first)), b(local<T>(pipe, N, second)), t(local<T>(pipe, N * 8)), u(local<T>(pipe, N * 8)),
        before(pipe), z(local<R>(pipe, N, result)), after(pipe), tmp(local<uint8_t>(pipe, 32 << 10)), out(global<R>(result)), in(global<T>(first)) {}
  ~Tensors() {
    PipeBarrier<PIPE_ALL>();
    DataCopy(out, z, N);
  }

  LocalTensor<T> a, b, t, u;
  Guard before;
  LocalTensor<R> z;
  Guard after;
  LocalTensor<uint8_t> tmp;
  GlobalTensor<R> out;
  GlobalTensor<T> in;
};

#define ON_CHIP(From, To, ...)                          \
  {                                                     \
    using T = From;                                     \
    using R = To;                                       \
    constexpr uint32_t kLanes = 256 / sizeof(T);        \
    constexpr uint8_t kRepeats = N / kLanes;            \
    TPipe pipe;                                         \
    Tensors<T, R> tensors(pipe, first, second, result); \
    auto& [a, b, t, u, before, z, after, tmp, out, in] = tensors; \
    __VA_ARGS__                                         \
  }
