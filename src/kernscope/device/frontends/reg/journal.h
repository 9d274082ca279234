// What a function on registers has done to UB, and how its values derive from its loads.
//
// A load has no mask, so it often takes in a neighbour's bytes that are then thrown away. Those can race with nothing.
// Which lanes count is known only at the function's end: each store asks for its leading elements, and that demand
// flows back to the loads, cut down by each mask on the way. It is counted in elements, which casts and packing keep.
#pragma once

#include <algorithm>
#include <vector>

#include "abi/reg/function.h"
#include "abi/reg/registers.h"
#include "support/basics.h"

namespace kernscope::reg {

class Journal {
 public:
  // Adjacent bytes of one load or store, inside their buffer.
  struct Piece {
    uint64_t pointer;
    const void* holder;  // the register, or null for a scalar access
    Site site;
    uint32_t value;  // what is loaded or stored
    uint32_t bytes;
    uint8_t first_lane;
    uint8_t pitch;  // a load's bytes for each lane; 0 if the first lane needs them all
    Traffic kind;

    bool is_store() const { return kind & (kVectorStore | kScalarStore); }
  };

  struct Barrier {
    uint32_t position;  // the number of pieces before it
    Site site;
    uint8_t earlier;
    uint8_t later;
  };

  // Lineages from before this count as empty.
  void restart();

  // It has a limit, so that an endless loop does not use up the host's memory.
  bool is_full() const { return values_.size() + pieces_.size() + barriers_.size() >= 1 << 20; }

  Lineage join(Lineage a, Lineage b) {
    const uint32_t left = value_of(a);
    const uint32_t right = value_of(b);
    if (!left || left == right) return b;
    return right ? add({left, right}) : a;
  }
  // The same loads, of which only the first `count` lanes get through.
  Lineage limit(Lineage source, uint32_t count);
  // The same loads, whose first `count` lanes all go into each lane.
  Lineage combine(Lineage source, uint32_t count);
  // A new load, whose address or mask derives from `steering`.
  Lineage add_load(Lineage steering) { return add({value_of(steering), 0, loads_wait_for_}); }
  void demand(Lineage source, uint32_t count) { raise(value_of(source), count); }

  void add_piece(const Piece& piece) { pieces_.push_back(piece); }
  void add_barrier(Site site, uint8_t earlier, uint8_t later);
  // Cuts each load down to the bytes that were needed.
  void drop_spare_lanes();

  uint32_t value_of(Lineage lineage) const { return lineage >> 32 == serial_ ? static_cast<uint32_t>(lineage) : 0; }
  bool derives_from(uint32_t value, uint32_t load);
  // The vector stores before this position have finished once the value exists.
  uint32_t stores_finished_before(uint32_t value) const { return values_[value].after; }
  const std::vector<Piece>& pieces() const { return pieces_; }
  const std::vector<Barrier>& barriers() const { return barriers_; }

 private:
  struct Value {
    uint32_t left = 0;  // its sources, which are earlier
    uint32_t right = 0;
    uint32_t after = 0;
    uint32_t last_search = 0;
    uint16_t lanes = kRegisterBytes;
    uint16_t demand = 0;
    bool combines = false;
  };

  Lineage add(Value value) {
    value.after = std::max({value.after, values_[value.left].after, values_[value.right].after});
    values_.push_back(value);
    return serial_ << 32 | (values_.size() - 1);
  }
  void raise(uint32_t value, uint16_t count) { values_[value].demand = std::max(values_[value].demand, count); }

  uint64_t serial_ = 0;
  uint32_t loads_wait_for_ = 0;
  uint32_t searches_ = 0;
  std::vector<Value> values_;  // the first derives from no load
  std::vector<Piece> pieces_;
  std::vector<Barrier> barriers_;
  std::vector<uint32_t> to_search_;
};

}  // namespace kernscope::reg
