// For each 32-byte cell, the past accesses of this launch that a later one may depend on.
//
// A cell holds only the id of an immutable list, and cells that were touched together share it. So an instruction is
// judged once for each run of equal ids, however long the run.
#pragma once

#include <vector>

#include "isa/access.h"
#include "machine/clock.h"
#include "machine/memory.h"

namespace kernscope {

struct Stamp {
  enum Trait : uint8_t {
    kTensor = 1,      // automatic synchronisation can see it
    kDirty = 2,       // a scalar store to GM that is still in its core's cache
    kCached = 4,      // a scalar store that went through the cache, written back or not
    kMayPoll = 8,     // a read of GM that is small enough to be a poll
    kInOrder = 16,    // see Access::in_order
    kRewritten = 32,  // see Access::rewritten
    kFreed = 64       // through a tensor that had been freed
  };

  Time time;
  Site site;
  uint32_t block : 20;
  uint32_t core : 12;
  Pipe pipe;
  Mode mode;
  uint16_t traits;

  bool is(Trait trait) const { return traits & trait; }
  int lane() const {
    const bool written_back = is(kCached) && !is(kDirty);
    return pipe == Pipe::S && mode != Mode::Read && !written_back ? kStoreLane : lane_of(pipe);
  }
  bool operator==(const Stamp& other) const { return memcmp(this, &other, sizeof other) == 0; }
};
static_assert(std::has_unique_object_representations_v<Stamp>);

struct PastAccess {
  Stamp stamp;
  uint32_t bytes;  // a bit for each byte of the cell
};

using History = std::vector<PastAccess>;

class Histories {
 public:
  // What a history became the last time that this very access was added to it. Scalar loops and strided operands repeat
  // one step over and over.
  struct Transition {
    HistoryId from = 0;
    uint32_t bytes = 0;
    Stamp stamp{};
    HistoryId to = 0;
  };

  // Id 0 is the empty history.
  const History& operator[](HistoryId id) const { return nodes_[id].list; }
  // The new history lives for as long as a cell or a transition holds it.
  HistoryId add(const History& list);
  // Gives cells that all hold `from` the history `to`.
  void replace(Memory& memory, uint64_t first_cell, uint64_t end_cell, HistoryId from, HistoryId to);
  void forget(Memory& memory);

  Transition& transition_for(HistoryId from, uint32_t bytes, Site site) {
    return transitions_[((uint64_t{from} << 32 | bytes) + site * uint64_t{0x51ed27}) * 0x9e3779b97f4a7c15 >> 55];
  }
  void remember(Transition& slot, const Transition& transition);

  uint64_t bytes_used() const;

  History scratch;  // for building the next list without an allocation

 private:
  struct Node {
    History list;
    uint64_t holders = 0;
  };

  void release(HistoryId id, uint64_t times = 1);

  std::vector<Node> nodes_ = std::vector<Node>(1);
  std::vector<HistoryId> unused_;
  Transition transitions_[512];
};

}  // namespace kernscope
