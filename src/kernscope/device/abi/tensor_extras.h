// The tensor calls that only the 950 has.
#pragma once

#include "abi/lanes.h"

namespace kernscope::vector {

// What an element-wise call takes on one side.
struct Source {
  enum Kind : uint8_t { kLanes, kFirstElement, kScalar };

  Strided tensor = {};  // a scalar has only its type
  Kind kind = kLanes;
  Scalar scalar = {};
};

struct Calculation {
  Op op;
  bool keeps_subnormals = false;
  float scale = 1;
};

void calculate(const char* api, const Calculation& calculation, const Lanes& lanes, const Strided& dst, const Source& a,
               const Source& b);
// A product of floats, rounded to half away from zero.
void multiply_to_halves(const char* api, const Lanes& lanes, const Strided& dst, const Source& a, const Source& b);
// The low and the high words of 64-bit products.
void multiply_long(const char* api, uint32_t count, const Strided& low, const Strided& high, const Strided& a,
                   const Strided& b);
void round_to_whole(const char* api, Rounding rounding, uint32_t count, const Strided& dst, const Strided& src);
void fill_from(const char* api, int64_t count, const Strided& dst, const Place& element);
void compare_sources(const char* api, Comparison comparison, const Lanes& lanes, const Place& dst, const Source& a,
                     const Source& b);
void select_sources(const char* api, const Lanes& lanes, const Strided& dst, const Place& bits, const Source& a,
                    const Source& b);

// The two targets, one after the other, get the elements of the two sources in turn. `apart` undoes that.
void interleave(const char* api, bool apart, int64_t count, DType type, const Place& dst0, const Place& dst1,
                const Place& src0, const Place& src1);
void split_in_two(const char* api, int64_t count, DType type, const Place& even, const Place& odd, const Place& src);
// `offsets` holds a uint32_t byte offset into `dst` for each lane.
void scatter(const char* api, const Lanes& lanes, const Place& dst, const Strided& src, const Place& offsets,
             uint32_t base);

// Atomically, on the scalar unit, and only if the element equals `expected` where that is given. Gives the old value.
Scalar update(const char* api, Op op, DType type, const void* address, Scalar value, const Scalar* expected);

uint32_t ub_bytes_of_launch(const char* api);

}  // namespace kernscope::vector
