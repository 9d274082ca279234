// Comparing lanes, and choosing among them by the resulting bits.
#pragma once

#include "abi/lanes.h"

namespace kernscope::vector {

using kernscope::Comparison;
// In the order of Ascend C's SELMODE.
enum class Selection : uint8_t { SameBitsEachRepeat, TensorOrScalar, TensorOrTensor };

// The `count` form of a comparison, which has to be whole repeats.
Lanes whole_repeats(const char* api, uint32_t count, DType type);
// The repeat form. Only on registers does it heed the mask.
Lanes compared(const Mask& mask, bool set, int64_t repeats);
// A bit for each lane. Without `src1` the scalar is compared with.
void compare(const char* api, Comparison comparison, const Lanes& lanes, const Place& dst, const Strided& src0,
             const Strided* src1, Scalar scalar);
void compare(const char* api, Comparison comparison, const Lanes& lanes, const Place& dst, const Strided& src0,
             const Strided& src1);
void compare_to_register(const char* api, Comparison comparison, const Lanes& lanes, const Strided& src0,
                         const Strided& src1);
void load_compare_register(const char* api, const Place& src);
void store_compare_register(const char* api, const Place& dst);

// The repeat form of Select, which loads the mask register whatever `set` says.
Lanes selected(const Mask& mask, bool set, int64_t repeats);
void select(const char* api, Selection mode, const Lanes& lanes, const Strided& dst, const Place& bits,
            const Strided& src0, const Strided& src1);
void select_or_scalar(const char* api, Selection mode, const Lanes& lanes, const Strided& dst, const Place& bits,
                      const Strided& src0, Scalar src1);
// The bare instruction. The compare register holds the bits, the scalar or the address of the bits, by mode; in the
// scalar mode `src1` is the bits.
void select_by_register(const char* api, Selection mode, const Lanes& lanes, const Strided& dst, const Strided& src0,
                        const Strided& src1);

// Which lanes GatherMask keeps: one of seven fixed patterns, or if that is 0, bits in UB.
struct Pattern {
  uint32_t fixed = 0;
  Place bits = {};
  int64_t repeat = 0;
};
// Packs the kept lanes together. Counted lanes are a count for each repeat.
void compress(const char* api, const Lanes& lanes, const Place& dst, const Strided& src, const Pattern& pattern);
uint64_t compressed_count(const char* api);

}  // namespace kernscope::vector
