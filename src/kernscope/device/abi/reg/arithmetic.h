// What computes on registers. Each pointer names as many adjacent registers as its shape has, and a null mask enables
// every lane.
#pragma once

#include "abi/core.h"
#include "abi/reg/registers.h"

namespace kernscope::reg {

// With two registers, the first holds each element's low half or real part.
struct Shape {
  DType type;
  uint8_t registers = 1;
};

struct Arithmetic {
  Op op;
  Shape shape;
  Merge merge = Merge::Zeroing;
  bool keeps_subnormals = false;  // in a quotient, a root, an exponential or a logarithm
  uint8_t base = 0;               // of a logarithm that is not the natural one
};

struct Conversion {
  Shape to;
  Shape from;
  int8_t slot = 0;  // where the narrower element lies in each lane of the wider one
  Rounding rounding = Rounding::Even;
  bool asks_to_saturate = false;
  Merge merge = Merge::Zeroing;
};

// What each result of a reduction covers.
enum class Span : uint8_t { Register, Block, Pair };

struct Reduction {
  Op op;
  Span span;
  Shape to;
  Shape from;
  Merge merge = Merge::Zeroing;
};

// `scalar` stands in for a null `b`. As the distance of a shift it is an int64_t.
void compute(const char* api, Arithmetic how, Register* target, const Register* a, const Register* b, Scalar scalar,
             const Mask* mask);
// Of complex elements. The results lie side by side in one register.
void modulus(const char* api, Shape from, Merge merge, Register* target, const Register* source, const Mask& mask);
void multiply_wide(const char* api, DType type, Register* low, Register* high, const Register* a, const Register* b,
                   const Mask& mask);
// `op` is Add or Sub. A difference carries where it does not borrow.
void add_with_carry(const char* api, Op op, DType type, Mask& carry, Register* target, const Register* a,
                    const Register* b, const Mask* carry_in, const Mask& mask);
void compare(const char* api, Comparison relation, Shape shape, Mask& target, const Register* a, const Register* b,
             Scalar scalar, const Mask& mask);

void cast(const char* api, Conversion how, Register* target, const Register* source, const Mask& mask);
void round_to_whole(const char* api, Conversion how, Register* target, const Register* source, const Mask& mask);
void scale_to_half(const char* api, int8_t slot, Register* target, const Register* source, float factor,
                   const Mask& mask);
// exp(a - b), after the conversion.
void exp_of_difference(const char* api, Conversion how, Register* target, const Register* a, const Register* b,
                       const Mask& mask);

void reduce(const char* api, Reduction how, Register* target, const Register* source, const Mask& mask);
// Adds to 128 counts, of the byte values in the lower half (0) or the upper one (1).
void histogram(const char* api, uint32_t which_half, bool cumulative, Register* counts, const Register* source,
               const Mask& mask);

void duplicate(const char* api, Shape shape, Merge merge, Register* target, Scalar value, const Mask* mask);
void duplicate_lane(const char* api, Shape shape, Merge merge, Register* target, const Register* source, bool last,
                    const Mask& mask);
// `least` is in the first lane, or in the last.
void arange(const char* api, Shape shape, Register* target, Scalar least, bool descending);
void copy_lanes(const char* api, Shape shape, Merge merge, Register* target, const Register* source, const Mask* mask);
void select_lanes(const char* api, Shape shape, Register* target, const Register* on, const Register* off,
                  const Mask& mask);
// `wide` is the shape of the source of `pack`, and of the target of `unpack`. `upper` chooses the other's half.
void pack(const char* api, Shape wide, bool upper, Register* target, const Register* source);
void unpack(const char* api, Shape wide, bool upper, Register* target, const Register* source);
void interleave(const char* api, Shape shape, Register* first, Register* second, const Register* a, const Register* b);
void deinterleave(const char* api, Shape shape, Register* even, Register* odd, const Register* a, const Register* b);
void squeeze(const char* api, Shape shape, bool counts_bytes, Register* target, const Register* source,
             const Mask& mask);
// Gives each lane the number of enabled lanes before it.
void unsqueeze(const char* api, Shape shape, Register* target, const Mask& mask);
void gather_lanes(const char* api, Shape shape, Register* target, const Register* source, const Register* indices);

}  // namespace kernscope::reg
