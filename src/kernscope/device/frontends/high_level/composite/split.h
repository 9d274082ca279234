// How a function that works in rounds divides its temporary space. It takes as many lanes in a round as all of that
// space has room for, and gives each of its working tensors a part.
#pragma once

#include <string_view>
#include <vector>

#include "abi/high_level/composite.h"

namespace kernscope::composite {

// Bytes of the temporary space.
struct Stretch {
  uint64_t begin;
  uint64_t bytes;
};

struct Split {
  // A letter for each part: `f` holds floats and `h` halves; `F` floats, and is filled whatever the count; `m` has a
  // byte for each lane and holds a bit; `b` has only that bit, and is not counted when the lanes are chosen.
  std::string_view parts = "";
  uint32_t spare = 0;     // bytes for each lane that are asked for and never written
  uint32_t granule = 32;  // the lanes of a round are a multiple of this
  bool packed = false;    // the parts of a short round move together
  uint32_t head = 0;      // bytes for constants, before the parts

  uint64_t lane_bytes() const;
  uint64_t least() const { return head + granule * lane_bytes(); }
  uint64_t lanes_in(uint64_t bytes) const { return (bytes - head) / lane_bytes() / granule * granule; }
  // What `count` lanes write of a space of `bytes`, which are at least `least()`: the head, and then each part.
  std::vector<Stretch> written(uint64_t bytes, uint64_t count) const;
};

}  // namespace kernscope::composite
