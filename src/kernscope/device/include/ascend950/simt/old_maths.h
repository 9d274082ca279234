// The older spellings of the threads' maths, in `AscendC::Simt`.
#pragma once

#include "ascend950/simt/integers.h"
#include "ascend950/simt/numbers.h"
#include "ascendc/vector_cast.h"

namespace AscendC::Simt {

#define KERNSCOPE_FUNCTION(name, parameters, ...) \
  template <class T>                              \
  KERNSCOPE_THIN T name parameters {              \
    using namespace kernscope::thread_maths;      \
    return result_in<T>(__VA_ARGS__);             \
  }
#define KERNSCOPE_THREAD_UNARY(name, function) KERNSCOPE_FUNCTION(name, (T x), function(x))
#define KERNSCOPE_THREAD_BINARY(name, function) KERNSCOPE_FUNCTION(name, (T x, T y), function(x, y))
KERNSCOPE_THREAD_UNARY(Sin, sinf)
KERNSCOPE_THREAD_UNARY(Cos, cosf)
KERNSCOPE_THREAD_UNARY(Tan, tanf)
KERNSCOPE_THREAD_UNARY(Asin, asinf)
KERNSCOPE_THREAD_UNARY(Acos, acosf)
KERNSCOPE_THREAD_UNARY(Atan, atanf)
KERNSCOPE_THREAD_UNARY(Sinh, sinhf)
KERNSCOPE_THREAD_UNARY(Cosh, coshf)
KERNSCOPE_THREAD_UNARY(Tanh, tanhf)
KERNSCOPE_THREAD_UNARY(Asinh, asinhf)
KERNSCOPE_THREAD_UNARY(Acosh, acoshf)
KERNSCOPE_THREAD_UNARY(Atanh, atanhf)
KERNSCOPE_THREAD_UNARY(Exp, expf)
KERNSCOPE_THREAD_UNARY(Exp2, exp2f)
KERNSCOPE_THREAD_UNARY(Exp10, exp10f)
KERNSCOPE_THREAD_UNARY(Expm1, expm1f)
KERNSCOPE_THREAD_UNARY(Log, logf)
KERNSCOPE_THREAD_UNARY(Log2, log2f)
KERNSCOPE_THREAD_UNARY(Log10, log10f)
KERNSCOPE_THREAD_UNARY(Log1p, log1pf)
KERNSCOPE_THREAD_UNARY(Logb, logbf)
KERNSCOPE_THREAD_UNARY(Sqrt, sqrtf)
KERNSCOPE_THREAD_UNARY(Cbrt, cbrtf)
KERNSCOPE_THREAD_UNARY(Erf, erff)
KERNSCOPE_THREAD_UNARY(Erfc, erfcf)
KERNSCOPE_THREAD_UNARY(Tgamma, tgammaf)
KERNSCOPE_THREAD_UNARY(Lgamma, lgammaf)
KERNSCOPE_THREAD_UNARY(J0, j0f)
KERNSCOPE_THREAD_UNARY(J1, j1f)
KERNSCOPE_THREAD_UNARY(Y0, y0f)
KERNSCOPE_THREAD_UNARY(Y1, y1f)
KERNSCOPE_THREAD_UNARY(Round, roundf)
KERNSCOPE_THREAD_UNARY(Rint, rintf)
KERNSCOPE_THREAD_UNARY(NearbyInt, nearbyintf)
KERNSCOPE_THREAD_UNARY(Floor, floorf)
KERNSCOPE_THREAD_UNARY(Ceil, ceilf)
KERNSCOPE_THREAD_UNARY(Trunc, truncf)
KERNSCOPE_THREAD_UNARY(Sinpi, sin_pi)
KERNSCOPE_THREAD_UNARY(Cospi, cos_pi)
KERNSCOPE_THREAD_UNARY(Tanpi, tan_pi)
KERNSCOPE_THREAD_UNARY(Erfinv, inverse_erf)
KERNSCOPE_THREAD_UNARY(Erfcinv, inverse_erfc)
KERNSCOPE_THREAD_UNARY(Erfcx, scaled_erfc)
KERNSCOPE_THREAD_UNARY(Normcdf, normal_cdf)
KERNSCOPE_THREAD_UNARY(CylBesselI0, bessel_i0)
KERNSCOPE_THREAD_UNARY(CylBesselI1, bessel_i1)
KERNSCOPE_THREAD_BINARY(Atan2, atan2f)
KERNSCOPE_THREAD_BINARY(Hypot, hypotf)
KERNSCOPE_THREAD_BINARY(Pow, powf)
KERNSCOPE_THREAD_BINARY(Fdim, fdimf)
KERNSCOPE_THREAD_BINARY(Mod, fmodf)
KERNSCOPE_THREAD_BINARY(Remainder, remainderf)
KERNSCOPE_THREAD_BINARY(CopySign, with_sign_of)
KERNSCOPE_THREAD_BINARY(NextAfter, nextafterf)
KERNSCOPE_FUNCTION(Rsqrt, (T x), 1 / sqrtf(x))
KERNSCOPE_FUNCTION(Rcbrt, (T x), 1 / cbrt(x))
KERNSCOPE_FUNCTION(Rhypot, (T x, T y), 1 / length_of(x, y))
KERNSCOPE_FUNCTION(Fma, (T x, T y, T z), sizeof(T) == 4 ? fmaf(x, y, z) : fma(x, y, z))
KERNSCOPE_FUNCTION(Norm3d, (T a, T b, T c), length_of(a, b, c))
KERNSCOPE_FUNCTION(Rnorm3d, (T a, T b, T c), 1 / length_of(a, b, c))
KERNSCOPE_FUNCTION(Norm4d, (T a, T b, T c, T d), length_of(a, b, c, d))
KERNSCOPE_FUNCTION(Rnorm4d, (T a, T b, T c, T d), 1 / length_of(a, b, c, d))
#undef KERNSCOPE_THREAD_BINARY
#undef KERNSCOPE_THREAD_UNARY
#undef KERNSCOPE_FUNCTION

#define KERNSCOPE_OF_TWO_TYPES(Result, name, parameters, ...) \
  template <class T, class U>                                 \
  KERNSCOPE_THIN Result name parameters {                     \
    using namespace kernscope::thread_maths;                  \
    return __VA_ARGS__;                                       \
  }
KERNSCOPE_OF_TWO_TYPES(T, Ldexp, (T x, U exp), ldexpf(x, exp))
KERNSCOPE_OF_TWO_TYPES(T, ScaLbn, (T x, U n), scalblnf(x, n))
KERNSCOPE_OF_TWO_TYPES(T, Frexp, (T x, U& exp), split_exponent(x, &exp))
KERNSCOPE_OF_TWO_TYPES(T, RemQuo, (T x, T y, U* quo), remainder_and_quotient(x, y, quo))
KERNSCOPE_OF_TWO_TYPES(U, Jn, (T n, U x), bessel_j(n, x))
KERNSCOPE_OF_TWO_TYPES(U, Yn, (T n, U x), bessel_y(n, x))
KERNSCOPE_OF_TWO_TYPES(U, Norm, (T n, U* a), length_of_array(n, a))
KERNSCOPE_OF_TWO_TYPES(U, Rnorm, (T n, U* a), 1 / length_of_array(n, a))
#undef KERNSCOPE_OF_TWO_TYPES

#define KERNSCOPE_FORWARD(Result, name, parameters, ...) \
  template <class T>                                     \
  KERNSCOPE_THIN Result name parameters {                \
    using namespace kernscope::thread_maths;             \
    return static_cast<Result>(__VA_ARGS__);             \
  }
KERNSCOPE_FORWARD(bool, IsFinite, (T x), std::isfinite(static_cast<float>(x)))
KERNSCOPE_FORWARD(bool, IsNan, (T x), std::isnan(static_cast<float>(x)))
KERNSCOPE_FORWARD(bool, IsInf, (T x), std::isinf(static_cast<float>(x)))
KERNSCOPE_FORWARD(int, Ilogb, (T x), exponent_of(x))
KERNSCOPE_FORWARD(T, Abs, (T x), std::abs(+x))
KERNSCOPE_FORWARD(T, Brev, (T x), __brev(x))
KERNSCOPE_FORWARD(int32_t, Clz, (T x), __clz(x))
KERNSCOPE_FORWARD(int32_t, Popc, (T x), __popc(x))
KERNSCOPE_FORWARD(int32_t, Ffs, (T x), __ffs(x))
KERNSCOPE_FORWARD(T, BytePerm, (T x, T y, T s), __byte_perm(x, y, s))
KERNSCOPE_FORWARD(T, MulHi, (T x, T y), static_cast<__int128>(x) * y >> 8 * sizeof(T))
KERNSCOPE_FORWARD(T, UintDiv, (T dividend, T magic, T shift), divide(dividend, {magic, shift}, 8 * sizeof(T)))
#undef KERNSCOPE_FORWARD

template <class T>
KERNSCOPE_THIN T Max(T x, T y) {
  if constexpr (std::is_integral_v<T>) {
    return x > y ? x : y;
  } else {
    return kernscope::thread_maths::larger(x, y);
  }
}

template <class T>
KERNSCOPE_THIN T Min(T x, T y) {
  if constexpr (std::is_integral_v<T>) {
    return x < y ? x : y;
  } else {
    return kernscope::thread_maths::smaller(x, y);
  }
}

template <class T>
void Sincos(T x, T& s, T& c) {
  s = Sin(x);
  c = Cos(x);
}

template <class T>
void Sincospi(T x, T& s, T& c) {
  s = Sinpi(x);
  c = Cospi(x);
}

enum class SatMode { NO_SAT, SAT };

template <class T, class U, RoundMode roundMode, SatMode satMode = SatMode::NO_SAT>
KERNSCOPE_THIN T Cast(U x) {
  using kernscope::Rounding;
  static_assert(roundMode != RoundMode::CAST_HYBRID, "Simt::Cast has no CAST_HYBRID");
  constexpr Rounding kRounding = roundMode == RoundMode::CAST_EVEN   ? Rounding::Even
                                 : roundMode == RoundMode::CAST_ZERO ? Rounding::Trunc
                                                                     : static_cast<Rounding>(roundMode);
  return kernscope::thread_maths::converted<T>(x, kRounding, satMode == SatMode::SAT);
}

}  // namespace AscendC::Simt
