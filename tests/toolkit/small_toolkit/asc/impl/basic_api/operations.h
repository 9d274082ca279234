#pragma once

#include "tensors.h"

namespace AscendC {

enum class HardEvent { MTE2_V, V_MTE3 };

template <HardEvent event>
__aicore__ void SetFlag(int id) {
  event == HardEvent::MTE2_V ? set_flag(PIPE_MTE2, PIPE_V, id) : set_flag(PIPE_V, PIPE_MTE3, id);
}
template <HardEvent event>
__aicore__ void WaitFlag(int id) {
  event == HardEvent::MTE2_V ? wait_flag(PIPE_MTE2, PIPE_V, id) : wait_flag(PIPE_V, PIPE_MTE3, id);
}

template <class T>
__aicore__ void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, uint32_t count) {
  copy_gm_to_ubuf((__ubuf__ T*)dst.GetPhyAddr(), src.address_, 0, 1, count * sizeof(T) / 32, 0, 0);
}
template <class T>
__aicore__ void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  copy_ubuf_to_gm(dst.address_, (__ubuf__ T*)src.GetPhyAddr(), 0, 1, count * sizeof(T) / 32, 0, 0);
}

template <class T>
__aicore__ void Add(const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, uint32_t count) {
  set_mask_count();
  set_vector_mask(0, count);
  vadd((__ubuf__ T*)dst.GetPhyAddr(), (__ubuf__ T*)a.GetPhyAddr(), (__ubuf__ T*)b.GetPhyAddr(), 1, 1, 1, 1, 8, 8, 8);
  set_mask_norm();
  set_vector_mask(-1, -1);
}

// Only a compiler with address spaces can tell these apart.
template <class T>
__aicore__ void asc_dump(__gm__ T* input, uint32_t desc, uint32_t count) {}
template <class T>
__aicore__ void asc_dump(__ubuf__ T* input, uint32_t desc, uint32_t count) {}

}  // namespace AscendC
