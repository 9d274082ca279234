// TPipe and TBufPool, which lay buffers out.
#pragma once

#include <utility>

#include "abi/matmul_share.h"
#include "ascendc/data_copy.h"
#include "ascendc/queue.h"
#include "ascendc/system.h"

namespace kernscope {

// What TPipe and TBufPool share.
template <uint32_t kRecords, bool kIsPool>
class BufferOwner {
 public:
  template <class Q>
  bool InitBuffer(Q& que, uint8_t num, uint32_t len, Where where = {}) {
    uses_core_with<space_of(Q::position)>();
    restart(que.queue);
    if (num == 0) bad_argument("InitBuffer", "a queue needs at least one buffer");
    record(num);
#ifdef KERNSCOPE_FOOTPRINT  // a loop would hide the arena's state from the optimiser
    len = std::min<uint64_t>(num * round_up(len, kBlockBytes), UINT32_MAX), num = 1;
#endif
    for (int index = 0; index < num; ++index)
      add_queue_buffer("InitBuffer", que.queue, take("InitBuffer", Q::position, len, where), this);
    return true;
  }

  template <class Q, class U, class V, class... Rest>
  bool InitBuffer(Q& que, const std::tuple<U, V>& first, const Rest&... rest) {
    uses_core_with<space_of(Q::position)>();
    restart(que.queue);
    record(1 + sizeof...(rest));
    const auto add = [&](const auto& range) {
      const Place buffer = fixed_buffer("InitBuffer", space_of(Q::position), std::get<0>(range), std::get<1>(range));
      add_queue_buffer("InitBuffer", que.queue, buffer, this);
    };
    (add(first), ..., add(rest));
    return true;
  }

  template <AscendC::TPosition pos>
  bool InitBuffer(AscendC::TBuf<pos>& buf, uint32_t len, Where where = {}) {
    uses_core_with<space_of(pos)>();
    buf.tpipe = record(1);
    buf.buffer = take("InitBuffer", pos, len, where);
    return true;
  }

  template <class Pool>
  bool InitBufPool(Pool& bufPool, uint32_t len, Where where = {}) {
    const Place stretch = take("InitBufPool", Pool::poolPos, len, where);
    bufPool.arena(Pool::poolPos) = {stretch.begin, stretch.begin, stretch.end};
    return true;
  }

  template <class Pool, class Shared>
  bool InitBufPool(Pool& bufPool, uint32_t len, Shared& shareBuf, Where where = {}) {
    Arena shared = shareBuf.arena(Pool::poolPos);
    shared.next = shared.begin;
    const Place stretch = carve("InitBufPool", shared, space_of(Pool::poolPos), len, where);
    bufPool.arena(Pool::poolPos) = {stretch.begin, stretch.begin, stretch.end};
    return true;
  }

  Arena& arena(AscendC::TPosition position) {
    if constexpr (!kIsPool) live_tpipe(this);
    return arenas_[static_cast<int>(space_of(position))];
  }

  cube::MatmulShare matmul_share;

 protected:
  // Waits for the pending free flags, and for nothing else.
  void give_back(const char* api) {
    retire_buffers(api, this);
    matmul_share = {};
#pragma GCC unroll kSpaces
    for (int space = 0; space < kSpaces; ++space) arenas_[space].next = arenas_[space].begin;
  }

 private:
  static void restart(Queue& queue) { queue = {queue.filled, queue.freed, queue.depth}; }
  // Returns the number of the TPipe, if this is one.
  uint32_t record(uint32_t buffers) {
    const uint32_t tpipe = kIsPool ? 0 : live_tpipe(this);
    take_records(this, buffers, kRecords, kIsPool);
    return tpipe;
  }
  Place take(const char* api, AscendC::TPosition position, uint32_t bytes, Where where) {
    return carve(api, arena(position), space_of(position), bytes, where);
  }

  Arena arenas_[kSpaces];
};

}  // namespace kernscope

namespace AscendC {

class TPipe : public kernscope::BufferOwner<kernscope::kTPipeRecords, false> {
 public:
  TPipe() {
    if (kernscope::on_host()) return;
    InitSocState();
    Init();
  }
  ~TPipe() {
    if (alive_) Destroy();
    kernscope::destruct_tpipe(this);
  }

  void Init() {
    give_back("TPipe");
    const bool alone = kernscope::begin_tpipe(this);
    if (alone) kernscope::current_tpipe() = this;
    if (std::exchange(alive_, true) || !alone) return;
    holds_flags_ = true;
    kernscope::release_event_ids();
    for (int id = 0; id < kCubeFlags; ++id) kernscope::set_flag("TPipe", kCubeEvent, AllocEventID<HardEvent::M_MTE1>());
  }

  void Reset() {
    kernscope::live_tpipe(this);
    give_back("Reset");
    InitSocState();
    kernscope::release_event_ids();
  }

  void DestroyWithoutPipeAll() {
    kernscope::live_tpipe(this);
    give_back("Destroy");
    kernscope::destroy_tpipe(this);
    alive_ = false;
    if (!std::exchange(holds_flags_, false)) return;
    for (int id = 0; id < kCubeFlags; ++id) {
      kernscope::wait_flag("Destroy", kCubeEvent, id);
      kernscope::release_event_id(kCubeEvent, id);
    }
  }

  void Destroy() {
    DestroyWithoutPipeAll();
    kernscope::drain_pipes();
  }

  template <HardEvent evt>
  TEventID AllocEventID() {
    kernscope::live_tpipe(this);
    return kernscope::take_event_id("AllocEventID", kernscope::event_of(evt));
  }
  template <HardEvent evt>
  void ReleaseEventID(TEventID id) {
    kernscope::release_event_id(kernscope::event_of(evt), id);
  }
  template <HardEvent evt>
  TEventID FetchEventID() {
    return FetchEventID(evt);
  }
  TEventID FetchEventID(HardEvent evt) {
    kernscope::live_tpipe(this);
    return kernscope::free_event_id("FetchEventID", kernscope::event_of(evt));
  }

  template <class T>
  void InitSpmBuffer(const GlobalTensor<T>& workspace, int32_t /* bufferSize */) {
    spill_ = workspace.place;
  }
  template <class T, class Amount = DataCopyParams>
  void WriteSpmBuffer(const LocalTensor<T>& writeBuffer, const Amount& amount, int32_t writeOffset = 0) {
    spill<T>("WriteSpmBuffer", kernscope::Pipe::MTE3, spill_ + writeOffset, writeBuffer.place, amount);
  }
  template <class T, class Amount = DataCopyParams>
  void ReadSpmBuffer(const LocalTensor<T>& readBuffer, const Amount& amount, int32_t readOffset = 0) {
    spill<T>("ReadSpmBuffer", kernscope::Pipe::MTE2, readBuffer.place, spill_ + readOffset, amount);
  }

 private:
  // The copy follows the vector unit's work, and both that unit and the other copy pipe follow it.
  template <class T, class Amount>
  static void spill(const char* api, kernscope::Pipe pipe, const kernscope::Place& to, const kernscope::Place& from,
                    const Amount& amount) {
    using namespace kernscope;
    order_pipes(api, {Pipe::V, pipe});
    if constexpr (std::is_class_v<Amount>) {
      vector::copy_blocks(api, to, from, sizeof(T), vector::bursts_of(amount));
    } else {
      vector::copy_elements(api, to, from, amount, bits_of<T>);
    }
    order_pipes(api, {pipe, Pipe::V});
    order_pipes(api, {pipe, pipe == Pipe::MTE2 ? Pipe::MTE3 : Pipe::MTE2});
  }

  // On a cube core a TPipe keeps these flags set for the Matmul object.
  static constexpr int kCubeFlags = 3;
  static constexpr kernscope::Event kCubeEvent = kernscope::event_of(HardEvent::M_MTE1);

  bool alive_ = false;
  bool holds_flags_ = false;
  kernscope::Place spill_;
};

template <TPosition pos, uint32_t bufIDSize = 4>
class TBufPool : public kernscope::BufferOwner<bufIDSize, true> {
 public:
  static constexpr TPosition poolPos = pos;

  ~TBufPool() {
    if (!kernscope::on_host()) Reset();
  }

  void Reset() { this->give_back("Reset"); }
};

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() { return static_cast<AscendC::TPipe*>(kernscope::current_tpipe()); }

namespace AscendC {

using ::GetTPipePtr;

// All that the TPipe has not handed out.
template <class T, TPosition pos>
bool PopStackBuffer(LocalTensor<T>& popLocal) {
  const uint32_t used = GetTPipePtr() ? GetTPipePtr()->arena(pos).next : 0;
  popLocal = {kernscope::rest_of_memory("PopStackBuffer", kernscope::space_of(pos), used), pos};
  return true;
}

}  // namespace AscendC

// The members that make a user's class a pool.
#define EXTERN_IMPL_BUFPOOL(Pool, position, capacity)                                       \
 public:                                                                                    \
  static constexpr ::AscendC::TPosition poolPos = position;                                 \
  ~Pool() { Reset(); }                                                                      \
  void Init() {                                                                             \
    kernscope_arena = {};                                                                   \
    kernscope_count = 0;                                                                    \
  }                                                                                         \
  void Reset() {                                                                            \
    ::kernscope::retire_buffers("Reset", this);                                             \
    kernscope_arena.next = kernscope_arena.begin;                                           \
    kernscope_count = 0;                                                                    \
  }                                                                                         \
  ::AscendC::TBufHandle GetBufHandle(uint8_t offset) { return kernscope_handles + offset; } \
  void SetCurAddr(uint32_t curAddr) { kernscope_arena.next = curAddr; }                     \
  uint32_t GetCurAddr() { return kernscope_arena.next; }                                    \
  void SetCurBufSize(uint8_t curBufSize) { kernscope_count = curBufSize; }                  \
  uint8_t GetCurBufSize() { return kernscope_count; }                                       \
  ::kernscope::Arena& arena(::AscendC::TPosition) { return kernscope_arena; }               \
  ::kernscope::Arena kernscope_arena;                                                       \
  uint8_t kernscope_count = 0;                                                              \
  uint8_t kernscope_handles[capacity]
