// One load or store: its checks, its bytes and its entries in the journal. Offsets are from the call's pointer.
#pragma once

#include "abi/reg/transfers.h"
#include "frontends/reg/call.h"
#include "frontends/reg/function.h"

namespace kernscope::reg {

// Up to two registers' worth of bytes, in the order that they have in memory.
struct Staged {
  static constexpr uint32_t kBytes = 2 * kRegisterBytes;

  Staged() {}  // NOLINT(modernize-use-equals-default): `{}` must not clear all of it
  // Takes the registers apart or together; `layout` is one that loads or stores have.
  Staged(Call& call, const Register& first, const Register* second, Layout layout);
  void spread(Register& first, Register* second, Layout layout, Lineage lineage) const;

  // To be written to.
  Origin* undefined() {
    if (std::exchange(all_defined, false)) std::ranges::fill(origins, kDefined);
    return origins;
  }

  alignas(32) uint8_t data[kBytes];
  Origin origins[kBytes];  // unless all are defined
  bool all_defined = true;
};

// Which lanes of the register need a stretch of a load; see `Journal::Piece`.
struct Lanes {
  uint8_t first = 0;
  uint8_t pitch = 0;
};

class Transfer {
 public:
  // `call` has read every register that the access depends on. `holder` is the one that it loads or stores.
  Transfer(Call& call, Traffic kind, Address pointer, const void* holder);

  // False, after a finding, if it must not be made.
  bool is_aligned(uint32_t alignment, uint32_t bytes, int64_t offset = 0);
  // What it cannot reach is left as zeros.
  void read(int64_t offset, uint32_t bytes, Staged& into, uint32_t at, Lanes lanes);
  // The last `held_back` bytes are written, but enter the journal only later.
  void write(int64_t offset, uint32_t bytes, const Staged& from, uint32_t at, uint32_t held_back = 0);
  // For a store that has been refused: the bytes count as written.
  void excuse(uint32_t bytes);
  // A store needs that many of its source's leading lanes.
  void needs_lanes(uint32_t count) { function_.journal.demand(lineage_, count); }

  Lineage lineage() const { return lineage_; }
  const Place& place() const { return place_; }

 private:
  Access access_to(int64_t offset, uint32_t bytes, uint32_t alignment = 1) const;
  bool plainly_inside(int64_t begin, uint32_t bytes) const {
    return begin >= static_cast<int64_t>(buffer_.begin) && begin + bytes <= static_cast<int64_t>(buffer_.end) &&
           !freed_;
  }
  bool may_load(int64_t offset, uint32_t bytes);
  void note(Range range, Lanes lanes);

  Function& function_;
  Memory& memory_;
  const Site site_;
  const Traffic kind_;
  const void* const holder_;
  const uint64_t pointer_;
  const Lineage lineage_;
  Place place_;
  Range buffer_;
  bool freed_;
};

// A mask that steers a load or a store has to be defined.
Predicate read_steering_mask(Call& call, const Mask& mask, uint32_t element, uint32_t lanes = kRegisterBytes);

}  // namespace kernscope::reg
