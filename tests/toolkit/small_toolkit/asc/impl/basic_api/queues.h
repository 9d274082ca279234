// A queue here has one buffer in flight, and one flag for it.
#pragma once

#include "tensors.h"

namespace AscendC {

struct BufferRecord {
  uint32_t offset;
  uint32_t bytes;
  bool taken;
};

template <TPosition position, int32_t depth>
class TQueBind {
 public:
  static constexpr int32_t queDepth = depth;

  __aicore__ TBuffAddr GetBufferAddr(TBufHandle handle) {
    const auto* record = (BufferRecord*)handle;
    return {record->bytes, record->offset, handle, uint8_t(position)};
  }
  template <class T>
  __aicore__ LocalTensor<T> AllocTensor() {
    while (bufStart[next].taken) next = (next + 1) % count;
    BufferRecord* record = bufStart + next;
    next = (next + 1) % count;
    record->taken = true;
    return at<T>((TBufHandle)record);
  }
  template <class T>
  __aicore__ void EnQue(const LocalTensor<T>& tensor) {
    EnQue(tensor.address_.bufferHandle);
  }
  __aicore__ void EnQue(TBufHandle handle) {
    queued = handle;
    set_flag(kFiller, kReader, 0);
  }
  __aicore__ TBufHandle DeQue() {
    wait_flag(kFiller, kReader, 0);
    return queued;
  }
  template <class T>
  __aicore__ LocalTensor<T> DeQue() {
    return at<T>(DeQue());
  }
  template <class T>
  __aicore__ void FreeTensor(LocalTensor<T>& tensor) {
    FreeBuffer(tensor.address_.bufferHandle);
  }
  __aicore__ void FreeBuffer(TBufHandle handle) {
    ((BufferRecord*)handle)->taken = false;
    set_flag(kReader, kFiller, 0);
    wait_flag(kReader, kFiller, 0);
  }

  BufferRecord* bufStart;
  int count;

 protected:
  template <class T>
  __aicore__ LocalTensor<T> at(TBufHandle handle) {
    LocalTensor<T> tensor;
    tensor.address_ = GetBufferAddr(handle);
    return tensor;
  }

 private:
  static constexpr pipe_t kFiller = position == TPosition::VECIN ? PIPE_MTE2 : PIPE_V;
  static constexpr pipe_t kReader = position == TPosition::VECIN ? PIPE_V : PIPE_MTE3;

  TBufHandle queued;
  int next = 0;
};

template <TPosition position, int32_t depth>
using TQue = TQueBind<position, depth>;

template <TPosition position = TPosition::VECCALC>
class TBuf : public TQueBind<position, 0> {
 public:
  template <class T>
  LocalTensor<T> Get();
  template <class T>
  LocalTensor<T> GetWithOffset(uint32_t count, uint32_t offset);
};

template <TPosition position>
template <class T>
__aicore__ LocalTensor<T> TBuf<position>::Get() {
  return this->template at<T>((TBufHandle)this->bufStart);
}
template <TPosition position>
template <class T>
__aicore__ LocalTensor<T> TBuf<position>::GetWithOffset(uint32_t count, uint32_t offset) {
  return Get<T>()[offset / sizeof(T)];
}

class TPipe {
 public:
  __aicore__ ~TPipe() { Destroy(); }
  __aicore__ void Destroy() { pipe_barrier(PIPE_ALL); }

  template <class Queue>
  __aicore__ bool InitBuffer(Queue& queue, uint8_t count, uint32_t bytes) {
    return lay_out(queue, count, bytes);
  }
  template <TPosition position>
  __aicore__ bool InitBuffer(TBuf<position>& buffer, uint32_t bytes) {
    return lay_out(buffer, 1, bytes);
  }

 private:
  template <class Holder>
  __aicore__ bool lay_out(Holder& holder, int count, uint32_t bytes) {
    holder.bufStart = records + used;
    holder.count = count;
    for (int index = 0; index < count; ++index, end += bytes) records[used++] = {end, bytes, false};
    return true;
  }

  BufferRecord records[16];
  int used = 0;
  uint32_t end = 0;
};

}  // namespace AscendC
