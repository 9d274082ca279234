#include "machine/history.h"

namespace kernscope {

HistoryId Histories::add(const History& list) {
  if (unused_.empty()) {
    unused_.push_back(nodes_.size());
    nodes_.emplace_back();
  }
  const HistoryId id = unused_.back();
  unused_.pop_back();
  nodes_[id].list = list;  // a copy, which fits the node's old storage or takes no more than it needs
  return id;
}

void Histories::release(HistoryId id, uint64_t times) {
  nodes_[id].holders -= times;
  if (id != 0 && nodes_[id].holders == 0) unused_.push_back(id);
}

void Histories::replace(Memory& memory, uint64_t first_cell, uint64_t end_cell, HistoryId from, HistoryId to) {
  if (from == to) return;
  nodes_[to].holders += end_cell - first_cell;
  memory.histories.fill(first_cell, end_cell, to);
  release(from, end_cell - first_cell);
}

void Histories::remember(Transition& slot, const Transition& transition) {
  ++nodes_[transition.from].holders;
  ++nodes_[transition.to].holders;
  release(slot.from);
  release(slot.to);
  slot = transition;
}

void Histories::forget(Memory& memory) {
  if (memory.histories.empty()) return;
  const uint64_t cells = divide_up(memory.padded, kBlockBytes);
  for (uint64_t cell = 0, end = 0; cell < cells; cell = end) {
    end = memory.histories.run_end(cell, cells);
    replace(memory, cell, end, memory.histories.at(cell), 0);
  }
}

uint64_t Histories::bytes_used() const {
  uint64_t bytes = nodes_.capacity() * sizeof(Node);
  for (const Node& node : nodes_) bytes += node.list.capacity() * sizeof(PastAccess);
  return bytes;
}

}  // namespace kernscope
