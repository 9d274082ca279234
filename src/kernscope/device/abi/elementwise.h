// Element-wise arithmetic and conversion on the vector unit.
#pragma once

#include "abi/lanes.h"
#include "arch/operations.h"

namespace kernscope::vector {

using kernscope::Op;
using kernscope::Rounding;

// The chip's instructions, with their rules on types, strides and overlap.
void fill(const char* api, const Lanes& lanes, const Strided& dst, Scalar value);
void unary(const char* api, Op op, const Lanes& lanes, const Strided& dst, const Strided& src, Scalar scalar = {});
void binary(const char* api, Op op, const Lanes& lanes, const Strided& dst, const Strided& src0, const Strided& src1);
void cast(const char* api, Rounding rounding, const Lanes& lanes, const Strided& dst, const Strided& src);
Scalar cast_scalar(const char* api, Rounding rounding, DType target, float value);

// int16_t to 8 bits, into one half of each block. `per_lane` takes 16 sets of parameters from the table in UB.
void quantize(const char* api, const Lanes& lanes, const Strided& dst, const Strided& src, bool per_lane,
              bool upper_half);
uint64_t quantization_word(float scale, int16_t offset, bool is_signed);
void set_deq_scale(uint64_t word);
void set_deq_table(const Place& table);

// Whether the 16-bit float results of this core saturate.
bool& saturation();

}  // namespace kernscope::vector
