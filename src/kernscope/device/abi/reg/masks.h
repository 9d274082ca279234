// Making and combining masks. `element` is the size in bytes of the lanes that a mask is made for.
#pragma once

#include "abi/reg/registers.h"

namespace kernscope::reg {

// Every `step`th of the first `count` lanes.
Mask make_mask(uint32_t element, uint32_t count, uint32_t step);
// The first `remaining` lanes. Takes a register's worth from `remaining`, stopping at 0.
Mask next_mask(uint32_t element, uint32_t& remaining);
// From what `SetVectorMask` has set.
Mask mask_from_vector_mask(const char* api, uint32_t element);
// From the `part`th group of bits in a register, a bit for each lane.
void mask_from_register(const char* api, Mask& target, const Register& source, uint32_t element, uint32_t part);

// Bit by bit. `Select` takes `a` where `control` is set, and `b` elsewhere; the others give 0 there.
enum class MaskOp : uint8_t { Move, Not, And, Or, Xor, Select };
void combine_masks(const char* api, MaskOp op, Mask& target, const Mask& a, const Mask& b, const Mask& control);

void pack_mask(const char* api, Mask& target, const Mask& source, bool upper);
void unpack_mask(const char* api, Mask& target, const Mask& source, bool upper);
void interleave_masks(const char* api, Mask& low, Mask& high, const Mask& a, const Mask& b, uint32_t element);
void deinterleave_masks(const char* api, Mask& even, Mask& odd, const Mask& a, const Mask& b, uint32_t element);

}  // namespace kernscope::reg
