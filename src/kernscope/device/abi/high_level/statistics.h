// High-level functions over the rows of a matrix: softmax and normalisation. A tensor that is left out is not used.
#pragma once

#include <optional>

#include "abi/high_level/composite.h"

namespace kernscope::statistics {

// `columns` of each row count, and rows start `pitch` elements apart.
struct Rows {
  uint32_t count;
  uint32_t columns;
  uint32_t pitch;
  bool in_strips = false;  // NZ: strips of 16 columns, one after another
};

// What a softmax's tiling says, and the switches that bear on its rounds.
struct SoftmaxRounds {
  uint32_t rows = 0, columns = 0, step = 0, lanes = 0;  // `srcM`, `srcK`, `splitM` and `reduceK`
  bool basic = false;                                   // `isBasicBlock`
  bool checked = true;                  // a tiling for another shape is replaced by one that fits the space
  std::optional<Scratch> instead = {};  // it plans by the space that it is given, and then works here
};

// The rows of a round, when `floats` of space are shared out at `each` for a row.
constexpr uint32_t rows_in_round(uint32_t rows, uint32_t columns, uint32_t floats, uint32_t each, bool basic,
                                 uint32_t group = 8) {
  uint32_t step = floats / each < rows ? floats / each : rows;
  if (basic && step > 8 && rows % 8 == 0) {
    for (step -= step % 8; rows % step;) step -= 8;
    while (step * columns >= 16384) step /= 2;
  }
  return step < rows && step > group ? step / group * group : step;
}
// The floats that a row of flash attention's softmax is given. `lanes` of its sums fill a block.
constexpr uint32_t floats_for_flash_row(uint32_t columns, bool halves, uint32_t lanes, bool basic, bool in_strips) {
  if (in_strips) return columns + 3 * 16;
  return 64 + lanes + (halves ? columns + (basic ? 0 : lanes) : 0);
}

struct Softmax {
  enum class Form : uint8_t {
    Plain,
    Logarithm,
    Given,      // from `in_sum` and `in_max`
    Undivided,  // exp(x - max), as flash attention wants it
    Weighted,   // divided by the sum so far; the factor is the earlier part's share of that sum
  };

  Form form;
  Tensor dst, sum, max, src;
  Tensor factor = {}, in_sum = {}, in_max = {}, row_max = {};
  bool update = false;
  bool spread = true;  // a row's sum and maximum each fill a block
};
void softmax(const char* api, const Softmax& call, const Scratch& scratch, Rows rows, SoftmaxRounds rounds);
// Flash attention's softmax of rows that are first shifted towards their means, so that half does not overflow.
struct Shifting {
  Tensor mean, in_mean;
  uint32_t loops, parts;
  float alpha;
};
void shifted_softmax(const Softmax& call, const Shifting& shifting, const Scratch& scratch, Rows rows, uint32_t step);
// With `front`, only the rows' sums of grad * src.
void softmax_gradient(const char* api, const Tensor& dst, const Tensor& grad, const Tensor& src, const Scratch& scratch,
                      Rows rows, SoftmaxRounds rounds, bool front);
// Sets to `to` each row whose maximum has the bits `from`; true if there is one.
bool adjust_rows(const Tensor& result, const Tensor& max, uint32_t from, float to, Rows rows, uint32_t max_step);

// What a norm's tiling, and its switches, say of its rounds.
struct NormRounds {
  uint32_t step;    // the elements of a round; 0 in a tiling that was never filled
  uint64_t floats;  // of temporary space
  Events events = Events::None;
  bool reuses_sources = false;
  // Normalize's own step, which fits its rounds to the space that follows `after` floats.
  struct Last {
    uint32_t after;
    bool widens_weights;
  };
  std::optional<Last> last = {};
};

struct Normalization {
  // What becomes of the padding of the rows. A sum is divided by the length without it in every case.
  enum class Padding : uint8_t {
    Carried,  // normalised like the rest, and left out of the sums
    Summed,   // part of the mean and of the variance too
    Zeroed,   // 0 in the result
    InMean,   // the same, and part of the mean
  };

  Tensor dst, src, gamma, beta;
  float epsilon;
  Tensor mean = {}, variance = {}, rstd = {};  // results, one for each group
  Tensor in_mean = {}, in_variance = {};
  Tensor residual = {};  // the source is then alpha * src + residual
  float alpha = 1;
  bool centred = true;
  uint32_t rows_in_group = 1;  // above 1, gamma and beta have an element for each row of `channels`
  uint32_t channels = 0;
  bool by_columns = false;  // each column is a group, and gamma and beta have an element for each row
  Padding padding = Padding::Carried;
};
void normalize(const char* api, const Normalization& call, const Scratch& scratch, Rows rows, NormRounds rounds);

struct NormGradient {
  Tensor dx, scaled, dy, x, variance, mean, gamma;
  float epsilon;
};
void normalization_gradient(const NormGradient& call, const Scratch& scratch, Rows rows, NormRounds rounds);
void scale_gradients(const Tensor& dgamma, const Tensor& dbeta, const Tensor& scaled, const Tensor& dy,
                     const Scratch& scratch, Rows rows, NormRounds rounds);

struct Moments {
  Tensor mean, variance;
};
void welford_update(const Moments& out, const Moments& in, const Tensor& x, const Scratch& scratch, uint32_t length,
                    uint32_t computed, float weight, bool reuse_source);
// Lane `i` has seen `counts[i]` values, or without them `head_count` for the first `head` lanes and then `tail_count`.
struct WelfordLanes {
  Tensor counts;
  uint32_t length, head, head_count, tail_count;
  float weight, variance_weight;
};
void welford_finalize(const Moments& out, const Moments& in, const Scratch& scratch, const WelfordLanes& lanes);

}  // namespace kernscope::statistics
