// Element-wise arithmetic and conversion on the vector unit.
#pragma once

#include "kernscope/lanes.h"

namespace kernscope::vector {

// `a` is the first source, `b` the second source or the scalar, and `d` what the target held.
enum class Op : uint8_t {
  Fill,  // b
  Convert,
  Dequantize,  // a * scale
  Abs,
  Exp,
  Ln,
  Sqrt,
  Rsqrt,
  Reciprocal,
  Relu,
  Not,
  Add,
  Sub,
  Mul,
  Div,
  Max,
  Min,
  And,
  Or,
  AddRelu,
  SubRelu,
  AddDeqRelu,  // relu((a + b) * scale)
  LeakyRelu,
  ShiftLeft,
  ShiftRight,
  ShiftRightRounded,
  MulAddDst,    // a * b + d
  FusedMulAdd,  // a * d + b
  MulAddRelu,   // relu(a * d + b)
};

// In the order of Ascend C's RoundMode.
enum class Rounding : uint8_t { None, Even, Floor, Ceil, Away, Trunc, Odd };

struct Formula {
  Op op;
  Scalar scalar = {};  // of the source's type
  Rounding rounding = Rounding::Even;
  float scale = 1;
  bool saturate = false;  // a 16-bit float result is clamped, and NaN becomes 0
};

// Any regions with equally many elements, of any types: the caller checks what its own API allows.
struct Operand {
  Place place;
  Region region;
  DType type;
};
void compute(const char* api, const Formula& formula, const Operand& dst, const Operand* a, const Operand* b = nullptr);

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
