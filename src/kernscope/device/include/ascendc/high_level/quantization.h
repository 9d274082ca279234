// Quantization, and its two reverses.
#pragma once

#include "abi/high_level/quantization.h"
#include "ascendc/high_level/arguments.h"

namespace AscendC {

struct AscendQuantConfig {
  uint32_t calcCount = 0, offsetCount = 0, scaleCount = 0, workLocalSize = 0;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG;

enum class DeQuantMode { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
  uint32_t m, n, calCount;
};

struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0, offsetWidth = 0, scaleHeight = 0, scaleWidth = 0;
};

}  // namespace AscendC

namespace kernscope::math {

template <class T>
Coefficient coefficient(const AscendC::LocalTensor<T>& tensor) {
  return {{plain(tensor)}};
}
inline Coefficient coefficient(float number) { return {{{}, true, number}}; }

template <class T>
concept NumberOrTensor = requires(const T& value) { coefficient(value); } && !std::is_same_v<T, Temporary>;

// The coefficients repeat every `period` elements, or never if that is 0.
inline void quantize(const Tensor& dst, const Tensor& src, const Scratch& scratch, Coefficient scale,
                     Coefficient offset, uint32_t period, uint32_t count) {
  if (!period) period = count;
  if (period && count % period)
    return bad_argument("AscendQuant", "`calCount` is %u, which is not a multiple of `scaleCount`, %u", count, period);
  rescale("AscendQuant", {dst, src, scale, offset, false, period ? count / period : 0, period, period, period},
          scratch);
}

inline void dequantize(const Tensor& dst, uint32_t per_block, const Tensor& src, Coefficient scale,
                       const Scratch& scratch, AscendC::DequantParams shape, bool refold) {
  if (refold && shape.m == 1 && shape.calCount && shape.calCount % per_block == 0 && shape.n % shape.calCount == 0) {
    shape = {shape.n / shape.calCount, shape.calCount, shape.calCount};
  }
  rescale("AscendDequant",
          {dst, src, scale, coefficient(0), false, shape.m, shape.calCount, shape.n,
           static_cast<uint32_t>(round_up(shape.n, per_block))},
          scratch);
}

// `src` is k by n, or n by k if it is transposed; groups run along k.
inline void antiquantize(const Tensor& dst, const Tensor& src, Coefficient offset, Coefficient scale,
                         const Scratch& scratch, uint32_t k, bool transposed, uint32_t scales) {
  if (!k || src.size % k)
    return bad_argument("AscendAntiQuant", "`src` has %u elements, which is not a multiple of `k`, %u", src.size, k);
  const uint32_t n = src.size / k, groups = n ? std::max(scales / n, 1u) : 1, columns = transposed ? k : n;
  for (Coefficient* each : {&offset, &scale}) {
    *each = transposed ? Coefficient{each->source, groups, 1, k / groups} : Coefficient{each->source, n, k / groups, 1};
  }
  rescale("AscendAntiQuant", {dst, src, scale, offset, true, transposed ? n : k, columns, columns, columns}, scratch);
}

template <class T>
uint32_t elements_in(const AscendC::LocalTensor<T>& scale, const AscendC::AntiQuantShapeInfo& given) {
  return given.scaleHeight           ? given.scaleHeight * given.scaleWidth
         : scale.shapeInfo_.shapeDim ? GetShapeSize(scale.shapeInfo_)
                                     : scale.GetSize();
}
inline uint32_t elements_in(float, const AscendC::AntiQuantShapeInfo&) { return 1; }

}  // namespace kernscope::math

namespace AscendC {

#define KERNSCOPE_QUANT_SWITCHES \
  class T, bool isReuseSource = false, const AscendQuantConfig &config = ASCEND_QUANT_DEFAULT_CFG

#define KERNSCOPE_QUANTIZATION(TMP, scratch)                                                                           \
  template <KERNSCOPE_QUANT_SWITCHES>                                                                                  \
  void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, TMP() float scale, float offset,         \
                   uint32_t calCount = UINT32_MAX) {                                                                   \
    using namespace kernscope;                                                                                         \
    math::quantize(plain(dst), plain(src), scratch, math::coefficient(scale), math::coefficient(offset), 0,            \
                   config.calcCount                                                                                    \
                       ?: calCount == UINT32_MAX ? src.GetSize()                                                       \
                                                 : calCount);                                                          \
  }                                                                                                                    \
  /* The counts are those of the scale, of an offset that is a tensor, and of the source. */                           \
  template <KERNSCOPE_QUANT_SWITCHES, kernscope::math::NumberOrTensor Offset, class... Count>                          \
  void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, TMP() const LocalTensor<T>& scale,       \
                   const Offset& offset, Count... given) {                                                             \
    using namespace kernscope;                                                                                         \
    const uint32_t counts[] = {src.GetSize(), static_cast<uint32_t>(given)..., scale.GetSize()};                       \
    math::quantize(plain(dst), plain(src), scratch, math::coefficient(scale), math::coefficient(offset),               \
                   config.scaleCount ?: counts[1], config.calcCount ?: counts[sizeof...(given)]);                      \
  }                                                                                                                    \
  template <class dstT, class scaleT, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>                         \
  void AscendDequant(const LocalTensor<dstT>& dst, const LocalTensor<int32_t>& src,                                    \
                     const LocalTensor<scaleT>& deqScale, TMP() DequantParams params) {                                \
    using namespace kernscope;                                                                                         \
    math::dequantize(plain(dst), kBlockBytes / sizeof(dstT), plain(src), math::coefficient(deqScale), scratch, params, \
                     mode == DeQuantMode::DEQUANT_WITH_SINGLE_ROW);                                                    \
  }                                                                                                                    \
  template <class dstT, kernscope::Number scaleT, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>             \
  void AscendDequant(const LocalTensor<dstT>& dst, const LocalTensor<int32_t>& src, scaleT deqScale,                   \
                     TMP() DequantParams params) {                                                                     \
    using namespace kernscope;                                                                                         \
    math::dequantize(plain(dst), kBlockBytes / sizeof(dstT), plain(src), math::coefficient(deqScale), scratch, params, \
                     mode == DeQuantMode::DEQUANT_WITH_SINGLE_ROW);                                                    \
  }                                                                                                                    \
  template <class dstT, class scaleT, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>                         \
  void AscendDequant(const LocalTensor<dstT>& dst, const LocalTensor<int32_t>& src,                                    \
                     const LocalTensor<scaleT>& deqScale, TMP() uint32_t calCount = 0) {                               \
    using namespace kernscope;                                                                                         \
    math::dequantize(plain(dst), kBlockBytes / sizeof(dstT), plain(src), math::coefficient(deqScale), scratch,         \
                     {1, src.GetSize(), calCount ?: deqScale.GetSize()},                                               \
                     mode == DeQuantMode::DEQUANT_WITH_SINGLE_ROW);                                                    \
  }                                                                                                                    \
  template <class In, class Out, bool isTranspose, kernscope::math::NumberOrTensor Factor>                             \
  void AscendAntiQuant(const LocalTensor<Out>& dst, const LocalTensor<In>& src, const Factor& offset,                  \
                       const Factor& scale, TMP() uint32_t k, const AntiQuantShapeInfo& shapeInfo = {}) {              \
    using namespace kernscope;                                                                                         \
    math::antiquantize(plain(dst), plain(src), math::coefficient(offset), math::coefficient(scale), scratch, k,        \
                       isTranspose, math::elements_in(scale, shapeInfo));                                              \
  }
KERNSCOPE_BOTH_FORMS(KERNSCOPE_QUANTIZATION)

template <class In, class Out, bool isTranspose, kernscope::math::NumberOrTensor Factor>
void AscendAntiQuant(const LocalTensor<Out>& dst, const LocalTensor<In>& src, const Factor& scale,
                     const kernscope::Temporary& sharedTmpBuffer, uint32_t k,
                     const AntiQuantShapeInfo& shapeInfo = {}) {
  using namespace kernscope;
  math::antiquantize(plain(dst), plain(src), math::coefficient(0), math::coefficient(scale),
                     scratch_in(sharedTmpBuffer), k, isTranspose, math::elements_in(scale, shapeInfo));
}

}  // namespace AscendC
