#include "compute/matrix/product.h"

#include <limits>

#include "compute/undefined.h"

namespace kernscope::matrix {
namespace {

#ifdef __AVX__
constexpr uint32_t kLanes = 8;
#else
constexpr uint32_t kLanes = 4;
#endif
using Lanes = float __attribute__((vector_size(kLanes * sizeof(float)), aligned(alignof(float))));

// Sums are made in registers, for this many rows of a strip and this much of k at a time. Over so short a stretch a
// float holds any sum of int8_t products exactly, so one loop serves every type.
constexpr uint32_t kTileRows = 4;
constexpr uint32_t kTileDepth = 128;
constexpr uint32_t kTileSums = kTileRows * kFractalRows;

// Products of 16-bit floats are exact, so fusing them with the sum changes nothing.
__attribute__((optimize("fp-contract=fast"))) void multiply_tile(float* sums, const float* left, uint64_t pitch,
                                                                 const float* right, uint32_t depth) {
  constexpr uint32_t kAcross = kFractalRows / kLanes;
  Lanes held[kTileRows * kAcross] = {};
  for (uint32_t at = 0; at < depth; ++at) {
    const auto* row = reinterpret_cast<const Lanes*>(right + at * kFractalRows);
#pragma GCC unroll 16
    for (uint32_t each = 0; each < kTileRows * kAcross; ++each) {
      held[each] += left[each / kAcross * pitch + at] * row[each % kAcross];
    }
  }
#pragma GCC unroll 16
  for (uint32_t each = 0; each < kTileRows * kAcross; ++each) reinterpret_cast<Lanes*>(sums)[each] = held[each];
}

void add_tile(float* sums, const float* tile) {
  for (uint32_t at = 0; at < kTileSums; ++at) sums[at] += tile[at];
}

void add_tile(int32_t* sums, const float* tile) {
  for (uint32_t at = 0; at < kTileSums; ++at) {
    sums[at] = std::clamp<int64_t>(int64_t{sums[at]} + static_cast<int32_t>(tile[at]), INT32_MIN, INT32_MAX);
  }
}

std::vector<float> widened(const Values& values, DType type, Hf32 hf32) {
  constexpr uint32_t kDropped = 12;
  std::vector<float> floats = floats_of(values, type);
  if (type != DType::F32 || hf32 == Hf32::Off) return floats;
  for (float& value : floats) {
    const uint32_t bits = std::bit_cast<uint32_t>(value);
    const uint32_t bias = (1 << (kDropped - 1)) - 1 + (hf32 == Hf32::TiesAway || bits >> kDropped & 1);
    if (value == value) value = std::bit_cast<float>((bits + bias) >> kDropped << kDropped);
  }
  return floats;
}

// One factor as lines along k: the rows of the left one, or the columns of the right one.
struct Lines {
  const Values& values;
  const std::vector<float>& floats;
  uint64_t count;
  uint64_t interleaved;  // how many lines lie side by side

  uint64_t index(uint64_t line, uint64_t at) const {
    return (line / interleaved * (floats.size() / count) + at) * interleaved + line % interleaved;
  }

  bool zero_at(uint64_t at, uint64_t used) const {
    for (uint64_t line = 0; line < used; ++line) {
      if (floats[index(line, at)] != 0 || values.origin(index(line, at))) return false;
    }
    return true;
  }
};

// What is undefined in each line. An integer that only meets zeros spoils nothing; a float may be a NaN.
std::vector<Origin> line_origins(const Lines& lines, const Lines& other, uint64_t other_used, const Factors& factors) {
  std::vector<Origin> origins(lines.count);
  for (uint64_t at = 0; at < factors.k && !lines.values.all_defined(); ++at) {
    if (!is_float(factors.type) && other.zero_at(at, other_used)) continue;
    for (uint64_t line = 0; line < lines.count; ++line) {
      if (!origins[line]) origins[line] = lines.values.origin(lines.index(line, at));
    }
  }
  return origins;
}

// A sum in the padding stays merely undefined: it is no result, so nothing was mixed into one.
void follow_undefined(Site site, Values& sums, const Factors& factors, const Lines& left, const Lines& right) {
  if (sums.all_defined() && left.values.all_defined() && right.values.all_defined()) return;
  const std::vector<Origin> by_row = line_origins(left, right, factors.n, factors);
  const std::vector<Origin> by_column = line_origins(right, left, factors.m, factors);
  Origin last = kDefined;
  Origin last_mixed = kDefined;
  for (uint64_t column = 0; column < right.count; ++column) {
    for (uint64_t row = 0; row < left.count; ++row) {
      const uint64_t index = (column / kFractalRows * left.count + row) * kFractalRows + column % kFractalRows;
      const Origin origin = sums.origin(index) ?: by_row[row] ?: by_column[column];
      if (!origin) continue;
      if (origin != last) last_mixed = combine(site, origin, kDefined);
      last = origin;
      sums.set_origin(index, row < factors.m && column < factors.n ? last_mixed : origin);
    }
  }
}

}  // namespace

void accumulate(Site site, Values& sums, const Factors& factors) {
  const std::vector<float> left = widened(factors.left, factors.type, factors.hf32);
  const std::vector<float> right = widened(factors.right, factors.type, factors.hf32);
  const uint64_t height = round_up(factors.m, kFractalRows);
  const uint64_t width = round_up(factors.n, kFractalRows);
  const uint64_t left_pitch = left.size() / height;
  const uint64_t right_pitch = right.size() / width;
  for (uint32_t first = 0; first < factors.k; first += kTileDepth) {
    for (uint64_t column = 0; column < width; column += kFractalRows) {
      for (uint64_t row = 0; row < height; row += kTileRows) {
        float tile[kTileSums];
        multiply_tile(tile, &left[row * left_pitch + first], left_pitch,
                      &right[column * right_pitch + first * kFractalRows], std::min(kTileDepth, factors.k - first));
        const uint64_t at = column * height + row * kFractalRows;
        if (is_float(factors.type)) {
          add_tile(sums.data<float>() + at, tile);
        } else {
          add_tile(sums.data<int32_t>() + at, tile);
        }
      }
    }
  }
  follow_undefined(site, sums, factors, {factors.left, left, height, 1}, {factors.right, right, width, kFractalRows});
}

void saturate_sums(DType factor, Values& sums) {
  constexpr float kLargest = std::numeric_limits<float>::max();
  for (uint64_t index = 0; is_float(factor) && index < sums.count(); ++index) {
    float& sum = sums.data<float>()[index];
    sum = sum == sum ? std::clamp(sum, -kLargest, kLargest) : 0;
  }
}

void spread_bias(Values& sums, const Values& bias) {
  const Values row = resized(bias, bias.bytes(), round_up(bias.bytes(), kSumRowBytes));
  const uint64_t height = sums.bytes() / row.bytes();
  for (uint64_t at = 0; at < sums.bytes(); at += kSumRowBytes) {
    copy_bytes(sums, at, row, at / kSumRowBytes / height * kSumRowBytes, kSumRowBytes);
  }
}

Values expanded(const Values& kept, const Values& indices) {
  Values full(2 * kept.bytes(), 1);
  for (uint64_t at = 0; at < kept.bytes(); ++at) {
    // Of four elements, the first that is kept is one of the first three, and the second one of the last three.
    const uint64_t choice = indices.data<uint8_t>()[at / 4] >> at % 4 * 2 & 3;
    const uint64_t place = at / 2 * 4 + std::min<uint64_t>(choice + at % 2, 3);
    full.data<int8_t>()[place] += kept.data<int8_t>()[at];
    if (const Origin origin = kept.origin(at) ?: indices.origin(at / 4)) full.set_origin(place, origin);
  }
  return full;
}

}  // namespace kernscope::matrix
