// Which elements a vector instruction works on, and where they lie.
#pragma once

#include "abi/core.h"

namespace kernscope::vector {

// The mask register and the repeat count, as an instruction finds them.
struct Lanes {
  uint64_t mask[2];
  int64_t repeats;
  bool counted;  // `mask[0]` is the number of elements, and `repeats` does not matter
  bool from_argument = false;
  uint64_t named = 0;  // how many lanes the `mask` argument reaches over
};

// A `mask` parameter: a number of leading lanes, or an array with a bit for each lane.
struct Mask {
  KERNSCOPE_THIN Mask(uint64_t leading) : leading(leading) {}
  template <class Word>
    requires(sizeof(Word) == sizeof(uint64_t))
  KERNSCOPE_THIN Mask(const Word* words) : bits(words) {}

  uint64_t leading = 0;
  const void* bits = nullptr;
};

void set_mask(const Mask& mask);
// Warns of a mask that names more lanes than a repeat has.
void check_mask_length(const char* api, uint64_t named, uint32_t element_bits);
// For a call that sets masks of bits by itself, and leaves the mode alone. Reports counter mode, and ends it.
void require_normal_mode(const char* api);
// The `count` forms, which leave the mask register at its default.
Lanes first(int64_t count);
// The repeat forms. They load the mask register if `set` says so.
Lanes repeated(const Mask& mask, bool set, int64_t repeats);
Lanes repeated(int64_t repeats);
// For an instruction that heeds the mask only in counter mode.
Lanes unmasked(int64_t repeats);

// A repeat stride that puts each repeat right after the one before.
inline constexpr int64_t kPacked = INT64_MIN;

// An operand of up to eight blocks a repeat. Strides are in blocks.
struct Strided {
  Place place;
  DType type = DType::Opaque;
  int64_t block = 1;
  int64_t repeat = kPacked;
};

}  // namespace kernscope::vector
