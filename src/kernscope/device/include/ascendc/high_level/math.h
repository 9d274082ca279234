// High-level mathematics.
#pragma once

#include "abi/high_level/math.h"
#include "ascendc/high_level/arguments.h"

namespace kernscope {

template <class T>
math::Source source(const AscendC::LocalTensor<T>& tensor) {
  return {plain(tensor)};
}

template <class T>
math::Source source(const T& number) {
  return {{{}, dtype_of<T>}, true, static_cast<double>(number)};
}

template <class T, class Source>
void map_one(const char* api, const AscendC::LocalTensor<T>& dst, const Source& src, const Scratch& scratch,
             uint32_t count, bool reuse_source = false, double parameter = 0, bool high_precision = false) {
  math::map(api, {plain(dst), source(src), {}, scratch, count, reuse_source, parameter, high_precision});
}

template <class T, class First, class Second>
void map_two(const char* api, const AscendC::LocalTensor<T>& dst, const First& src0, const Second& src1,
             const Scratch& scratch, uint32_t count, double parameter = 0) {
  math::map(api, {plain(dst), source(src0), source(src1), scratch, count, false, parameter});
}

}  // namespace kernscope

// With and without a temporary buffer.
#define KERNSCOPE_COUNTED_FUNCTION(Name)                                                                             \
  template <class T, bool isReuseSource = false>                                                                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const kernscope::Temporary& tmp, uint32_t count) { \
    kernscope::map_one(#Name, dst, src, kernscope::scratch_in(tmp), count, isReuseSource);                           \
  }                                                                                                                  \
  template <class T, bool isReuseSource = false>                                                                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {                                  \
    kernscope::map_one(#Name, dst, src, kernscope::stack_scratch(), count, isReuseSource);                           \
  }

// The same, and also over the whole source.
#define KERNSCOPE_UNARY_FUNCTION(Name)                                                               \
  KERNSCOPE_COUNTED_FUNCTION(Name)                                                                   \
  template <class T, bool isReuseSource = false>                                                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const kernscope::Temporary& tmp) { \
    Name<T, isReuseSource>(dst, src, tmp, src.GetSize());                                            \
  }                                                                                                  \
  template <class T, bool isReuseSource = false>                                                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src) {                                  \
    Name<T, isReuseSource>(dst, src, src.GetSize());                                                 \
  }

// `whole` is the source whose size counts when no count is given.
#define KERNSCOPE_BINARY_FORMS(Name, First, Second, whole)                                                       \
  template <class T, bool isReuseSource = false>                                                                 \
  void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1, const kernscope::Temporary& tmp,   \
            uint32_t count) {                                                                                    \
    kernscope::map_two(#Name, dst, src0, src1, kernscope::scratch_in(tmp), count);                               \
  }                                                                                                              \
  template <class T, bool isReuseSource = false>                                                                 \
  void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1, uint32_t count) {                  \
    kernscope::map_two(#Name, dst, src0, src1, kernscope::stack_scratch(), count);                               \
  }                                                                                                              \
  template <class T, bool isReuseSource = false>                                                                 \
  void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1, const kernscope::Temporary& tmp) { \
    Name<T>(dst, src0, src1, tmp, whole.GetSize());                                                              \
  }                                                                                                              \
  template <class T, bool isReuseSource = false>                                                                 \
  void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1) {                                  \
    Name<T>(dst, src0, src1, whole.GetSize());                                                                   \
  }
#define KERNSCOPE_BINARY_FUNCTION(Name) KERNSCOPE_BINARY_FORMS(Name, LocalTensor<T>, LocalTensor<T>, src0)

#define KERNSCOPE_CLAMP_FUNCTION(Name)                                                                       \
  template <class T, bool isReuseSource = false>                                                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const kernscope::Temporary& tmp, T scalar, \
            uint32_t count) {                                                                                \
    kernscope::map_two(#Name, dst, src, scalar, kernscope::scratch_in(tmp), count);                          \
  }                                                                                                          \
  template <class T, bool isReuseSource = false>                                                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalar, uint32_t count) {                \
    kernscope::map_two(#Name, dst, src, scalar, kernscope::stack_scratch(), count);                          \
  }

#define KERNSCOPE_LOGARITHM(Name)                                                   \
  template <class T, bool isReuseSource = false>                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) { \
    kernscope::map_one(#Name, dst, src, {}, count);                                 \
  }                                                                                 \
  template <class T, bool isReuseSource = false>                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src) {                 \
    Name<T>(dst, src, src.GetSize());                                               \
  }

namespace AscendC {

KERNSCOPE_UNARY_FUNCTION(Acos)
KERNSCOPE_UNARY_FUNCTION(Acosh)
KERNSCOPE_UNARY_FUNCTION(Asin)
KERNSCOPE_UNARY_FUNCTION(Asinh)
KERNSCOPE_UNARY_FUNCTION(Atan)
KERNSCOPE_UNARY_FUNCTION(Atanh)
KERNSCOPE_UNARY_FUNCTION(Cos)
KERNSCOPE_UNARY_FUNCTION(Cosh)
KERNSCOPE_UNARY_FUNCTION(Erf)
KERNSCOPE_UNARY_FUNCTION(Erfc)
KERNSCOPE_UNARY_FUNCTION(Frac)
KERNSCOPE_UNARY_FUNCTION(Log2)
KERNSCOPE_UNARY_FUNCTION(Sign)
KERNSCOPE_UNARY_FUNCTION(Sin)
KERNSCOPE_UNARY_FUNCTION(Sinh)
KERNSCOPE_UNARY_FUNCTION(Tan)
KERNSCOPE_UNARY_FUNCTION(Tanh)
KERNSCOPE_UNARY_FUNCTION(Trunc)
KERNSCOPE_COUNTED_FUNCTION(Ceil)
KERNSCOPE_COUNTED_FUNCTION(Digamma)
KERNSCOPE_COUNTED_FUNCTION(Floor)
KERNSCOPE_COUNTED_FUNCTION(Lgamma)
KERNSCOPE_COUNTED_FUNCTION(Round)
KERNSCOPE_LOGARITHM(Log)
KERNSCOPE_LOGARITHM(Log10)
KERNSCOPE_CLAMP_FUNCTION(ClampMax)
KERNSCOPE_CLAMP_FUNCTION(ClampMin)
KERNSCOPE_BINARY_FUNCTION(Fmod)
KERNSCOPE_BINARY_FUNCTION(Xor)
KERNSCOPE_BINARY_FUNCTION(Power)
KERNSCOPE_BINARY_FORMS(Power, LocalTensor<T>, T, src0)
KERNSCOPE_BINARY_FORMS(Power, T, LocalTensor<T>, src1)

template <class T, uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const kernscope::Temporary& tmp, uint32_t count) {
  kernscope::map_one("Exp", dst, src, kernscope::scratch_in(tmp), count, isReuseSource, taylorExpandLevel);
}

template <class T, uint8_t taylorExpandLevel, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  kernscope::map_one("Exp", dst, src, kernscope::stack_scratch(), count, isReuseSource, taylorExpandLevel);
}

template <class T, class U, bool isReuseSource = false>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, U scalarValue, const kernscope::Temporary& tmp,
          uint32_t count) {
  kernscope::map_two("Axpy", dst, src, dst, kernscope::scratch_in(tmp), count, scalarValue);
}

#if __NPU_ARCH__ != 3510  // which has these in ascend950/high_level
template <class T>
void Arange(const LocalTensor<T>& dst, T firstValue, T diffValue, int32_t count) {
  kernscope::math::arange("Arange", kernscope::plain(dst), firstValue, diffValue, count);
}

template <class T>
void ArithProgression(const LocalTensor<T>& dst, T firstValue, T diffValue, int32_t count) {
  kernscope::math::arange("ArithProgression", kernscope::plain(dst), firstValue, diffValue, count);
}
#endif

}  // namespace AscendC
