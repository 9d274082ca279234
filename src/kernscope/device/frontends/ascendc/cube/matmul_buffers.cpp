// What a Matmul object takes of L1 and L0 when it is given its tiling.
#include "abi/matmul.h"
#include "arch/chip.h"
#include "arch/names.h"
#include "compute/matrix/layout.h"
#include "machine/launch.h"

namespace kernscope::cube {
namespace {

using matrix::kSumBytes;

int64_t bytes_of(DType type, int64_t rows, int64_t columns) {
  return std::max<int64_t>(rows, 0) * std::max<int64_t>(columns, 0) * bits_in(type) / 8;
}

// The tiling as one factor sees it. `across` is M for A, and N for B.
struct Side {
  int64_t base_across, single_across, base_k, single_k;
  int64_t depth, step;  // in base blocks: what L1 holds, and what one load brings
  int64_t batches;
};

int64_t batches_in_l1(const MatmulState& state, const Matrix& factor, int64_t batches, int64_t groups) {
  const TCubeTiling& t = state.tiling;
  if (!state.options.whole_batch_in_l1) return 1;
  if (factor.batching == Batching::Normal) return std::max<int64_t>(std::min<int64_t>(batches, t.BatchNum), 1);
  return std::max<int64_t>(t.BatchNum * groups / std::max({t.ALayoutInfoG, t.BLayoutInfoG, 1}), 1);
}

int64_t factor_bytes(const MatmulOptions& options, const Matrix& factor, const Side& side) {
  if (factor.home == Space::L1) return 0;
  if (factor.batching != Batching::None && options.whole_matrix_in_l1) {
    return side.batches *
           bytes_of(factor.type, round_up(side.single_across, kFractalRows), round_up(side.single_k, kFractalRows));
  }
  int64_t blocks = side.depth;
  // Whole steps, in one buffer or two.
  if (options.loads_steps && side.step > 0) blocks = side.step * (side.depth / side.step % 2 ? 1 : 2);
  if (factor.cached_twice) blocks *= 2;
  return std::max<int64_t>(blocks, 0) * bytes_of(factor.type, factor.one_row ? 1 : side.base_across, side.base_k);
}

int64_t bias_and_scale_bytes(const MatmulState& state) {
  const TCubeTiling& t = state.tiling;
  const bool scaled = size_of(state.c.type) == 1 || (!is_float(state.a.type) && state.c.type == DType::F16);
  const int64_t scales = scaled ? bytes_of(DType::U64, 1, t.baseN) : 0;
  if (!t.isBias || !state.options.takes_bias || state.bias.home == Space::L1) return scales;
  if (state.a.batching == Batching::None || !state.options.whole_batch_in_l1)
    return scales + bytes_of(state.bias.type, 1, t.baseN);
  return scales + bytes_of(state.bias.type, t.BatchNum, t.singleCoreN);
}

void check_l0_factors(const MatmulState& state, int64_t kept_k) {
  const TCubeTiling& t = state.tiling;
  const bool doubled = (t.dbL0A - 1) & (t.dbL0B - 1);
  const auto fits = [&](Space space, int64_t bytes) {
    if (bytes * (doubled ? 2 : 1) <= capacity_of(space)) return;
    bad_argument("Init", "the tiling's base block needs %ld bytes of %s%s, which holds %u", bytes * (doubled ? 2 : 1),
                 name_of(space), doubled ? " unless `dbL0A` or `dbL0B` is 1" : "", capacity_of(space));
  };
  fits(Space::L0A, bytes_of(state.a.type, t.baseM, t.baseK));
  fits(Space::L0B, bytes_of(state.b.type, t.baseN, kept_k));
}

int64_t sum_bytes(const MatmulState& state) {
  const TCubeTiling& t = state.tiling;
  const MatmulOptions& options = state.options;
  // With the unit flag, one buffer is written and read at once, and `dbL0C` means nothing.
  const bool doubled =
      options.outer_product || (options.two_columns_of_sums && t.stepN > 1) || (t.dbL0C == 2 && !options.unit_flag);
  return int64_t{std::max(t.baseM, 0)} * std::max(t.baseN, 0) * kSumBytes * (doubled ? 2 : 1);
}

}  // namespace

void take_buffers(MatmulState& state, const PipeMemories& pipe) {
  const TCubeTiling& t = state.tiling;
  const int64_t kept = state.options.sparse ? 2 : 1;
  check_l0_factors(state, t.baseK / kept);

  const bool sums_in_users_tensor = state.c.home == Space::L0C;
  MatmulShare& share = pipe.share;
  if (!std::exchange(share.taken, true)) {
    share.l1_start = pipe.l1.next, share.l0c_start = pipe.l0c.next;
    // The user's later buffers go by what the first tiling states, whatever the objects take.
    pipe.l1.next += std::max(t.shareL1Size, 0);
    if (!sums_in_users_tensor) pipe.l0c.next += std::max(t.shareL0CSize, 0);
  }
  const Identity& self = identity();
  const bool second_half = t.shareMode == 1 && (self.kind == CoreKind::Vector ? self.sub_block : state.sub_block) == 1;
  const uint64_t l1_start = share.l1_start + (second_half ? std::max(t.shareL1Size, 0) / 2 : 0);
  const uint64_t l0c_start = share.l0c_start + (second_half ? std::max(t.shareL0CSize, 0) / 2 : 0);

  const int64_t a =
      factor_bytes(state.options, state.a,
                   {t.baseM, t.singleCoreM, t.baseK, t.singleCoreK, t.depthA1, int64_t{t.stepKa} * t.stepM,
                    batches_in_l1(state, state.a, t.ALayoutInfoB, t.ALayoutInfoG)});
  const int64_t b =
      factor_bytes(state.options, state.b,
                   {t.baseN, t.singleCoreN, t.baseK / kept, t.singleCoreK, t.depthB1, int64_t{t.stepKb} * t.stepN,
                    batches_in_l1(state, state.b, t.BLayoutInfoB, t.BLayoutInfoG)});
  const Place l1 = fixed_buffer("Init", Space::L1, l1_start, a + b + bias_and_scale_bytes(state));
  if (!sums_in_users_tensor) fixed_buffer("Init", Space::L0C, l0c_start, sum_bytes(state));
  if (l1.end > capacity_of(Space::L1)) {
    state.a.staging = state.b.staging = {};
    return;
  }
  state.a.staging = l1, state.b.staging = l1 + a;

  // A device puts buffers at the position TSCM at the top of L1, where they meet the objects' only if L1 is full.
  share.l1_end = std::max(share.l1_end, l1.end);
  if (state.a.home == Space::L1 || state.b.home == Space::L1 || state.bias.home == Space::L1 ||
      self.kind == CoreKind::Vector)
    pipe.l1.next = std::max(pipe.l1.next, share.l1_end);
}

}  // namespace kernscope::cube
