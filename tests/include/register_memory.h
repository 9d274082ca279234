// Scaffolding for tests/formulas.py on the 950: a row is the body of a function on registers, and `a`, `b` and `z` point
// into UB. `m` leaves out the last five lanes, and `all` none.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;
using namespace AscendC::MicroAPI;

#define KERNEL __global__ __vector__

constexpr uint32_t kElements = 512;
constexpr RegTrait SPLIT = RegTraitNumTwo;
constexpr auto POST = PostLiteral::POST_MODE_UPDATE;
constexpr auto BLOCKS = DataCopyMode::DATA_BLOCK_COPY;

template <class T>
GlobalTensor<T> global(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T*)address);
  return tensor;
}

template <class T>
LocalTensor<T> local(uint32_t index) {
  return {TPosition::VECCALC, index * kElements * 8, kElements};
}

template <class T>
struct Operands {
  RegTensor<T> r, s;
  MaskReg m, all, p, q;
  UnalignRegForLoad in;
  UnalignRegForStore out;
};

template <class T>
using Body = void (*)(T* a, T* b, T* z, Operands<T>&);

template <class T>
__simd_vf__ void run_body(Body<T> body, T* a, T* b, T* z) {
  Operands<T> operands;
  uint32_t count = GetVecLen() / sizeof(T) - 5;
  operands.m = UpdateMask<T>(count);
  operands.all = CreateMask<uint8_t>();
  body(a, b, z, operands);
}

template <class T>
void run(GM_ADDR first, GM_ADDR second, GM_ADDR result, Body<T> body) {
  GM_ADDR sources[] = {first, second, result};
  for (uint32_t index = 0; index < 3; ++index) DataCopy(local<T>(index), global<T>(sources[index]), kElements);
  SetVectorMask<half>(0x00ff'0000'0000'0001, 0x0f00'0000'0000'0f35);
  PipeBarrier<PIPE_ALL>();
  const auto pointer = [](uint32_t index) { return (__ubuf__ T*)local<T>(index).GetPhyAddr(); };
  VF_CALL<run_body<T>>(body, pointer(0), pointer(1), pointer(2));
  ResetMask();
  PipeBarrier<PIPE_ALL>();
  DataCopy(global<T>(result), local<T>(2), kElements);
}

#define ON_CHIP(Type, Same, ...)                                                            \
  run<Type>(first, second, result, [](Type* a, Type* b, Type* z, Operands<Type>& operands) { \
    using T = Type;                                                                         \
    constexpr uint32_t N = GetVecLen() / sizeof(T);                                         \
    auto& [r, s, m, all, p, q, in, out] = operands;                                         \
    __VA_ARGS__                                                                             \
  });
