// Functions of floats. Each works in double and rounds once.
#include <cmath>
#include <limits>
#include <numbers>

#include "abi/thread_maths.h"
#include "machine/core.h"

namespace kernscope::thread_maths {
namespace {

using std::numbers::inv_sqrtpi;
using std::numbers::pi;
using std::numbers::sqrt2;

constexpr int kNewtonSteps = 8;

double sine_of_half_turns(double x) {
  const double reduced = std::remainder(x, 2);
  return reduced == std::trunc(reduced) ? std::copysign(0, x) : std::sin(pi * reduced);
}

double cosine_of_half_turns(double x) { return std::sin(pi * (0.5 - std::abs(std::remainder(x, 2)))); }

// The device gives NaN where the angle itself is too large for a float.
float if_angle_fits(float x, double result) { return std::isinf(static_cast<float>(x * pi)) ? NAN : result; }

double erf_root(double y) {
  double x = 0;
  for (int step = 0; step < kNewtonSteps; ++step) x -= (std::erf(x) - y) * std::exp(x * x) / (2 * inv_sqrtpi);
  return std::copysign(x, y);
}

// The tails are solved in logarithms, where the function is nearly a parabola.
double erfc_root(double y) {
  if (std::abs(1 - y) <= 0.5) return erf_root(1 - y);
  if (y > 1) return -erfc_root(2 - y);
  if (y == 0) return INFINITY;
  double x = std::sqrt(-std::log(y));
  for (int step = 0; step < kNewtonSteps; ++step) {
    x += std::log(std::erfc(x) / y) * std::erfc(x) * std::exp(x * x) / (2 * inv_sqrtpi);
  }
  return x;
}

double modified_bessel(int order, double size) {
  constexpr double kPastFloat = 100;
  return size > kPastFloat ? INFINITY : std::cyl_bessel_i(order, size);
}

float flushed(float x) { return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(0.0f, x) : x; }

}  // namespace

float sin_pi(float x) { return if_angle_fits(x, sine_of_half_turns(x)); }
float cos_pi(float x) { return if_angle_fits(x, cosine_of_half_turns(x)); }
float tan_pi(float x) { return if_angle_fits(x, sine_of_half_turns(x) / cosine_of_half_turns(x)); }

float inverse_erf(float x) { return std::abs(x) <= 0.5f ? erf_root(x) : erfc_root(1.0 - x); }
float inverse_erfc(float x) { return erfc_root(x); }
float normal_cdf(float x) { return std::erfc(-x / sqrt2) / 2; }
float inverse_normal_cdf(float x) { return 0 - sqrt2 * erfc_root(2.0 * x); }

float scaled_erfc(float x) {
  constexpr float kNearUnderflow = 25;
  const double square = double{x} * x;
  if (x < kNearUnderflow) return std::exp(square) * std::erfc(double{x});
  return inv_sqrtpi / x * (1 - 0.5 / square + 0.75 / (square * square));
}

float bessel_i0(float x) { return modified_bessel(0, std::abs(x)); }
float bessel_i1(float x) { return std::copysign(modified_bessel(1, std::abs(x)), x); }

// Host code in the same file reaches these three too, and keeps C's results.
float bessel_j(int order, float x) { return order < 0 && running ? NAN : jn(order, x); }
float bessel_y(int order, float x) { return order < 0 && running ? NAN : yn(order, x); }
float with_sign_of(float x, float sign) {
  if (!running) return std::copysign(x, sign);
  return sign >= 0 ? std::abs(x) : -std::abs(x);
}

float flushed_quotient(float x, float y) { return flushed(flushed(x) / flushed(y)); }
int exponent_of(float x) { return x == 0 || std::isnan(x) ? std::numeric_limits<int>::min() : std::ilogb(x); }

float larger(float x, float y) { return std::isnan(x) || y > x || (y == x && std::signbit(x)) ? y : x; }
float smaller(float x, float y) { return std::isnan(x) || y < x || (y == x && std::signbit(y)) ? y : x; }

double plus_square(double sum, float x) { return std::isinf(sum) || std::isinf(x) ? INFINITY : sum + double{x} * x; }

}  // namespace kernscope::thread_maths
