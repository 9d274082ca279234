// For each 32-byte cell, the past accesses that a later one may race with.
//
// A cell holds only the id of an immutable list, and cells that were touched together share it. So an operation is
// judged once for each run of equal ids, however long the run.
#pragma once

#include <vector>

#include "machine/access.h"
#include "machine/clock.h"

namespace kernscope {

struct Stamp {
  enum Trait : uint8_t {
    kTensor = 1,     // automatic synchronisation can see it
    kDirty = 2,      // a scalar store to GM that is still in its core's cache
    kCached = 4,     // a scalar store that went through the cache, written back or not
    kMayPoll = 8,    // a read of GM that is small enough to be a poll
    kInOrder = 16,   // see Access::in_order
    kRewritten = 32  // see Access::rewritten
  };

  Time time;
  Site site;
  uint32_t block;
  uint8_t core;
  Pipe pipe;
  Mode mode;
  uint8_t traits;

  bool is(Trait trait) const { return traits & trait; }
  int lane() const {
    const bool written_back = is(kCached) && !is(kDirty);
    return pipe == Pipe::S && mode != Mode::Read && !written_back ? kStoreLane : lane_of(pipe);
  }
  bool operator==(const Stamp&) const = default;
};

struct PastAccess {
  Stamp stamp;
  uint32_t bytes;  // a bit for each byte of the cell
};

using History = std::vector<PastAccess>;

struct HistoryNode {
  History list;
  uint64_t holders = 0;
};

// By id.
extern std::vector<HistoryNode> history_nodes;
// Id 0 is the empty history.
inline const History& history(HistoryId id) { return history_nodes[id].list; }
// The new history lives for as long as a cell or a reference holds it.
HistoryId new_history(const History& list);
void hold_history(HistoryId id, uint64_t times = 1);
void release_history(HistoryId id, uint64_t times = 1);
// Gives cells that all hold `from` the history `to`.
void replace_history(Memory& memory, uint64_t first_cell, uint64_t end_cell, HistoryId from, HistoryId to);

// What a history became the last time that this very access was added to it. Scalar loops and strided operands repeat
// one step over and over.
struct Transition {
  HistoryId from = 0;
  uint32_t bytes = 0;
  Stamp stamp{};
  HistoryId to = 0;
};
Transition& transition_for(HistoryId from, uint32_t bytes, Site site);
void remember(Transition& slot, const Transition& transition);

void forget_history(Memory& memory);
// After a launch, once no memory holds an id.
void forget_all_histories();
uint64_t history_bytes();

}  // namespace kernscope
