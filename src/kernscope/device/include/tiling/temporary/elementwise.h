// Temporary space for the functions that work on each element by itself.
#pragma once

#include "tiling/temporary/range.h"

namespace kernscope::sizes {

struct Growth {
  uint32_t least;
  uint32_t per_element;
  uint32_t lowest_most = least;
};

struct Elementwise {
  Growth two_bytes, four_bytes;
  uint32_t live_tensors[2];    // for the same two widths
  bool reuses_floats = false;  // with `isReuseSource`, a float source stands in for one temporary tensor

  Range of(const ge::Shape& shape, uint32_t width, bool reused = false) const {
    const Growth& growth = width == sizeof(float) ? four_bytes : two_bytes;
    const uint32_t saved = reused && reuses_floats && width == sizeof(float);
    const uint64_t whole = shape.GetShapeSize() * (growth.per_element - saved * width);
    return {growth.least - saved * kRepeatBytes, std::max<uint64_t>(growth.lowest_most - saved * kRepeatBytes, whole)};
  }
};

inline constexpr Elementwise kAcos = {{1536, 12}, {512, 8}, {6, 2}};
inline constexpr Elementwise kAcosh = {{512, 4}, {256, 4, 1024}, {2, 1}};
inline constexpr Elementwise kAsin = {{1536, 12}, {512, 8}, {6, 2}};
inline constexpr Elementwise kAsinh = {{768, 6}, {768, 12}, {3, 3}};
inline constexpr Elementwise kAtan = {{3072, 24}, {1280, 20}, {12, 5}};
inline constexpr Elementwise kAtanh = {{1024, 8}, {256, 4}, {4, 1}};
inline constexpr Elementwise kAxpy = {{1024, 8}, {0, 0}, {4, 1}};
inline constexpr Elementwise kCeil = {{512, 4}, {256, 4}, {2, 1}};
inline constexpr Elementwise kClamp = {{128, 1}, {64, 1}, {1, 1}};
inline constexpr Elementwise kCos = {{2048, 16}, {768, 12}, {8, 3}, true};
inline constexpr Elementwise kCosh = {{1536, 12}, {512, 8}, {6, 2}};
inline constexpr Elementwise kDigamma = {{4096, 32}, {1792, 28}, {16, 7}, true};
inline constexpr Elementwise kDropOut = {{512, 8}, {512, 8}, {4, 2}};
inline constexpr Elementwise kErf = {{2048, 16}, {768, 12}, {8, 3}};
inline constexpr Elementwise kErfc = {{4096, 32}, {1792, 28}, {16, 7}};
inline constexpr Elementwise kExp = {{1024, 16}, {768, 12}, {8, 3}, true};
inline constexpr Elementwise kFloor = {{512, 4}, {0, 0}, {2, 0}};
inline constexpr Elementwise kFmod = {{2048, 16}, {256, 4}, {8, 1}};
inline constexpr Elementwise kFrac = {{1024, 8}, {0, 0}, {4, 0}};
inline constexpr Elementwise kGeGLU = {{1024, 8}, {0, 0}, {4, 0}};
inline constexpr Elementwise kLgamma = {{6656, 52}, {2048, 32}, {13, 8}, true};
inline constexpr Elementwise kLog = {{0, 0}, {0, 0}, {0, 0}};
inline constexpr Elementwise kLog10 = {{0, 0}, {0, 0}, {0, 0}};
inline constexpr Elementwise kLog2 = {{256, 4}, {0, 0}, {2, 0}};
inline constexpr Elementwise kReGlu = {{1536, 12}, {256, 0}, {6, 0}};
inline constexpr Elementwise kSigmoid = {{256, 2}, {256, 4}, {1, 1}};
inline constexpr Elementwise kSign = {{768, 6}, {768, 12}, {3, 3}};
inline constexpr Elementwise kSin = {{2048, 16}, {768, 12}, {8, 3}, true};
inline constexpr Elementwise kSinh = {{1024, 8}, {256, 4}, {4, 1}};
inline constexpr Elementwise kTan = {{2560, 20}, {1024, 16}, {10, 4}};
inline constexpr Elementwise kTanh = {{1024, 8}, {256, 4}, {4, 1}};
inline constexpr Elementwise kTrunc = {{512, 4}, {256, 4}, {2, 1}};
inline constexpr Elementwise kXor = {{256, 2}, {256, 4}, {1, 1}};
inline constexpr Elementwise kRound = {{256, 2}, {0, 0}, {1, 0}};
inline constexpr Elementwise kGelu = {{768, 12}, {768, 12}, {6, 3}};
inline constexpr Elementwise kSwiGLU = {{1536, 12}, {0, 0}, {6, 0}};
inline constexpr Elementwise kSilu = {{0, 0}, {0, 0}, {0, 0}};
inline constexpr Elementwise kSwish = {{0, 0}, {0, 0}, {0, 0}};

inline Range power(const ge::Shape& base, const ge::Shape& exponent, bool integers, uint32_t width) {
  const auto is_scalar = [](const ge::Shape& shape) { return shape.GetDimNum() == 1 && shape.GetDim(0) == 1; };
  const uint64_t bytes = (is_scalar(base) ? exponent : base).GetShapeSize() * width;
  const uint64_t tensors = (integers ? 6 : 4) + (is_scalar(base) || is_scalar(exponent));
  if (integers) return {tensors * kRepeatBytes, tensors * std::max<uint64_t>(bytes, 64 * width)};
  if (width == 2) return {8 * kRepeatBytes, 14 * std::max<uint64_t>(bytes, 128) + kRepeatBytes};
  return {(tensors + 1) * kRepeatBytes, tensors * std::max<uint64_t>(bytes, kRepeatBytes) + kRepeatBytes};
}

inline Range quant(const ge::Shape& shape) {
  return {512, round_up(std::max<uint64_t>(2 * shape.GetShapeSize(), 512), kBlockBytes)};
}

inline Range dequant(const ge::Shape& shape) {
  const uint64_t row = sizeof(float) * last_of(shape), scales = row + kBlockBytes + kRepeatBytes;
  return {scales + row, scales + row * rows_of(shape)};
}

inline Range anti_quant(const ge::Shape& shape, const ge::Shape& scales, bool transposed, ge::DataType result) {
  const uint64_t channels = scales.GetShapeSize();
  if (result == ge::DT_FLOAT16) return {0};
  if (channels == 1) return {1024, shape.GetShapeSize() * sizeof(float)};
  return {sizeof(float) * (transposed ? 80 * channels : 2 * channels + 64 * shape.GetDim(0))};
}

inline Range selection(const ge::Shape& first, const ge::Shape& second, const ge::Shape& mask, uint32_t mask_width,
                       bool reused) {
  const ge::Shape& shape = first.GetShapeSize() <= 1 ? second : first;
  const uint64_t count = shape.GetShapeSize();
  const bool repacks = !reused && last_of(mask) > 1 && last_of(mask) != last_of(shape);
  const auto bytes = [&](uint64_t at_once) {
    const uint64_t packed_mask = repacks ? round_up(count * mask_width, kBlockBytes) : 0;
    return std::max<uint64_t>(2 * round_up(at_once, 32) + 512, 1024) + packed_mask;
  };
  return {bytes(std::min<uint64_t>(count, 4096)), bytes(count)};
}

}  // namespace kernscope::sizes

namespace AscendC {

#define KERNSCOPE_USUAL_SIZES(Name)                                                                         \
  KERNSCOPE_TMP_RANGE(Get##Name##MaxMinTmpSize, k##Name.of(shape, width, reused), const TensorShape& shape, \
                      uint32_t width, bool reused)                                                          \
  KERNSCOPE_TMP_FACTORS(Name, k##Name.live_tensors[width == sizeof(float)], 0, uint32_t width)
KERNSCOPE_USUAL_SIZES(Acos)
KERNSCOPE_USUAL_SIZES(Acosh)
KERNSCOPE_USUAL_SIZES(Asin)
KERNSCOPE_USUAL_SIZES(Asinh)
KERNSCOPE_USUAL_SIZES(Atan)
KERNSCOPE_USUAL_SIZES(Atanh)
KERNSCOPE_USUAL_SIZES(Axpy)
KERNSCOPE_USUAL_SIZES(Ceil)
KERNSCOPE_USUAL_SIZES(Clamp)
KERNSCOPE_USUAL_SIZES(Cos)
KERNSCOPE_USUAL_SIZES(Cosh)
KERNSCOPE_USUAL_SIZES(Digamma)
KERNSCOPE_USUAL_SIZES(DropOut)
KERNSCOPE_USUAL_SIZES(Erf)
KERNSCOPE_USUAL_SIZES(Erfc)
KERNSCOPE_USUAL_SIZES(Exp)
KERNSCOPE_USUAL_SIZES(Floor)
KERNSCOPE_USUAL_SIZES(Fmod)
KERNSCOPE_USUAL_SIZES(Frac)
KERNSCOPE_USUAL_SIZES(GeGLU)
KERNSCOPE_USUAL_SIZES(Lgamma)
KERNSCOPE_USUAL_SIZES(Log)
KERNSCOPE_USUAL_SIZES(Log10)
KERNSCOPE_USUAL_SIZES(Log2)
KERNSCOPE_USUAL_SIZES(ReGlu)
KERNSCOPE_USUAL_SIZES(Sigmoid)
KERNSCOPE_USUAL_SIZES(Sign)
KERNSCOPE_USUAL_SIZES(Sin)
KERNSCOPE_USUAL_SIZES(Sinh)
KERNSCOPE_USUAL_SIZES(Tan)
KERNSCOPE_USUAL_SIZES(Tanh)
KERNSCOPE_USUAL_SIZES(Trunc)
KERNSCOPE_USUAL_SIZES(Xor)

inline bool GetSwiGLUMaxMinTmpSize(const TensorShape& shape, uint32_t width, uint32_t& maxValue, uint32_t& minValue,
                                   bool = false) {
  return kernscope::sizes::kSwiGLU.of(shape, width).into(maxValue, minValue);
}
KERNSCOPE_TMP_RANGE(GetGeluMaxMinTmpSize, kGelu.of(shape, width), const TensorShape& shape, uint32_t width)
KERNSCOPE_TMP_LIMITS(Gelu, kGelu.of(shape, width), const TensorShape& shape, uint32_t width)
KERNSCOPE_TMP_LIMITS(DropOut, kDropOut.of(shape, width), const TensorShape& shape, uint32_t width, bool)
KERNSCOPE_TMP_RANGE(GetSiluTmpSize, kSilu.of(shape, width), const TensorShape& shape, uint32_t width, bool)
KERNSCOPE_TMP_RANGE(GetSwishTmpSize, kSwish.of(shape, width), const TensorShape& shape, uint32_t width, bool)
KERNSCOPE_TMP_RANGE(GetRoundMaxMinTmpSize, kRound.of(shape, width), KERNSCOPE_PLATFORM, const TensorShape& shape,
                    uint32_t width, bool)
KERNSCOPE_TMP_RANGE(GetPowerMaxMinTmpSize, power(base, exponent, integers, width), const TensorShape& base,
                    const TensorShape& exponent, bool integers, uint32_t width, bool)
KERNSCOPE_TMP_RANGE(GetAscendQuantMaxMinTmpSize, quant(shape), const TensorShape& shape, uint32_t)
KERNSCOPE_TMP_RANGE(GetAscendDequantMaxMinTmpSize, dequant(shape), const TensorShape& shape, uint32_t)
KERNSCOPE_TMP_RANGE(GetAscendAntiQuantMaxMinTmpSize, anti_quant(shape, scales, transposed, result),
                    const TensorShape& shape, const TensorShape& scales, bool transposed, TensorDataType,
                    TensorDataType result)
KERNSCOPE_TMP_LIMITS(AscendAntiQuant, anti_quant(shape, scales, transposed, result), const TensorShape& shape,
                     const TensorShape& scales, bool transposed, TensorDataType, TensorDataType result)

KERNSCOPE_TMP_FACTORS(SwiGLU, kSwiGLU.live_tensors[width == sizeof(float)], 0, uint32_t width)
KERNSCOPE_TMP_FACTORS(Round, kRound.live_tensors[width == sizeof(float)], 0, KERNSCOPE_PLATFORM, uint32_t width)
KERNSCOPE_TMP_FACTORS(Power, !integers && width == 2 ? 14 : (integers ? 6 : 4) + !(base_tensor && exponent_tensor),
                      integers ? 0 : kernscope::kRepeatBytes, bool base_tensor, bool exponent_tensor, bool integers,
                      uint32_t width)
KERNSCOPE_TMP_FACTORS(AscendQuant, 2, 0)
KERNSCOPE_TMP_FACTORS(AscendDequant, shape.GetDimNum() == 1 ? 2 : 1, 72 + shape.GetDim(1), const TensorShape& shape)
KERNSCOPE_TMP_FACTORS(AscendAntiQuant, result != ge::DT_FLOAT16 && scales.GetShapeSize() == 1,
                      scales.GetShapeSize() == 1 ? 0 : anti_quant(shape, scales, transposed, result).least,
                      const TensorShape& shape, const TensorShape& scales, bool transposed, TensorDataType,
                      TensorDataType result)

#define KERNSCOPE_SELECTION_SIZES(Name)                                                                       \
  KERNSCOPE_TMP_RANGE(Get##Name##MaxMinTmpSize, selection(first, second, mask, mask_width, reused),           \
                      const TensorShape& first, const TensorShape& second, uint32_t, const TensorShape& mask, \
                      uint32_t mask_width, bool reused)                                                       \
  KERNSCOPE_TMP_LIMITS(Name, selection(first, second, mask, mask_width, reused), const TensorShape& first,    \
                       const TensorShape& second, uint32_t, const TensorShape& mask, uint32_t mask_width, bool reused)
KERNSCOPE_SELECTION_SIZES(Select)
KERNSCOPE_SELECTION_SIZES(SelectWithBytesMask)

}  // namespace AscendC
