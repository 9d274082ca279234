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

enum class CMPMODE { LT, GT, EQ };

template <class T, class U>
__aicore__ void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b, CMPMODE mode, uint32_t count) {
  vcmpv_eq((__ubuf__ U*)dst.GetPhyAddr(), (__ubuf__ T*)a.GetPhyAddr(), (__ubuf__ T*)b.GetPhyAddr(), count / 64, 1, 1, 1, 8, 8, 8);
}
template <class T, class U>
__aicore__ void CompareScalar(const LocalTensor<U>& dst, const LocalTensor<T>& a, T b, CMPMODE mode, uint32_t count) {
  vcmpvs_eq((__ubuf__ U*)dst.GetPhyAddr(), (__ubuf__ T*)a.GetPhyAddr(), b, count / 64, 1, 1, 8, 8);
}

template <class T>
__aicore__ void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& at, uint32_t base, uint32_t count) {
  vgather((__ubuf__ T*)dst.GetPhyAddr(), (__ubuf__ uint32_t*)at.GetPhyAddr(), src.GetPhyAddr() + base, 8, count / 64);
}

// It counts on the tail being dropped.
template <class T>
__aicore__ void LoadWholeBlocks(const LocalTensor<T>& dst, const GlobalTensor<T>& src, uint32_t count) {
  if (count) AscendC::DataCopy<T>(dst, src, count);
}

// Only a compiler with address spaces can tell these apart.
template <class T>
__aicore__ void asc_dump(__gm__ T* input, uint32_t desc, uint32_t count) {}
template <class T>
__aicore__ void asc_dump(__ubuf__ T* input, uint32_t desc, uint32_t count) {}

}  // namespace AscendC
