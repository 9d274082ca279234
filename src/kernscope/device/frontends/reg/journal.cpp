#include "frontends/reg/journal.h"

namespace kernscope::reg {

void Journal::restart() {
  static uint32_t functions = 0;
  serial_ = ++functions;
  loads_wait_for_ = 0;
  values_.assign(1, {});
  pieces_.clear();
  barriers_.clear();
}

Lineage Journal::limit(Lineage source, uint32_t count) {
  return value_of(source) ? add({.left = value_of(source), .lanes = static_cast<uint16_t>(count)}) : 0;
}

Lineage Journal::combine(Lineage source, uint32_t count) {
  const Lineage combined = limit(source, count);
  if (combined) values_.back().combines = true;
  return combined;
}

void Journal::add_barrier(Site site, uint8_t earlier, uint8_t later) {
  barriers_.push_back({static_cast<uint32_t>(pieces_.size()), site, earlier, later});
  if (earlier & kVectorStore && later & kVectorLoad) loads_wait_for_ = pieces_.size();
}

void Journal::drop_spare_lanes() {
  for (size_t index = values_.size() - 1; index > 0; --index) {
    const Value& value = values_[index];
    const uint16_t needed = value.combines && value.demand ? value.lanes : std::min(value.demand, value.lanes);
    raise(value.left, needed);
    raise(value.right, needed);
  }
  for (Piece& piece : pieces_) {
    if (piece.kind != kVectorLoad) continue;
    const int lanes = values_[piece.value].demand - piece.first_lane;
    if (lanes <= 0) {
      piece.bytes = 0;
    } else if (piece.pitch) {
      piece.bytes = std::min<uint32_t>(piece.bytes, lanes * piece.pitch);
    }
  }
}

bool Journal::derives_from(uint32_t value, uint32_t load) {
  ++searches_;
  to_search_.assign(1, value);
  while (!to_search_.empty()) {
    const uint32_t next = to_search_.back();
    to_search_.pop_back();
    if (next == load) return true;
    if (next < load || values_[next].last_search == searches_) continue;
    values_[next].last_search = searches_;
    // The earlier source is searched first, since a long chain of sums is mostly on the other side.
    const auto [earlier, later] = std::minmax(values_[next].left, values_[next].right);
    to_search_.push_back(later);
    to_search_.push_back(earlier);
  }
  return false;
}

}  // namespace kernscope::reg
