// The threads' functions of floats. Those that are not here are the host's own.
#pragma once

#include "ascend950/simt/numbers.h"

using std::isfinite;
using std::isinf;
using std::isnan;
using std::signbit;

// A template loses to a function of the same name, which a newer C library or the user may have.
#define KERNSCOPE_FUNCTION(Result, name, parameters, ...) \
  template <class = void>                                 \
  KERNSCOPE_THIN Result name parameters {                 \
    using namespace kernscope::thread_maths;              \
    return static_cast<Result>(__VA_ARGS__);              \
  }
KERNSCOPE_FUNCTION(float, rsqrtf, (float x), 1 / sqrtf(x))
KERNSCOPE_FUNCTION(float, rcbrtf, (float x), 1 / cbrt(double{x}))
KERNSCOPE_FUNCTION(float, sinpif, (float x), sin_pi(x))
KERNSCOPE_FUNCTION(float, cospif, (float x), cos_pi(x))
KERNSCOPE_FUNCTION(float, tanpif, (float x), tan_pi(x))
KERNSCOPE_FUNCTION(float, erfinvf, (float x), inverse_erf(x))
KERNSCOPE_FUNCTION(float, erfcinvf, (float x), inverse_erfc(x))
KERNSCOPE_FUNCTION(float, erfcxf, (float x), scaled_erfc(x))
KERNSCOPE_FUNCTION(float, normcdff, (float x), normal_cdf(x))
KERNSCOPE_FUNCTION(float, normcdfinvf, (float x), inverse_normal_cdf(x))
KERNSCOPE_FUNCTION(float, cyl_bessel_i0f, (float x), bessel_i0(x))
KERNSCOPE_FUNCTION(float, cyl_bessel_i1f, (float x), bessel_i1(x))
KERNSCOPE_FUNCTION(float, __saturatef, (float x), smaller(larger(x, 0), 1))
KERNSCOPE_FUNCTION(float, fdividef, (float x, float y), flushed_quotient(x, y))
KERNSCOPE_FUNCTION(float, __fdividef, (float x, float y), flushed_quotient(x, y))
KERNSCOPE_FUNCTION(float, rhypotf, (float x, float y), 1 / length_of(x, y))
KERNSCOPE_FUNCTION(float, norm3df, (float a, float b, float c), length_of(a, b, c))
KERNSCOPE_FUNCTION(float, rnorm3df, (float a, float b, float c), 1 / length_of(a, b, c))
KERNSCOPE_FUNCTION(float, norm4df, (float a, float b, float c, float d), length_of(a, b, c, d))
KERNSCOPE_FUNCTION(float, rnorm4df, (float a, float b, float c, float d), 1 / length_of(a, b, c, d))
KERNSCOPE_FUNCTION(float, normf, (int n, const float* a), length_of_array(n, a))
KERNSCOPE_FUNCTION(float, rnormf, (int n, const float* a), 1 / length_of_array(n, a))
KERNSCOPE_FUNCTION(unsigned, umax, (unsigned x, unsigned y), x > y ? x : y)
KERNSCOPE_FUNCTION(unsigned, umin, (unsigned x, unsigned y), x < y ? x : y)
KERNSCOPE_FUNCTION(long long, llmax, (long long x, long long y), x > y ? x : y)
KERNSCOPE_FUNCTION(long long, llmin, (long long x, long long y), x < y ? x : y)
KERNSCOPE_FUNCTION(unsigned long long, ullmax, (unsigned long long x, unsigned long long y), x > y ? x : y)
KERNSCOPE_FUNCTION(unsigned long long, ullmin, (unsigned long long x, unsigned long long y), x < y ? x : y)

// The host has these too, but with other results at the edges, or with a write that we would not see.
#define KERNSCOPE_REPLACEMENT(Result, name, ...)            \
  KERNSCOPE_FUNCTION(Result, kernscope_##name, __VA_ARGS__) \
  namespace std {                                           \
  using ::kernscope_##name;                                 \
  }
KERNSCOPE_REPLACEMENT(long, lrintf, (float x), converted<long>(x, kernscope::Rounding::Even))
KERNSCOPE_REPLACEMENT(long, lroundf, (float x), converted<long>(x, kernscope::Rounding::Away))
KERNSCOPE_REPLACEMENT(long long, llrintf, (float x), kernscope_lrintf(x))
KERNSCOPE_REPLACEMENT(long long, llroundf, (float x), kernscope_lroundf(x))
KERNSCOPE_REPLACEMENT(int, ilogbf, (float x), exponent_of(x))
KERNSCOPE_REPLACEMENT(float, copysignf, (float x, float y), with_sign_of(x, y))
KERNSCOPE_REPLACEMENT(float, fmaxf, (float x, float y), larger(x, y))
KERNSCOPE_REPLACEMENT(float, fminf, (float x, float y), smaller(x, y))
KERNSCOPE_REPLACEMENT(float, jnf, (int n, float x), bessel_j(n, x))
KERNSCOPE_REPLACEMENT(float, ynf, (int n, float x), bessel_y(n, x))
KERNSCOPE_REPLACEMENT(float, frexpf, (float x, int* exp), split_exponent(x, exp))
KERNSCOPE_REPLACEMENT(float, modff, (float x, float* n), split_whole(x, n))
KERNSCOPE_REPLACEMENT(float, remquof, (float x, float y, int* quo), remainder_and_quotient(x, y, quo))
#undef KERNSCOPE_REPLACEMENT
#undef KERNSCOPE_FUNCTION

inline void kernscope_sincosf(float x, float* s, float* c) {
  *s = sinf(x);
  *c = cosf(x);
}

inline void sincospif(float x, float* s, float* c) {
  *s = kernscope::thread_maths::sin_pi(x);
  *c = kernscope::thread_maths::cos_pi(x);
}

#define copysignf kernscope_copysignf
#define fmaxf kernscope_fmaxf
#define fminf kernscope_fminf
#define frexpf kernscope_frexpf
#define ilogbf kernscope_ilogbf
#define jnf kernscope_jnf
#define llrintf kernscope_llrintf
#define llroundf kernscope_llroundf
#define lrintf kernscope_lrintf
#define lroundf kernscope_lroundf
#define modff kernscope_modff
#define remquof kernscope_remquof
#define sincosf kernscope_sincosf
#define ynf kernscope_ynf
