// Temporary space and tilings for sorting and for attention's transposes.
#pragma once

#include <cstring>
#include <vector>

#include "tiling/temporary/range.h"

#ifndef KERNSCOPE_TOOLKIT  // whose library has these
#include "kernel_tiling/sorting.h"
#endif

namespace kernscope::sizes {

inline Range sort(const ge::Shape& shape, ge::DataType values, ge::DataType indices, bool reused, const auto& config) {
  if (config.type == decltype(config.type)::MERGE_SORT) return {8 * static_cast<uint64_t>(shape.GetShapeSize())};
  const uint64_t value = reused ? 0 : width_of(values), index = reused ? 0 : width_of(indices);
  // The config that a toolkit's kernels see does not have the last two fields.
  bool has_indices = false, makes_indices = false;
  if constexpr (requires { config.hasSrcIndex; }) {
    has_indices = config.hasSrcIndex;
    makes_indices = config.hasDstIndex && !has_indices;
  }
  uint64_t each = 7 + value + (has_indices ? index : makes_indices ? 4 : 0);
  if (width_of(values) == 1) each = makes_indices ? 5 : 7;
  return {round_up(shape.GetShapeSize(), 32) * each + 512};
}

// Types 1 and 2 swap two axes, 3 to 6 split or merge the heads, and 7 is a plain transpose.
inline Range transpose(const ge::Shape& shape, uint64_t width, uint32_t type) {
  const uint64_t fractal = 256 * width;
  if (type <= 2) return {fractal, divide_up(shape.GetDim(2), 16) * fractal};
  return {type <= 6 ? 2 * fractal : 0};
}

// The tiling's fields have numbers for names. These are their values, in order.
inline std::vector<uint64_t> transpose_fields(const ge::Shape& shape, uint64_t space, uint64_t width, uint32_t type) {
  const uint64_t lanes = kBlockBytes / width, batches = shape.GetDim(0), heads = shape.GetDim(1);
  if (type > 6) return {lanes, batches, heads, batches / 16, batches, heads / lanes};
  const uint64_t columns = shape.GetDim(3), merged = heads * columns;
  const uint64_t rows = round_up(shape.GetDim(2), 16), padded = round_up(columns, 16), all = round_up(merged, 16);
  const uint64_t strips = padded / 16, strip = rows * 16, by_heads = heads * rows * padded, blocks = 16 / lanes;
  if (type <= 2) {
    const uint64_t piece = std::max<uint64_t>(space / width / 256, 1) * 256, pieces = strip / piece;
    return {lanes,    batches,        heads,         padded,
            rows,     strips,         piece,         piece / 16,
            strip,    pieces,         strip % piece, rows * padded,
            by_heads, heads * padded, heads * 16,    piece / 16 * pieces * heads * padded};
  }
  if (type == 3) {
    return {lanes, batches, heads,  columns,          blocks, merged,         all / 16, rows / 16, all,
            rows,  strips,  padded, padded - columns, strip,  heads * strips, by_heads, all * rows};
  }
  if (type == 4) {
    return {lanes,         batches,     heads,          columns,          merged,     all / 16,
            rows / 16,     strips,      padded,         padded - columns, strip,      heads * strips,
            rows * padded, padded * 16, padded * lanes, by_heads,         all * rows, blocks};
  }
  return {lanes, batches, heads,    columns,     merged,   all / 16,   rows / 16, strips,
          all,   strip,   all * 16, all * lanes, by_heads, all * rows, blocks};
}

}  // namespace kernscope::sizes

namespace AscendC {

// Sort merges through a second copy of its 8-byte records.
inline uint32_t GetSortTmpSize(KERNSCOPE_PLATFORM, uint32_t elemCount, uint32_t) { return 8 * elemCount; }
inline uint32_t GetConcatTmpSize(KERNSCOPE_PLATFORM, uint32_t, uint32_t) { return 0; }
KERNSCOPE_TMP_RANGE(GetSortMaxMinTmpSize, sort(shape, values, indices, reused, config), const TensorShape& shape,
                    TensorDataType values, TensorDataType indices, bool reused, const auto& config)

#define KERNSCOPE_TRANSPOSE_TILING(Name)                                                                              \
  KERNSCOPE_TMP_RANGE(Get##Name##MaxMinTmpSize, transpose(shape, width, type), const TensorShape& shape,              \
                      uint32_t width, uint32_t type)                                                                  \
  void Get##Name##TilingInfo(const TensorShape& shape, uint32_t space, uint32_t width, uint32_t type, auto& tiling) { \
    const std::vector<uint64_t> wide = kernscope::sizes::transpose_fields(shape, space, width, type);                 \
    const std::vector<uint32_t> fields(wide.begin(), wide.end());                                                     \
    memcpy(&tiling.param0, fields.data(), fields.size() * sizeof(uint32_t));                                          \
  }
KERNSCOPE_TRANSPOSE_TILING(Transpose)
KERNSCOPE_TRANSPOSE_TILING(ConfusionTranspose)

void GetConfusionTransposeOnlyTilingInfo(const TensorShape& shape, uint32_t space, uint32_t width, auto& tiling) {
  GetTransposeTilingInfo(shape, space, width, 7, tiling);
}

}  // namespace AscendC
