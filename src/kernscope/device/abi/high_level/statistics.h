// High-level functions over the rows of a matrix: softmax and normalisation. A tensor that is left out is not used.
#pragma once

#include "abi/high_level/composite.h"

namespace kernscope::statistics {

// `columns` of each row count, and rows start `pitch` elements apart.
struct Rows {
  uint32_t count;
  uint32_t columns;
  uint32_t pitch;
  bool in_strips = false;  // NZ: strips of 16 columns, one after another
};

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
void softmax(const char* api, const Softmax& call, const Scratch& scratch, Rows rows);
// Flash attention's softmax of rows that are first shifted towards their means, so that half does not overflow.
struct Shifting {
  Tensor mean, in_mean;
  uint32_t loops, parts;
  float alpha;
};
void shifted_softmax(const Softmax& call, const Shifting& shifting, const Scratch& scratch, Rows rows);
// With `front`, only the rows' sums of grad * src.
void softmax_gradient(const char* api, const Tensor& dst, const Tensor& grad, const Tensor& src, const Scratch& scratch,
                      Rows rows, bool front);
// Sets to `to` each row whose maximum has the bits `from`; true if there is one.
bool adjust_rows(const Tensor& result, const Tensor& max, uint32_t from, float to, Rows rows, uint32_t max_step);

struct Normalization {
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
};
void normalize(const char* api, const Normalization& call, const Scratch& scratch, Rows rows);

struct NormGradient {
  Tensor dx, scaled, dy, x, variance, mean, gamma;
  float epsilon;
};
void normalization_gradient(const NormGradient& call, const Scratch& scratch, Rows rows);
void scale_gradients(const Tensor& dgamma, const Tensor& dbeta, const Tensor& scaled, const Tensor& dy,
                     const Scratch& scratch, Rows rows);

struct Moments {
  Tensor mean, variance;
};
void welford_update(const Moments& out, const Moments& in, const Tensor& x, const Scratch& scratch, uint32_t length,
                    uint32_t computed, float weight);
// Lane `i` has seen `counts[i]` values, or without them `head_count` for the first `head` lanes and then `tail_count`.
struct WelfordLanes {
  Tensor counts;
  uint32_t length, head, head_count, tail_count;
  float weight;
};
void welford_finalize(const Moments& out, const Moments& in, const Scratch& scratch, const WelfordLanes& lanes);

}  // namespace kernscope::statistics
