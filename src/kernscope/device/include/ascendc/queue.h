// TQueBind, TQue and TBuf.
#pragma once

#include "ascendc/tensors.h"

namespace kernscope {

// The event that hands a buffer on. It depends on the two memories alone, never on what the kernel does with it.
constexpr Event queue_event(AscendC::TPosition source, AscendC::TPosition target) {
  const Space from = space_of(source);
  const Space to = space_of(target);
  if (from == Space::GM) return {Pipe::MTE2, to == Space::UB ? Pipe::V : to == Space::L1 ? Pipe::MTE1 : Pipe::M};
  if (from == Space::UB && to == Space::GM) return {Pipe::V, Pipe::MTE3};
  if (from == Space::UB) return to == Space::UB ? Event{Pipe::MTE2, Pipe::MTE3} : Event{Pipe::MTE3, Pipe::MTE1};
  if (from == Space::L1) return {Pipe::MTE1, to == Space::FB ? Pipe::FIX : Pipe::M};
  return {Pipe::M, Pipe::FIX};
}

constexpr AscendC::TPosition queue_source(AscendC::TPosition position) {
  using enum AscendC::TPosition;
  if (position == VECIN || space_of(position) == Space::L1) return GM;
  if (position == A2 || position == B2 || position == C2 || space_of(position) == Space::FB) return A1;
  return position == CO2 ? CO1 : position;
}

constexpr AscendC::TPosition queue_target(AscendC::TPosition position) {
  using enum AscendC::TPosition;
  return position == VECOUT ? GM : position == CO1 ? CO2 : position;
}

}  // namespace kernscope

namespace AscendC {

struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

template <TPosition src, TPosition dst, int32_t depth, auto mask = 0>
class TQueBind {
 public:
  static constexpr TPosition position = GetPhyType(dst) == Hardware::GM ? src : dst;

  template <class T>
  KERNSCOPE_FAST LocalTensor<T> AllocTensor() {
    return {kernscope::alloc_tensor(queue), position};
  }
  template <class T>
  void AllocTensor(LocalTensor<T>& tensor) {
    tensor = AllocTensor<T>();
  }

  template <class T>
  KERNSCOPE_FAST bool EnQue(const LocalTensor<T>& tensor) {
    kernscope::enqueue(queue, tensor.place, queue.filled);
    return true;
  }
  template <TPosition srcUserPos, TPosition dstUserPos, class T>
  bool EnQue(const LocalTensor<T>& tensor) {
    kernscope::enqueue(queue, tensor.place, kernscope::queue_event(srcUserPos, dstUserPos));
    return true;
  }

  template <class T>
  KERNSCOPE_FAST LocalTensor<T> DeQue() {
    return {kernscope::dequeue(queue), position};
  }
  template <TPosition srcUserPos, TPosition dstUserPos, class T>
  LocalTensor<T> DeQue() {
    return DeQue<T>();
  }
  // For a kernel that has kept the tensor.
  TBufHandle DeQue() { return kernscope::handle_of(kernscope::dequeue(queue)); }
  TBuffAddr GetBufferAddr(TBufHandle buf) const {
    return LocalTensor<uint8_t>(
               kernscope::queue_buffer_at(queue, static_cast<uint32_t>(reinterpret_cast<uint64_t>(buf))), position)
        .address_;
  }
  template <class T>
  void DeQue(LocalTensor<T>& tensor) {
    tensor = DeQue<T>();
  }

  template <class T>
  KERNSCOPE_FAST void FreeTensor(const LocalTensor<T>& tensor) {
    kernscope::free_tensor(queue, tensor.place);
  }

  bool VacantInQue() const { return queue.queued < depth; }
  bool HasTensorInQue() const { return queue.queued != 0; }
  int32_t GetTensorCountInQue() const { return queue.queued; }
  bool HasIdleBuffer() const { return kernscope::has_idle_buffer(queue); }
  void FreeAllEvent() { kernscope::await_freed_buffers("FreeAllEvent", queue); }

  // For pools that the user writes.
  void InitStartBufHandle(TBufHandle, uint8_t, uint32_t) { queue = {queue.filled, queue.freed, depth}; }
  void InitBufHandle(const void* pool, uint32_t, TBufHandle, uint32_t address, uint32_t len) {
    const char* api = "InitBufHandle";
    kernscope::add_queue_buffer(api, queue, kernscope::fixed_buffer(api, kernscope::space_of(position), address, len),
                                pool);
  }

  kernscope::Queue queue{kFilled, {kFilled.target, kFilled.source}, depth};

 private:
  static constexpr kernscope::Event kFilled = kernscope::queue_event(src, dst);
};

template <TPosition pos, int32_t depth, auto mask = 0>
class TQue : public TQueBind<kernscope::queue_source(pos), kernscope::queue_target(pos), depth, mask> {};

template <TPosition pos, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<pos, TPosition::TSCM, depth, mask>;

template <TPosition pos = TPosition::LCM>
class TBuf {
 public:
  template <class T>
  KERNSCOPE_FAST LocalTensor<T> Get() const {
    kernscope::require_tpipe_of_buffer(tpipe);
    return {buffer, pos};
  }
  template <class T>
  LocalTensor<T> Get(uint32_t len) const {
    return GetWithOffset<T>(len, 0);
  }
  template <class T>
  LocalTensor<T> GetWithOffset(uint32_t size, uint32_t bufOffset) const {
    kernscope::require_tpipe_of_buffer(tpipe);
    LocalTensor<T> tensor(buffer + bufOffset, pos);
    tensor.SetSize(size);
    return tensor;
  }

  TBuffAddr GetBufferAddr(TBufHandle) const { return Get<uint8_t>().address_; }

  // A TBuf has no flags and no lifetime, so these do nothing on a device either.
  template <class T>
  LocalTensor<T> AllocTensor() const {
    return Get<T>();
  }
  template <class T>
  LocalTensor<T> DeQue() const {
    return Get<T>();
  }
  template <class T>
  void EnQue(const LocalTensor<T>&) const {}
  template <class T>
  void FreeTensor(const LocalTensor<T>&) const {}

  // For pools that the user writes.
  void InitStartBufHandle(TBufHandle, uint8_t, uint32_t) { *this = {}; }
  void InitBufHandle(const void*, uint32_t, TBufHandle, uint32_t address, uint32_t len) {
    buffer = kernscope::fixed_buffer("InitBufHandle", kernscope::space_of(pos), address, len);
  }

  kernscope::Place buffer;
  uint32_t tpipe = 0;  // its number, if a TPipe gave the buffer
};

}  // namespace AscendC
