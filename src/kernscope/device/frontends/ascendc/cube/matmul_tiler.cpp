#include "abi/matmul_tiler.h"

#include <algorithm>
#include <cmath>

#include "abi/cube.h"
#include "arch/chip.h"

namespace kernscope::cube {
namespace {

constexpr int64_t kUsualBaseM = 128, kUsualBaseN = 256, kSumBytes = 4;
constexpr int64_t kScaleBytes = 8;
constexpr int64_t kReservedL1Bytes = 128;  // at the top, for the toolkit's own use

int64_t given_or(int64_t given, int64_t otherwise) { return given > 0 ? given : otherwise; }

// One core's part of an axis that `parts` cores share.
int64_t share(const TilingConstraints& constraints, int32_t Extent::* axis, int64_t parts) {
  const int64_t whole = constraints.shape.*axis;
  if (constraints.single.*axis > 0) return constraints.single.*axis;
  const int64_t block = 8 * kBlockBytes / constraints.factor_bits;
  const int64_t unit = given_or(constraints.single_multiple.*axis,
                                given_or(constraints.base.*axis, std::max<int64_t>(block, kFractalRows)));
  const int64_t part = std::max<int64_t>(round_up(divide_up(whole, parts), unit), constraints.least_single.*axis);
  return std::min({part, whole, given_or(constraints.most_single.*axis, whole)});
}

// The least work for the busiest core, then the least to load. Of equals it takes the one that splits M most.
void split_among_cores(const TilingConstraints& constraints, TCubeTiling& tiling) {
  const Extent& shape = constraints.shape;
  double least = INFINITY;
  for (int64_t along_k = constraints.split_k ? constraints.cores : 1; along_k >= 1; --along_k) {
    for (int64_t along_m = constraints.cores / along_k; along_m >= 1; --along_m) {
      const int64_t m = share(constraints, &Extent::m, along_m);
      const int64_t k = share(constraints, &Extent::k, along_k);
      const int64_t n =
          share(constraints, &Extent::n, std::max<int64_t>(constraints.cores / along_k / divide_up(shape.m, m), 1));
      const int64_t blocks = divide_up(shape.m, m) * divide_up(shape.n, n) * divide_up(shape.k, k);
      const bool ragged = shape.m % m || shape.n % n || shape.k % k;  // many kernels have no code for a tail
      const double cost = static_cast<double>(divide_up(blocks, constraints.cores)) * k * (m * n + m + n) *
                          (blocks > constraints.cores ? 16 : 1) * (ragged ? 4 : 1);
      if (cost >= least) continue;
      least = cost;
      tiling.singleCoreM = m, tiling.singleCoreN = n, tiling.singleCoreK = k;
      tiling.usedCoreNum = std::min<int64_t>(blocks, constraints.cores);
    }
  }
}

bool choose_base_block(const TilingConstraints& constraints, TCubeTiling& tiling) {
  const int64_t bits = constraints.factor_bits;
  const int64_t depth_unit = std::max<int64_t>(8 * kBlockBytes / bits, kFractalRows);
  const auto start = [&](int32_t Extent::* axis, int64_t single, int64_t usual, int64_t unit) {
    int64_t wanted = std::min<int64_t>(round_up(single, unit), given_or(constraints.most_base.*axis, usual));
    while (single % unit == 0 && single % wanted && wanted > unit) wanted -= unit;
    return given_or(constraints.base.*axis, std::max<int64_t>(wanted, constraints.least_base.*axis));
  };
  int64_t m = start(&Extent::m, tiling.singleCoreM, kUsualBaseM, kFractalRows);
  int64_t n = start(&Extent::n, tiling.singleCoreN, kUsualBaseN, kFractalRows);
  int64_t most_sums = given_or(constraints.l0c_bytes, capacity_of(Space::L0C)) / kSumBytes;
  if (constraints.result_bytes_in_ub && constraints.ub_bytes > 0 &&
      (constraints.base.m <= 0 || constraints.base.n <= 0)) {
    most_sums = std::min(most_sums, constraints.ub_bytes / constraints.result_bytes_in_ub);
  }
  while (m * n > most_sums) {
    const bool m_free = constraints.base.m <= 0 && m > kFractalRows;
    const bool n_free = constraints.base.n <= 0 && n > kFractalRows;
    if (!m_free && !n_free) return false;
    (n_free && (n > m || !m_free) ? n : m) -= kFractalRows;
  }
  const int64_t deepest = int64_t{capacity_of(Space::L0A)} * 8 / bits / std::max(m, n);
  const int64_t k =
      start(&Extent::k, tiling.singleCoreK, std::max(deepest / 2 / depth_unit, 1l) * depth_unit, depth_unit);
  const int64_t beside_factors =
      kReservedL1Bytes + n * (kSumBytes + kScaleBytes);  // a bias and a scale for each column
  const int64_t l1_bytes = std::min(given_or(constraints.l1_bytes, INT32_MAX), capacity_of(Space::L1) - beside_factors);
  const int64_t l1_blocks = l1_bytes / ((m + n) * k * bits / 8);
  if (k > deepest || l1_blocks == 0 || m % kFractalRows || n % kFractalRows) return false;
  tiling.baseM = m;
  tiling.baseN = n;
  tiling.baseK = k;
  tiling.stepM = tiling.stepN = 1;
  tiling.stepKa = tiling.stepKb = std::clamp<int64_t>(l1_blocks / 2, 1, divide_up(tiling.singleCoreK, k));
  tiling.depthA1 = tiling.depthB1 = std::min<int64_t>(2 * tiling.stepKa, l1_blocks);
  tiling.dbL0A = tiling.dbL0B = 2 * k <= deepest ? 2 : 1;
  tiling.dbL0C = 1;
  tiling.shareL1Size = tiling.depthA1 * (m + n) * k * bits / 8 + (tiling.isBias ? n * kSumBytes : 0);
  tiling.shareL0CSize = m * n * kSumBytes;
  return true;
}

}  // namespace

bool choose_tiling(const TilingConstraints& constraints, TCubeTiling& tiling) {
  if (std::min({constraints.shape.m, constraints.shape.n, constraints.shape.k, constraints.cores}) <= 0) return false;
  split_among_cores(constraints, tiling);
  return choose_base_block(constraints, tiling);
}

}  // namespace kernscope::cube
