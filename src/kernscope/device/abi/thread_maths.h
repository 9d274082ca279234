// What the 950's threads compute that the host's C library does not, or does otherwise.
#pragma once

#include <cstdint>

#include "arch/element_types.h"
#include "arch/operations.h"

namespace kernscope::thread_maths {

// One number, as its bits. A float that is converted to its own type becomes a whole number.
uint64_t convert_bits(DType target, DType source, uint64_t bits, Rounding rounding, bool asks_to_saturate);
// The result of arithmetic in half or bfloat16.
uint16_t narrow_result(DType type, double value);

float sin_pi(float x);
float cos_pi(float x);
float tan_pi(float x);
float inverse_erf(float x);
float inverse_erfc(float x);
float scaled_erfc(float x);
float normal_cdf(float x);
float inverse_normal_cdf(float x);
float bessel_i0(float x);
float bessel_i1(float x);
float bessel_j(int order, float x);
float bessel_y(int order, float x);
float flushed_quotient(float x, float y);
float with_sign_of(float x, float sign);
int exponent_of(float x);
// A number wins over NaN, and -0 is less than 0.
float larger(float x, float y);
float smaller(float x, float y);
// A sum of squares with one more term. Infinity wins over NaN.
double plus_square(double sum, float x);

uint64_t reversed_bits(uint64_t value, int width);
uint32_t permuted_bytes(uint32_t low, uint32_t high, uint32_t selectors);

// Division by a multiplication and a shift, in words of `width` bits.
struct Reciprocal {
  uint64_t magic;
  uint64_t shift;
};
Reciprocal reciprocal_of(uint64_t divisor, int width);
uint64_t divide(uint64_t dividend, Reciprocal reciprocal, int width);

}  // namespace kernscope::thread_maths
