#include "frontends/high_level/statistics/softmax_rounds.h"

namespace kernscope::statistics {
namespace {

using namespace composite;
using Form = Softmax::Form;

constexpr uint32_t kRepeat = kRepeatBytes / sizeof(float);

// Floats for each row of a round.
struct RowSpace {
  uint32_t given;  // when the function makes a tiling of its own
  uint32_t written;
  Events when_ragged = Events::None;  // the scalar unit spreads rows that do not fill a group of 8
  bool in_basic_blocks = false;
  bool equal_rounds = false;  // a shorter last round goes wrong
};

bool follows_tiling(Rows rows, const SoftmaxRounds& rounds) {
  return !rounds.checked || (rounds.rows == rows.count && rounds.columns == rows.pitch);
}

LastRound use_in_rounds(Call& call, const Scratch& scratch, Rows rows, SoftmaxRounds rounds, RowSpace row) {
  if (!row.written || !rows.count) return {rows.count};
  uint32_t step = rounds.step;
  if (!follows_tiling(rows, rounds)) {
    if (!call.require_space(scratch, row.given * sizeof(float))) return {rows.count};
    step = rows_in_round(rows.count, rows.pitch, scratch.bytes / sizeof(float), row.given, rounds.basic);
  }
  if (!call.require(step != 0,
                    "the tiling's `splitM` is 0; the tiling function was not called, or had too little space"))
    return {rows.count};
  call.use(rounds.instead.value_or(scratch), uint64_t{std::min(step, rows.count)} * row.written * sizeof(float));
  const uint32_t last = (rows.count - 1) % step + 1;
  const bool shorter = last < std::min(step, rows.count);
  call.require(
      !row.equal_rounds || !shorter,
      "with `isDataFormatNZ`, this chip's library misplaces the results of a shorter last round; its temporary "
      "space holds %u of the %u rows",
      step, rows.count);
  const bool ragged = step % 8 || last % 8;
  if (ragged) call.synchronize(row.when_ragged);
  call.require(
      !row.in_basic_blocks || (!ragged && rows.pitch % kRepeat == 0),
      "`isBasicBlock` needs rounds of a multiple of 8 rows, whose length is a multiple of 64; this has %u rows of %u",
      last % 8 ? last : step, rows.pitch);
  return {last, shorter};
}

RowSpace space_of(const Softmax& given, Rows rows, const SoftmaxRounds& rounds) {
  const bool basic = rounds.basic;
  const bool halves = given.src.type == DType::F16;
  const Tensor& sums = given.form == Form::Given ? given.in_sum : given.sum;
  const uint32_t lanes = sums.given() ? per_block(sums) : kBlockBytes / sizeof(float);
  const uint32_t columns = rows.pitch;
  const uint32_t copy = halves ? columns : 0;
  const uint32_t flash = floats_for_flash_row(columns, halves, lanes, basic, rows.in_strips);
  const uint32_t usual = copy + lanes + kRepeat;
  if (rows.in_strips && given.form == Form::Logarithm) return {usual, columns + 16, Events::ToScalar};
  if (rows.in_strips) {
    const uint32_t row = given.form == Form::Undivided ? flash : columns + 16;
    return {row, row, given.form == Form::Given ? Events::None : Events::ToScalar};
  }
  // Sums and maxima that are floats are built in their own tensors.
  const uint32_t plain = sums.type == DType::F32 && !basic ? copy + kRepeat : usual;
  switch (given.form) {
    case Form::Given: return {usual, halves ? columns + lanes : 0};
    case Form::Undivided: return {flash, given.update || !given.spread ? flash : plain};
    case Form::Weighted:
      if (given.update) return {2 * columns + 4 * lanes, 2 * columns + 4 * lanes, Events::ThereAndBack};
      return {2 * columns + 2 * lanes, plain};
    default: return {usual, sums.given() || !follows_tiling(rows, rounds) ? plain : copy + rounds.lanes + kRepeat};
  }
}

}  // namespace

bool works_in_basic_blocks(const Softmax& given, Rows rows, const SoftmaxRounds& rounds) {
  return rounds.basic && given.sum.given() && given.spread && !rows.in_strips &&
         (given.form == Form::Plain || given.form == Form::Undivided);
}

LastRound use_for_softmax(Call& call, const Softmax& given, const Scratch& scratch, Rows rows, SoftmaxRounds rounds) {
  RowSpace row = space_of(given, rows, rounds);
  row.in_basic_blocks = works_in_basic_blocks(given, rows, rounds);
  row.equal_rounds = given.form == Form::Logarithm && rows.in_strips;
  rounds.basic |= row.equal_rounds;  // it plans them as for basic blocks in ND
  if (given.form == Form::Plain && given.sum.given() && !rounds.basic && !rows.in_strips &&
      follows_tiling(rows, rounds)) {
    call.require(rounds.lanes == per_block(given.sum), "the tiling's `reduceK` is %u, and %u sums of %s fill a block",
                 rounds.lanes, per_block(given.sum), name_of(given.sum.type));
  }
  return use_in_rounds(call, scratch, rows, rounds, row);
}

LastRound use_for_gradient(Call& call, const Tensor& src, const Scratch& scratch, Rows rows, SoftmaxRounds rounds,
                           bool front) {
  const uint32_t sums = front && src.type == DType::F32 && !rows.in_strips ? 1 : 2;
  const uint32_t row = (src.type == DType::F16 ? 3 : 1) * rows.pitch + sums * per_block(src);
  return use_in_rounds(call, scratch, rows, rounds,
                       {row + kRepeat, row, rows.in_strips ? Events::ToScalar : Events::ThereAndBack});
}

}  // namespace kernscope::statistics
