// PTO: rings in GM that pass tiles between a cube core and its vector cores.
#pragma once

#include "pto/instructions/memory.hpp"

namespace pto {

enum TileSplitAxis : uint8_t { TILE_NO_SPLIT, TILE_UP_DOWN, TILE_LEFT_RIGHT };
enum Direction : uint8_t { DIR_C2V = 1, DIR_V2C, DIR_BOTH };

}  // namespace pto

namespace kernscope::tile {

// What a producer and a consumer both keep. "Blocking" is the wait before a transfer, "signalling" the flag after it.
struct RingEnd {
  uint32_t tileIndex = 0;
  int entryOffset = 0;
  bool blocking = true;
  bool signalling = true;

  void setTileId(int index, int) { tileIndex = index; }
  int getTileId() const { return tileIndex; }
  void setEntryOffset(int bytes) { entryOffset = bytes; }
};

inline bool on_cube() { return identity().kind == CoreKind::Cube; }

// This core's share of a slot: the two vector cores take the halves, upper and lower or left and right.
inline Global share_of_slot(uint64_t slot, const View& tile, pto::TileSplitAxis split, int64_t half) {
  const int64_t rows = tile.rows, cols = tile.cols;
  if (tile.format->space != Space::UB) split = pto::TILE_NO_SPLIT;
  const int64_t skipped = split == pto::TILE_UP_DOWN ? rows * cols : split == pto::TILE_LEFT_RIGHT ? cols : 0;
  return {slot + half * skipped * tile.format->element,
          tile.format->type,
          tile.format->element,
          pto::Layout::ND,
          {1, 1, 1, rows, cols},
          {0, 0, 0, split == pto::TILE_LEFT_RIGHT ? 2 * cols : cols, 1}};
}

}  // namespace kernscope::tile

namespace pto {

// Each direction takes two cross-core flags: a slot is full, and a batch of slots is free again.
template <uint8_t kFlag, uint8_t kDirection, uint32_t kSlotBytes, uint32_t kSlots, uint32_t kLocalSlots = 2,
          bool kUnsplit = false, bool kUnitFlag = false>
struct TPipe {
  static_assert(kDirection >= DIR_C2V && kDirection <= DIR_BOTH, "kernscope models rings of tiles only");
  static constexpr uint32_t SyncPeriod = kSlots > 2 ? kSlots / 2 : kSlots;

  struct Producer : kernscope::tile::RingEnd {
    void setAllocateStatus(bool on) { blocking = on; }
    void setRecordStatus(bool on) { signalling = on; }
    void allocate() const {
      if (sends()) kernscope::cross_core_wait("TPUSH", full_flag(kernscope::tile::on_cube()) + 1);
    }
    void record() const {
      const bool cube = kernscope::tile::on_cube();
      if (sends())
        kernscope::cross_core_set("TPUSH", 2, cube ? kernscope::Pipe::FIX : kernscope::Pipe::MTE3, full_flag(cube));
    }
  };

  struct Consumer : kernscope::tile::RingEnd {
    void setWaitStatus(bool on) { blocking = on; }
    void setFreeStatus(bool on) { signalling = on; }
    void wait() const { kernscope::cross_core_wait("TPOP", full_flag(!kernscope::tile::on_cube())); }
    void free() const {
      kernscope::cross_core_set("TPOP", 2, kernscope::Pipe::MTE2, full_flag(!kernscope::tile::on_cube()) + 1);
    }
  };

  explicit TPipe(void* ring, uint32_t vector_base, uint32_t cube_base)
      : ring_(reinterpret_cast<uint64_t>(ring)), vector_base_(vector_base), cube_base_(cube_base) {
    if (kDirection != DIR_BOTH) return;
    (kernscope::tile::on_cube() ? cons.entryOffset : prod.entryOffset) = kSlots * kSlotBytes;
  }

  // Takes the batches that were freed and never needed, so that no flag outlives the kernel.
  ~TPipe() {
    uint32_t unclaimed = prod.tileIndex / SyncPeriod;
    for (uint32_t index = kSlots; index < prod.tileIndex; ++index) unclaimed -= index % SyncPeriod == 0;
    while (unclaimed--) prod.allocate();
  }

  uint64_t claim_slot() {
    if (prod.blocking && prod.tileIndex >= kSlots && prod.tileIndex % SyncPeriod == 0) prod.allocate();
    return next_slot(prod);
  }

  void release_slot() {
    if (cons.signalling && cons.tileIndex % SyncPeriod == 0) cons.free();
  }

  template <class T>
  void push(const T& pushed, TileSplitAxis split, int half) {
    const kernscope::tile::View tile = pushed.view();
    const auto slot = kernscope::tile::share_of_slot(claim_slot() + prod.entryOffset, tile, split, half);
    if (sends())
      kernscope::tile::MovesOf<T>::store("TPUSH", slot, tile, AtomicType::AtomicNone,
                                         {kUnitFlag ? STPhase::Final : STPhase{}});
    if (prod.signalling) prod.record();
  }

  template <class T>
  void pop(T& tile, TileSplitAxis split, int half, kernscope::Where where) {
    const uint64_t base = T::Loc == TileType::Vec ? vector_base_ : cube_base_;
    tile.bind("TPOP", base + cons.tileIndex % kLocalSlots * uint64_t{kSlotBytes}, where);
    if (cons.blocking) cons.wait();
    const kernscope::tile::View view = tile.view();
    kernscope::tile::MovesOf<T>::load(
        "TPOP", view, kernscope::tile::share_of_slot(next_slot(cons) + cons.entryOffset, view, split, half));
    release_slot();
  }

  uint64_t next_slot(kernscope::tile::RingEnd& end) const {
    return ring_ + end.tileIndex++ % kSlots * uint64_t{kSlotBytes};
  }

  Producer prod;
  Consumer cons;

 private:
  static bool sends() { return kDirection & (kernscope::tile::on_cube() ? DIR_C2V : DIR_V2C); }
  static int full_flag(bool from_cube) { return kFlag + (kDirection == DIR_BOTH && !from_cube ? 2 : 0); }

  uint64_t ring_;
  uint32_t vector_base_;
  uint32_t cube_base_;
};

}  // namespace pto

namespace kernscope::tile {

// A ring's slot can be handed over as a GlobalTensor too, which the kernel then stores to or loads from itself.
template <pto::TileSplitAxis kSplit, class Tensor>
void bind_to_slot(Tensor& tensor, uint64_t slot) {
  const int64_t cols = Tensor::staticShape[4];
  const int64_t skipped = kSplit == pto::TILE_UP_DOWN      ? Tensor::staticShape[3] * cols
                          : kSplit == pto::TILE_LEFT_RIGHT ? cols
                                                           : 0;
  tensor.bind(reinterpret_cast<typename Tensor::DType*>(slot) + identity().sub_block * skipped);
}

// A ring with the line that names it, since a default argument cannot follow the events.
template <class Ring>
struct RingAt {
  RingAt(Ring& ring, Where where = {}) : ring(ring), where(where) {}

  Ring& ring;
  Where where;
};

template <pto::TileSplitAxis kSplit, class Ring, class T>
void push(RingAt<Ring> named, T& item, int half) {
  Ring& ring = named.ring;
  if constexpr (AnyTile<T>) {
    ring.push(item, kSplit, half);
  } else {
    ring.prod.record();
  }
}

template <pto::TileSplitAxis kSplit, class Ring, class T>
void pop(RingAt<Ring> named, T& item, int half) {
  Ring& ring = named.ring;
  if constexpr (AnyTile<T>) {
    ring.pop(item, kSplit, half, named.where);
  } else {
    ring.cons.wait();
    bind_to_slot<kSplit>(item, ring.next_slot(ring.cons));
  }
}

}  // namespace kernscope::tile

namespace pto {

// clang-format off
#define KERNSCOPE_RING_TRANSFER(NAME, operation)                                    \
  template <class Ring, class T, TileSplitAxis kSplit>                              \
  RecordEvent NAME(kernscope::tile::RingAt<Ring> ring, T& item, detail::Awaitable auto&... events)                           \
  KERNSCOPE_AFTER(events, operation<kSplit>(ring, item, kernscope::identity().sub_block)) \
  template <class Ring, class T, TileSplitAxis kSplit>                              \
  RecordEvent NAME(kernscope::tile::RingAt<Ring> ring, T& item, int32_t sub_block, detail::Awaitable auto&... events)        \
  KERNSCOPE_AFTER(events, operation<kSplit>(ring, item, sub_block))

KERNSCOPE_RING_TRANSFER(TPUSH, push)
KERNSCOPE_RING_TRANSFER(TPOP, pop)
#undef KERNSCOPE_RING_TRANSFER

template <class Ring, class Tensor, TileSplitAxis kSplit>
RecordEvent TALLOC(Ring& ring, Tensor& tensor, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, bind_to_slot<kSplit>(tensor, ring.claim_slot()))
    // clang-format on

    // Popping a tile has freed its slot already.
    template <class Ring, TileSplitAxis = TILE_NO_SPLIT>
    RecordEvent TFREE(Ring&, detail::Awaitable auto&... events) {
  TSYNC(events...);
  return {};
}

template <class Ring, kernscope::tile::AnyGlobal Tensor, TileSplitAxis>
RecordEvent TFREE(Ring& ring, Tensor&, detail::Awaitable auto&... events) {
  TSYNC(events...);
  ring.release_slot();
  return {};
}

}  // namespace pto
