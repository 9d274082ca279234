#include "checks/history.h"

namespace kernscope {
namespace {

std::vector<HistoryId> unused;
Transition transitions[512];

}  // namespace

std::vector<HistoryNode> history_nodes(1);

HistoryId new_history(const History& list) {
  if (unused.empty()) {
    unused.push_back(history_nodes.size());
    history_nodes.emplace_back();
  }
  const HistoryId id = unused.back();
  unused.pop_back();
  history_nodes[id].list = list;  // a copy, which fits the node's old storage or takes no more than it needs
  return id;
}

void hold_history(HistoryId id, uint64_t times) { history_nodes[id].holders += times; }

void release_history(HistoryId id, uint64_t times) {
  if (id != 0 && (history_nodes[id].holders -= times) == 0) unused.push_back(id);
}

void replace_history(Memory& memory, uint64_t first_cell, uint64_t end_cell, HistoryId from, HistoryId to) {
  if (from == to) return;
  hold_history(to, end_cell - first_cell);
  memory.histories.fill(first_cell, end_cell, to);
  release_history(from, end_cell - first_cell);
}

Transition& transition_for(HistoryId from, uint32_t bytes, Site site) {
  return transitions[((uint64_t{from} << 32 | bytes) + site * 0x51ed27) * 0x9e3779b97f4a7c15 >> 55];
}

void remember(Transition& slot, const Transition& transition) {
  hold_history(transition.from);
  hold_history(transition.to);
  release_history(slot.from);
  release_history(slot.to);
  slot = transition;
}

void forget_history(Memory& memory) {
  if (memory.histories.empty()) return;
  const uint64_t cells = divide_up(memory.padded, kBlockBytes);
  for (uint64_t cell = 0, end; cell < cells; cell = end) {
    end = memory.histories.run_end(cell, cells);
    release_history(memory.histories.at(cell), end - cell);
  }
  memory.histories.reset(0, 0);
}

void forget_all_histories() {
  history_nodes = std::vector<HistoryNode>(1);
  unused = {};
  std::fill(std::begin(transitions), std::end(transitions), Transition{});
}

uint64_t history_bytes() {
  uint64_t bytes = history_nodes.capacity() * sizeof(HistoryNode);
  for (const HistoryNode& node : history_nodes) bytes += node.list.capacity() * sizeof(PastAccess);
  return bytes;
}

}  // namespace kernscope
