// What a toolkit's library tells the checks. Its instructions show only addresses, so buffers and their lifetimes are
// learnt at its public calls, into which toolchain/rewrite/library_hooks.toml puts calls of these functions.
#pragma once

#include <utility>

#include "abi/buffers.h"
#include "abi/project.h"
#include "kernscope/elements.h"
#include "kernscope/soft_sync.h"

namespace kernscope::toolkit {

inline Space space_at(uint8_t position);

template <class Action>
struct AtExit {
  Action action;
  ~AtExit() { action(); }
};
template <class Action>
AtExit(Action) -> AtExit<Action>;

// Lives while the library calls an intrinsic, which automatic synchronisation then covers as it does a tensor call.
// It also marks the library's own uses of the calls in toolkit/counts.h.
struct TensorCall {
  KERNSCOPE_FAST TensorCall() { set(true); }
  KERNSCOPE_FAST ~TensorCall() { set(false); }
  KERNSCOPE_THIN static void set(bool inside) { in_tensor_call() = inside; }
};

// A member of each queue and TBuf. Our queue follows the library's with no flags, which the library sets by itself.
struct Buffers {
  static constexpr Event kNoFlag{Pipe::S, Pipe::S};

  Queue queue{kNoFlag, kNoFlag, 0};
  Place whole;         // of a TBuf
  Place handed;        // the tensor on its way through the library's nested calls
  uint32_t tpipe = 0;  // the number of the one that gave a TBuf its buffer
  bool followed = true;
};

// The library reuses its own buffers in ways that it does not let users.
template <class Holder>
Holder&& its_own(Holder&& holder) {
  if constexpr (requires { holder.kernscope_buffers; }) holder.kernscope_buffers.followed = false;
  return std::forward<Holder>(holder);
}

template <class Holder>
Place buffer_of(const char* api, Holder& holder, const void* record, Arena room) {
  const auto address = holder.GetBufferAddr(static_cast<uint8_t*>(const_cast<void*>(record)));
  const Space space = space_at(address.logicPos);
  room.next = address.bufferAddr;
  if (room.end) fixed_buffer(api, space, room.begin, room.end - room.begin);  // a pool must fit as well
  return carve(api, room, space, address.dataLen, {});
}

// `InitBuffer` takes a TBuf's size, or a queue's count and size, or the place of each of its buffers.
template <class First, class... Rest>
int buffer_count(const First& first, const Rest&...) {
  if constexpr (std::is_integral_v<First> && sizeof...(Rest) != 0) return first;
  return 1 + sizeof...(Rest);
}

// Before `InitBuffer`, which would write past its owner's records.
template <class Holder, class... Sizes>
void making(const void* tpipe, Holder& holder, const Sizes&... sizes) {
  holder.kernscope_buffers.tpipe = live_tpipe(tpipe);
  take_records(tpipe, buffer_count(sizes...), kTPipeRecords, false);
}
template <class Holder, class... Sizes>
void making_in_pool(const void* pool, uint32_t records, Holder& holder, const Sizes&... sizes) {
  holder.kernscope_buffers.tpipe = 0;
  take_records(pool, buffer_count(sizes...), records, true);
}

// After `InitBuffer`. `room` is the stretch of a pool, and `sizes` are the call's other arguments.
template <class Holder, class Record, class First, class... Rest>
void made(const void* owner, Arena room, Holder& holder, const Record* records, int32_t depth, const First& first,
          const Rest&... rest) {
  Buffers& buffers = holder.kernscope_buffers;
  if (!buffers.followed) return;
  if constexpr (std::is_integral_v<First> && sizeof...(Rest) == 0) {
    buffers.whole = buffer_of("InitBuffer", holder, records, room);
  } else {
    const int count = buffer_count(first, rest...);
    if (count == 0) bad_argument("InitBuffer", "a queue needs at least one buffer");
    buffers.queue = {Buffers::kNoFlag, Buffers::kNoFlag, depth};
    for (int index = 0; index < count; ++index) {
      add_queue_buffer("InitBuffer", buffers.queue, buffer_of("InitBuffer", holder, records + index, room), owner);
    }
  }
}

// After `InitBufHandle`, with which a pool of the user's own places each buffer.
template <class Holder>
void placed_by_pool(Holder& holder, uint32_t index, const void* record) {
  Buffers& buffers = holder.kernscope_buffers;
  if (index == 0) {
    retire_buffers("InitBufHandle", &buffers);
    buffers.tpipe = 0;
    buffers.queue = {Buffers::kNoFlag, Buffers::kNoFlag, 0};
  }
  buffers.whole = buffer_of("InitBufHandle", holder, record, {});
  add_queue_buffer("InitBufHandle", buffers.queue, buffers.whole, &buffers);
}

KERNSCOPE_THIN inline void allocating(Buffers& buffers) {
  if (buffers.followed) buffers.handed = alloc_tensor(buffers.queue);
}
KERNSCOPE_THIN inline void dequeuing(Buffers& buffers) {
  if (buffers.followed) buffers.handed = dequeue(buffers.queue);
}

// A handle passes through unchanged.
template <class Tensor>
KERNSCOPE_THIN std::remove_cvref_t<Tensor> within(const Place& buffer, Tensor&& tensor) {
  if constexpr (!std::is_pointer_v<std::remove_cvref_t<Tensor>>) tensor.address_.kernscope_buffer = buffer;
  return tensor;
}

// `EnQue` and `FreeTensor` hand a tensor's handle on, and a stale tensor has the same handle as a fresh one.
template <class Tensor>
KERNSCOPE_THIN void handing_back(Buffers& buffers, const Tensor& tensor) {
  buffers.handed = tensor.address_.kernscope_buffer;
}

template <class Holder>
KERNSCOPE_THIN Place handed_back(Holder& holder, uint8_t* handle) {
  Buffers& buffers = holder.kernscope_buffers;
  const Place handed = std::exchange(buffers.handed, {});
  if (!handle) return handed;
  const uint32_t address = holder.GetBufferAddr(handle).bufferAddr;
  return handed.owner && handed.begin == address ? handed : queue_buffer_at(buffers.queue, address);
}

template <class Holder>
KERNSCOPE_THIN void enqueuing(Holder& holder, uint8_t* handle) {
  Buffers& buffers = holder.kernscope_buffers;
  if (!buffers.followed) return;
  require_room(buffers.queue);
  enqueue(buffers.queue, handed_back(holder, handle), Buffers::kNoFlag);
}

// False if the library is not to go on, so that nothing follows from the one mistake.
template <class Holder>
KERNSCOPE_THIN bool freeing(Holder& holder, uint8_t* handle) {
  Buffers& buffers = holder.kernscope_buffers;
  return !buffers.followed || free_tensor(buffers.queue, handed_back(holder, handle));
}

// The library leaves the address of a new tensor unset. This one is far from any that an offset can reach.
inline constexpr int32_t kNoAddress = INT32_MIN / 2;
constexpr bool is_no_address(uint64_t offset) { return static_cast<int32_t>(offset) < kNoAddress / 2; }

// The tensor of a TBuf that has no buffer. It needs its position, or the library's copies pass it over in silence.
struct Unbound {
  template <class Tensor>
  operator Tensor() const {
    Tensor tensor;
    tensor.address_.logicPos = position;
    return tensor;
  }

  uint8_t position;
};
template <class Position, template <Position> class Holder, Position kPosition>
Unbound unbound(const Holder<kPosition>&) {
  return {static_cast<uint8_t>(kPosition)};
}

inline int32_t taken_event_id(int32_t id) {
  if (id >= kEventIds)
    bad_argument("AllocEventID", "all %d ids of this event are in use; release one first", kEventIds);
  return id;
}

// After a constructor that takes an address and a size.
template <class Tensor>
void placed_by_hand(Tensor& tensor) {
  auto& address = tensor.address_;
  address.kernscope_buffer =
      fixed_buffer("LocalTensor", space_at(address.logicPos), address.bufferAddr, address.dataLen);
}

// The offset that `GetPhyAddr` gives, as a pointer that remembers its buffer.
template <class Tensor>
KERNSCOPE_THIN uint64_t bounded(const Tensor& tensor, uint64_t offset) {
  Place place = tensor.address_.kernscope_buffer;
  if (!place.owner && is_no_address(offset)) return pointer_to_nothing();
  if (!place.owner || is_on_chip_pointer(offset)) return offset;
  place.address = static_cast<int32_t>(offset);
  return pointer_to(place);
}

// A vector core asks its cube core for a product by a message in GM, which follows its scalar work and its copies out.
inline void sending(const void* message) {
  for (const Pipe pipe : {Pipe::S, Pipe::MTE3})
    post_signal("a Matmul call", {reinterpret_cast<uint64_t>(message), 0}, pipe);
}
template <class Pointer>
Pointer received(Pointer message) {
  if (message) take_signals("a Matmul call", {reinterpret_cast<uint64_t>(message), 0});
  return message;
}

// The library packs 4-bit elements by itself, in a type of its own.
template <class T>
concept WholeElement = dtype_of<T> != DType::Opaque;

}  // namespace kernscope::toolkit

namespace kernscope {

template <class Tensor>
KERNSCOPE_THIN Place place_in(const Tensor& tensor, bool synchronised = true) {
  Place place;
  if constexpr (std::is_pointer_v<decltype(tensor.address_)>) {
    place = {.address = global_address(tensor.address_), .space = Space::GM};
    place.viewed_as = dtype_of<typename Tensor::PrimType>;
  } else {
    place = tensor.address_.kernscope_buffer;
    place.address = static_cast<int32_t>(tensor.address_.bufferAddr);
    if (!place.owner && !toolkit::is_no_address(place.address))
      place.space = toolkit::space_at(tensor.address_.logicPos);
  }
  place.tensor = synchronised;
  return place;
}

}  // namespace kernscope
