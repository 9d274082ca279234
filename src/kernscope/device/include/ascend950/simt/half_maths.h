// Arithmetic, comparisons and functions of half and bfloat16, for one number and for a pair.
#pragma once

#include "ascend950/simt/numbers.h"

#define KERNSCOPE_OF_HALVES                  \
  template <kernscope::thread_maths::Half T> \
  KERNSCOPE_THIN
#define KERNSCOPE_PAIR kernscope::numbers::Pair<T>
#define KERNSCOPE_LIKE(Type) std::type_identity_t<Type>

#define KERNSCOPE_THREAD_UNARY(one, two, ...)                  \
  KERNSCOPE_OF_HALVES T one(T number) {                        \
    const double x = number;                                   \
    return kernscope::thread_maths::result_in<T>(__VA_ARGS__); \
  }                                                            \
  KERNSCOPE_OF_HALVES KERNSCOPE_PAIR two(KERNSCOPE_PAIR a) { return {one(a.x), one(a.y)}; }
KERNSCOPE_THREAD_UNARY(hcos, h2cos, cos(x))
KERNSCOPE_THREAD_UNARY(hsin, h2sin, sin(x))
KERNSCOPE_THREAD_UNARY(htanh, h2tanh, tanh(x))
KERNSCOPE_THREAD_UNARY(hexp, h2exp, exp(x))
KERNSCOPE_THREAD_UNARY(hexp2, h2exp2, exp2(x))
KERNSCOPE_THREAD_UNARY(hexp10, h2exp10, exp10(x))
KERNSCOPE_THREAD_UNARY(hlog, h2log, log(x))
KERNSCOPE_THREAD_UNARY(hlog2, h2log2, log2(x))
KERNSCOPE_THREAD_UNARY(hlog10, h2log10, log10(x))
KERNSCOPE_THREAD_UNARY(hsqrt, h2sqrt, sqrt(x))
KERNSCOPE_THREAD_UNARY(hrsqrt, h2rsqrt, 1 / sqrt(x))
KERNSCOPE_THREAD_UNARY(hrcp, h2rcp, 1 / x)
KERNSCOPE_THREAD_UNARY(hfloor, h2floor, floor(x))
KERNSCOPE_THREAD_UNARY(hceil, h2ceil, ceil(x))
KERNSCOPE_THREAD_UNARY(hrint, h2rint, rint(x))
KERNSCOPE_THREAD_UNARY(htrunc, h2trunc, trunc(x))
KERNSCOPE_THREAD_UNARY(__hneg, __hnegx2, -x)
#undef KERNSCOPE_THREAD_UNARY

// The documentation has the pair's form saturate, and not the other.
KERNSCOPE_OF_HALVES T __habs(T x) { return fabsf(x); }
KERNSCOPE_OF_HALVES KERNSCOPE_PAIR __habsx2(KERNSCOPE_PAIR a) {
  return {kernscope::thread_maths::result_in<T>(fabsf(a.x)), kernscope::thread_maths::result_in<T>(fabsf(a.y))};
}

KERNSCOPE_OF_HALVES bool __hisnan(T x) { return std::isnan(float{x}); }
KERNSCOPE_OF_HALVES bool __hisinf(T x) { return std::isinf(float{x}); }
KERNSCOPE_OF_HALVES KERNSCOPE_PAIR __isnanx2(KERNSCOPE_PAIR a) { return {__hisnan(a.x), __hisnan(a.y)}; }

#define KERNSCOPE_THREAD_BINARY(one, two, ...)                 \
  KERNSCOPE_OF_HALVES T one(T a, KERNSCOPE_LIKE(T) b) {        \
    const double x = a;                                        \
    const double y = b;                                        \
    return kernscope::thread_maths::result_in<T>(__VA_ARGS__); \
  }                                                            \
  KERNSCOPE_OF_HALVES KERNSCOPE_PAIR two(KERNSCOPE_PAIR a, KERNSCOPE_PAIR b) { return {one(a.x, b.x), one(a.y, b.y)}; }
KERNSCOPE_THREAD_BINARY(__hadd, __haddx2, x + y)
KERNSCOPE_THREAD_BINARY(__hsub, __hsubx2, x - y)
KERNSCOPE_THREAD_BINARY(__hmul, __hmulx2, x* y)
KERNSCOPE_THREAD_BINARY(__hdiv, __hdivx2, x / y)
#undef KERNSCOPE_THREAD_BINARY

// Only the plain form passes over a NaN, and only the plain form of a pair saturates.
#define KERNSCOPE_EXTREME(name, choose)                                                                  \
  KERNSCOPE_OF_HALVES T name(T x, KERNSCOPE_LIKE(T) y) { return kernscope::thread_maths::choose(x, y); } \
  KERNSCOPE_OF_HALVES T name##_nan(T x, KERNSCOPE_LIKE(T) y) {                                           \
    return __hisnan(x) ? x : __hisnan(y) ? y : name(x, y);                                               \
  }                                                                                                      \
  KERNSCOPE_OF_HALVES KERNSCOPE_PAIR name##x2_nan(KERNSCOPE_PAIR a, KERNSCOPE_PAIR b) {                  \
    return {name##_nan(a.x, b.x), name##_nan(a.y, b.y)};                                                 \
  }                                                                                                      \
  KERNSCOPE_OF_HALVES KERNSCOPE_PAIR name##x2(KERNSCOPE_PAIR a, KERNSCOPE_PAIR b) {                      \
    using kernscope::thread_maths::result_in;                                                            \
    return {result_in<T>(name##_nan(a.x, b.x)), result_in<T>(name##_nan(a.y, b.y))};                     \
  }
KERNSCOPE_EXTREME(__hmax, larger)
KERNSCOPE_EXTREME(__hmin, smaller)
#undef KERNSCOPE_EXTREME

#define KERNSCOPE_THREAD_TERNARY(one, two, ...)                                                  \
  KERNSCOPE_OF_HALVES T one(T a, KERNSCOPE_LIKE(T) b, KERNSCOPE_LIKE(T) c) {                     \
    const double sum = fma(a, b, c);                                                             \
    return kernscope::thread_maths::result_in<T>(__VA_ARGS__);                                   \
  }                                                                                              \
  KERNSCOPE_OF_HALVES KERNSCOPE_PAIR two(KERNSCOPE_PAIR a, KERNSCOPE_PAIR b, KERNSCOPE_PAIR c) { \
    return {one(a.x, b.x, c.x), one(a.y, b.y, c.y)};                                             \
  }
KERNSCOPE_THREAD_TERNARY(__hfma, __hfmax2, sum)
KERNSCOPE_THREAD_TERNARY(__hfma_relu, __hfmax2_relu, sum <= 0 ? 0 : sum)
#undef KERNSCOPE_THREAD_TERNARY

// a * b + c, with each pair as a complex number.
KERNSCOPE_OF_HALVES KERNSCOPE_PAIR __hcmadd(KERNSCOPE_PAIR a, KERNSCOPE_PAIR b, KERNSCOPE_PAIR c) {
  return {__hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

// A pair's results come as two numbers, as one truth for both, or as a mask of 16 bits for each.
#define KERNSCOPE_COMPARISON(word, ...)                                                  \
  KERNSCOPE_OF_HALVES bool __h##word(T a, KERNSCOPE_LIKE(T) b) {                         \
    const float x = a;                                                                   \
    const float y = b;                                                                   \
    return __VA_ARGS__;                                                                  \
  }                                                                                      \
  KERNSCOPE_OF_HALVES KERNSCOPE_PAIR __h##word##x2(KERNSCOPE_PAIR a, KERNSCOPE_PAIR b) { \
    return {__h##word(a.x, b.x), __h##word(a.y, b.y)};                                   \
  }                                                                                      \
  KERNSCOPE_OF_HALVES bool __hb##word##x2(KERNSCOPE_PAIR a, KERNSCOPE_PAIR b) {          \
    return __h##word(a.x, b.x) && __h##word(a.y, b.y);                                   \
  }                                                                                      \
  KERNSCOPE_OF_HALVES unsigned __h##word##x2_mask(KERNSCOPE_PAIR a, KERNSCOPE_PAIR b) {  \
    return (__h##word(a.x, b.x) ? 0xffff : 0) | (__h##word(a.y, b.y) ? 0xffff0000 : 0);  \
  }
KERNSCOPE_COMPARISON(eq, x == y)
KERNSCOPE_COMPARISON(ne, std::islessgreater(x, y))
KERNSCOPE_COMPARISON(lt, x < y)
KERNSCOPE_COMPARISON(le, x <= y)
KERNSCOPE_COMPARISON(gt, x > y)
KERNSCOPE_COMPARISON(ge, x >= y)
KERNSCOPE_COMPARISON(equ, !std::islessgreater(x, y))
KERNSCOPE_COMPARISON(neu, x != y)
KERNSCOPE_COMPARISON(ltu, !(x >= y))
KERNSCOPE_COMPARISON(leu, !(x > y))
KERNSCOPE_COMPARISON(gtu, !(x <= y))
KERNSCOPE_COMPARISON(geu, !(x < y))
#undef KERNSCOPE_COMPARISON

#undef KERNSCOPE_LIKE
#undef KERNSCOPE_PAIR
#undef KERNSCOPE_OF_HALVES
