// Scaffolding for tests/formulas.py on the 950: `a`, `b` and `z` are registers that hold the first elements of their
// arrays. `m` leaves out the last five lanes of `a`, `all` none, and `c` is a spare mask.
#pragma once

#include "c_api/asc_simd.h"
#include "kernel_operator.h"

using namespace AscendC::Reg;
using AscendC::CMPMODE;
using AscendC::RoundMode;

#define KERNEL __global__ __vector__

constexpr uint32_t kElements = 512;
constexpr auto MERGING = MaskMergeMode::MERGING;

template <class T, class R>
struct Registers {
  T* first;
  T* second;
  R* result;
  RegTensor<T> a, b;
  RegTensor<R> z;
  MaskReg m, all, c;
};

template <class T>
T* on_chip(uint32_t index, GM_ADDR from) {
  AscendC::LocalTensor<T> local(AscendC::TPosition::VECCALC, index * kElements * 8, kElements);
  AscendC::GlobalTensor<T> global;
  global.SetGlobalBuffer((T*)from);
  AscendC::DataCopy(local, global, kElements);
  return (T*)local.GetPhyAddr();
}

template <class T, class R>
void run(GM_ADDR first, GM_ADDR second, GM_ADDR result, void (*body)(Registers<T, R>&)) {
  Registers<T, R> r{on_chip<T>(0, first), on_chip<T>(1, second), on_chip<R>(2, result)};
  asc_sync();
  __VEC_SCOPE__ {
    uint32_t count = 256 / sizeof(T) - 5;
    r.m = UpdateMask<T>(count);
    r.all = CreateMask<uint8_t>();
    LoadAlign(r.a, r.first);
    LoadAlign(r.b, r.second);
    LoadAlign(r.z, r.result);
    body(r);
    LocalMemBar<MemType::VEC_ALL, MemType::VEC_ALL>();
    StoreAlign(r.result, r.z, r.all);
  }
  asc_sync();
  asc_copy_ub2gm(result, r.result, kElements * sizeof(R));
}

#define ON_CHIP(From, To, ...)                                                      \
  run<From, To>(first, second, result, [](Registers<From, To>& registers) {         \
    using T = From;                                                                 \
    using R = To;                                                                   \
    auto& [in_a, in_b, out, a, b, z, m, all, c] = registers;                        \
    __VA_ARGS__                                                                     \
  });

// The same registers, as another type.
template <class To, class From>
RegTensor<To>& as(RegTensor<From>& tensor) {
  return (RegTensor<To>&)tensor;
}
// For the C API.
template <class T>
auto& v(RegTensor<T>& tensor) {
  return tensor.reg[0];
}

// `a` and then `b`, as elements that are each split over two registers.
template <class Wide, class T>
RegTensor<Wide, RegTraitNumTwo> split(RegTensor<T>& a, RegTensor<T>& b) {
  using Half = std::conditional_t<sizeof(Wide) == 8, uint32_t, uint16_t>;
  RegTensor<Wide, RegTraitNumTwo> pair;
  DeInterleave((RegTensor<Half>&)pair.reg[0], (RegTensor<Half>&)pair.reg[1], as<Half>(a), as<Half>(b));
  return pair;
}
// The later half of a pair's elements.
template <class T, class Wide>
void join(RegTensor<T>& z, RegTensor<Wide, RegTraitNumTwo>& pair) {
  using Half = std::conditional_t<sizeof(Wide) == 8, uint32_t, uint16_t>;
  RegTensor<Half> earlier;
  Interleave(earlier, as<Half>(z), (RegTensor<Half>&)pair.reg[0], (RegTensor<Half>&)pair.reg[1]);
}
