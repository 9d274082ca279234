// High-level activations.
#pragma once

#include "ascendc/high_level/math.h"

// Both switches trade speed for accuracy on a device; here every result is correctly rounded, and only the
// temporary space differs.
#define KERNSCOPE_GELU_FUNCTION(Name)                                                                                \
  template <class T, bool highPrecision = false, bool highPerformance = false>                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const kernscope::Temporary& tmp, uint32_t count) { \
    kernscope::map_one(#Name, dst, src, kernscope::scratch_in(tmp), count, false, 0, highPrecision);                 \
  }                                                                                                                  \
  template <class T, bool highPrecision = false, bool highPerformance = false>                                       \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {                                  \
    kernscope::map_one(#Name, dst, src, kernscope::stack_scratch(), count, false, 0, highPrecision);                 \
  }

namespace AscendC {

KERNSCOPE_GELU_FUNCTION(Gelu)
KERNSCOPE_GELU_FUNCTION(FasterGelu)
KERNSCOPE_GELU_FUNCTION(FasterGeluV2)
KERNSCOPE_UNARY_FUNCTION(Sigmoid)
KERNSCOPE_BINARY_FUNCTION(GeGLU)
KERNSCOPE_BINARY_FUNCTION(ReGlu)

template <class T, bool isReuseSource = false>
void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  kernscope::map_one("Silu", dst, src, {}, count);
}

template <class T, bool isReuseSource = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, T scalarValue) {
  kernscope::map_one("Swish", dst, src, {}, count, false, scalarValue);
}

template <class T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, float scalarValue,
            const kernscope::Temporary& tmp, uint32_t count) {
  kernscope::map_two("SwiGLU", dst, src0, src1, kernscope::scratch_in(tmp), count, scalarValue);
}

template <class T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, float scalarValue,
            uint32_t count) {
  kernscope::map_two("SwiGLU", dst, src0, src1, kernscope::stack_scratch(), count, scalarValue);
}

template <class T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, float scalarValue,
            const kernscope::Temporary& tmp) {
  SwiGLU(dst, src0, src1, scalarValue, tmp, src0.GetSize());
}

template <class T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, float scalarValue) {
  SwiGLU(dst, src0, src1, scalarValue, src0.GetSize());
}

}  // namespace AscendC
