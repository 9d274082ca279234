// The high-level changes of layout: attention's transposes, and the formats of 3D convolutions.
#pragma once

#include "abi/high_level/shaping.h"
#include "ascendc/high_level/arguments.h"
#include "ascendc/layout.h"
#include "ascendc/vector_rearrange.h"
#include "kernel_tiling/high_level.h"

namespace kernscope::shaping {

inline constexpr uint32_t kSide = 16;
constexpr uint32_t sides_in(uint32_t length) { return divide_up(length, kSide); }

// A fractal's worth of temporary space, in bytes, is `fractal`.
inline Rearrangement attention_transpose(AscendC::TransposeType type, const ConfusionTransposeTiling& tiling,
                                         uint32_t fractal) {
  using enum AscendC::TransposeType;
  enum : uint32_t { kBatch, kHead, kRow, kColumn, kMerged };
  const uint32_t batches = tiling.param1, heads = tiling.param2, columns = tiling.param3;
  const uint32_t rows = type <= TRANSPOSE_NZ2NZ_0213         ? tiling.param4
                        : type == TRANSPOSE_NZ2NZ_012_WITH_N ? tiling.param7 * kSide
                                                             : tiling.param6 * kSide;
  const Axis batch{kBatch, batches}, head{kHead, heads}, row{kRow, rows};
  const Axis strip{kColumn, sides_in(columns), kSide}, lane{kColumn, kSide};
  const Axis merged_strip{kMerged, sides_in(heads * columns), kSide}, merged_lane{kMerged, kSide};
  const Axes by_heads = {batch, head, strip, row, lane};
  const Axes merged = {batch, merged_strip, row, merged_lane};
  const auto between = [&](const Axes& from, const Axes& to, uint64_t bytes) {
    return Rearrangement{{batches, heads, rows, columns}, from, to, columns, bytes};
  };
  // A piece lies transposed in 16 lines, which are as far apart as the tiling had room for.
  const uint32_t line = tiling.param7;
  const uint64_t spread = ((kSide - 1) * line + std::min(line, rows)) * (fractal / (kSide * kSide));
  switch (type) {
    case TRANSPOSE_NZ2ND_0213: return between(by_heads, {batch, row, head, strip, lane}, spread);
    case TRANSPOSE_NZ2NZ_0213: return between(by_heads, {batch, row, strip, head, lane}, spread);
    case TRANSPOSE_NZ2NZ_012_WITH_N: return between(merged, by_heads, 2 * fractal);
    case TRANSPOSE_NZ2ND_012_WITH_N: return between(merged, {batch, head, row, strip, lane}, 2 * fractal);
    case TRANSPOSE_NZ2ND_012_WITHOUT_N: return between(by_heads, {batch, row, merged_strip, merged_lane}, 2 * fractal);
    default: return between(by_heads, merged, 2 * fractal);
  }
}

inline void transpose(const char* api, const Tensor& dst, const Tensor& src, const Scratch& scratch,
                      AscendC::TransposeType type, const ConfusionTransposeTiling& tiling) {
  using enum AscendC::TransposeType;
  constexpr TypeSet kTypes = type_set(DType::I16, DType::U16, DType::F16, DType::I32, DType::U32, DType::F32);
  if (type == TRANSPOSE_TYPE_NONE || type > TRANSPOSE_ND2ND_ONLY) {
    return bad_argument(api, "on this chip `transposeType` is from `TRANSPOSE_NZ2ND_0213` to `TRANSPOSE_ND2ND_ONLY`");
  }
  if (type != TRANSPOSE_ND2ND_ONLY) {
    const uint32_t fractal = kSide * kSide * size_of(src.type);
    Rearrangement how = attention_transpose(type, tiling, fractal);
    how.begins_with_barrier = true;
    return rearrange(api, dst, src, scratch, how, kTypes, false);
  }
  const Axis row{0, tiling.param1}, column{1, tiling.param2};
  if (row.size % kSide || column.size % kSide) {
    return bad_argument(api, "the shape is %u x %u; both must be multiples of 16", row.size, column.size);
  }
  rearrange(api, dst, src, scratch, {{row.size, column.size, 1, 1}, {row, column}, {column, row}}, kTypes, false);
}

// `shape` is that of the side that is NCDHW, whose planes are padded to whole blocks.
inline void convert_volume(const Tensor& dst, const Tensor& src, const Scratch& scratch,
                           AscendC::TransDataConfig config, std::array<uint32_t, 5> shape) {
  using enum AscendC::DataFormat;
  enum : uint32_t { kImage, kChannel, kDepth, kPixel };
  const auto [images, channels, depths, height, width] = shape;
  const Axis image{kImage, images}, depth{kDepth, depths}, pixel{kPixel, height * width};
  const Axis group{kChannel, sides_in(channels), kSide}, lane{kChannel, kSide};
  const Axes plain = {image, {kChannel, channels}, depth, {kPixel, sides_in(pixel.size) * kSide}};
  const bool from_plain = config.srcFormat == NCDHW;
  const bool fractal = (from_plain ? config.dstFormat : config.srcFormat) != NDC1HWC0;
  const Axes packed = !fractal ? Axes{image, depth, group, pixel, lane}
                               : Axes{depth, group, pixel, {kImage, sides_in(images) * kSide}, lane};
  const Rearrangement how = {{images, channels, depths, pixel.size},
                             from_plain ? plain : packed,
                             from_plain ? packed : plain,
                             0,
                             space_for_volume(images, channels, depths, pixel.size, from_plain, fractal),
                             from_plain || fractal};
  rearrange("TransData", dst, src, scratch, how, type_set(DType::I16, DType::U16, DType::F16, DType::BF16), from_plain);
}

template <class Layout>
std::array<uint32_t, 5> volume_of(const Layout& layout) {
  return std::apply([](auto... extents) { return std::array{static_cast<uint32_t>(extents)...}; }, layout.GetShape());
}

}  // namespace kernscope::shaping

namespace AscendC {

template <class SourceLayout, class TargetLayout>
struct TransDataParams {
  SourceLayout srcLayout;
  TargetLayout dstLayout;
};

#define KERNSCOPE_TRANSPOSE(Name, TMP, scratch)                                                      \
  template <class T>                                                                                 \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, TMP() TransposeType transposeType, \
            const ConfusionTransposeTiling& tiling) {                                                \
    using namespace kernscope;                                                                       \
    shaping::transpose(#Name, plain(dst), plain(src), scratch, transposeType, tiling);               \
  }
#define KERNSCOPE_TRANSPOSES(TMP, scratch)                                                                          \
  KERNSCOPE_TRANSPOSE(Transpose, TMP, scratch)                                                                      \
  KERNSCOPE_TRANSPOSE(ConfusionTranspose, TMP, scratch)                                                             \
  template <const TransDataConfig& config, class T, class U, class S>                                               \
  void TransData(const LocalTensor<T>& dst, const LocalTensor<T>& src, TMP() const TransDataParams<U, S>& params) { \
    using namespace kernscope;                                                                                      \
    constexpr bool kFromPlain = config.srcFormat == DataFormat::NCDHW;                                              \
    constexpr DataFormat kPacked = kFromPlain ? config.dstFormat : config.srcFormat;                                \
    static_assert((kFromPlain || config.dstFormat == DataFormat::NCDHW) && kPacked > DataFormat::NCDHW,             \
                  "`TransData` converts between NCDHW and either NDC1HWC0 or FRACTAL_Z_3D");                        \
    const auto& layout = std::get<kFromPlain ? 0 : 1>(std::tie(params.srcLayout, params.dstLayout));                \
    shaping::convert_volume(plain(dst), plain(src), scratch, config, shaping::volume_of(layout));                   \
  }
KERNSCOPE_BOTH_FORMS(KERNSCOPE_TRANSPOSES)

}  // namespace AscendC
