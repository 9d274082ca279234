// Runs rows of expressions in threads. Each thread has three operands of each type, and 8 bytes for each row's result.
#pragma once

#include "kernel_operator.h"
#include "simt_api/asc_fp8.h"
#include "simt_api/cpp/kernel_simt_intf.h"
#include "simt_api/math_functions.h"

using namespace AscendC;

constexpr int kThreads = 256;

struct Slots {
  __gm__ uint64_t* next;

  template <class T>
  __simt_callee__ T take() {
    const T value = *(__gm__ T*)next;
    next += kThreads;
    return value;
  }

  template <class Expected, class T>
  __simt_callee__ void put(T value) {
    static_assert(kernscope::dtype_of<T> == kernscope::dtype_of<Expected>);
    *(__gm__ T*)next = value;
    next += kThreads;
  }
};

#define OPERANDS(T, stem) const T stem##1 = in.take<T>(), stem##2 = in.take<T>(), stem##3 = in.take<T>();

__simt_callee__ void rows(Slots in, Slots out);

__simt_vf__ void each_thread(__gm__ uint64_t* operands, __gm__ uint64_t* results) {
  rows({operands + threadIdx.x}, {results + threadIdx.x});
}

__global__ __vector__ void run_rows(GM_ADDR operands, GM_ADDR results, int bit48, int bit60) {
  SetCtrlSpr<48, 48>(bit48);
  SetCtrlSpr<60, 60>(bit60);
  Simt::VF_CALL<each_thread>(Simt::Dim3(kThreads), (__gm__ uint64_t*)operands, (__gm__ uint64_t*)results);
  PipeBarrier<PIPE_ALL>();
  SetCtrlSpr<48, 48>(1);
  SetCtrlSpr<60, 60>(1);
}
