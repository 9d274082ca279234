#include "abi/high_level/statistics.h"
#include "abi/sync.h"
#include "compute/numbers.h"
#include "frontends/high_level/composite/call.h"
#include "frontends/high_level/statistics/softmax_rounds.h"

namespace kernscope::statistics {
namespace {

using namespace composite;
using Form = Softmax::Form;

constexpr uint32_t kStrip = 16;

// A value for each row, repeated `width` times.
struct Column {
  Column(Call& call, const char* role, const Tensor& tensor, uint32_t rows, uint32_t width, bool result)
      : width(width) {
    if (tensor.given())
      operand = result ? call.write(role, tensor, rows * width) : call.read(role, tensor, rows * width);
  }

  // The first of each row's copies, undefined if any of them is.
  Reals get(const Work& work) const {
    const Reals copies = work.reals(operand);
    Reals values;
    for (size_t at = 0; at < copies.size(); ++at) {
      if (at % width == 0) values.push_back(copies[at]);
      if (!values.back().origin) values.back().origin = copies[at].origin;
    }
    return values;
  }

  void put(Work& work, const Reals& values) const { put(work, values, 1); }
  // Each row has `lanes` values, which take turns.
  void put(Work& work, const Reals& values, uint32_t lanes) const {
    Reals repeated(values.size() / lanes * width);
    for (size_t at = 0; at < repeated.size(); ++at) repeated[at] = values[at / width * lanes + at % width % lanes];
    work.put(operand, repeated);
  }

  Operand operand = Operand::None;
  uint32_t width;
};

// An operand with the shape of the source. Its values come and go row by row, whatever its layout.
struct Matrix {
  Matrix(Call& call, const char* role, const Tensor& tensor, Rows rows, bool result) : rows(rows) {
    const Grid grid = rows.in_strips ? Grid(rows.count * rows.pitch) : Grid(rows.count, rows.columns, rows.pitch);
    if (tensor.given()) operand = result ? call.write(role, tensor, grid) : call.read(role, tensor, grid);
  }

  Reals get(const Work& work) const {
    Reals stored = work.reals(operand);
    if (!rows.in_strips) return stored;
    Reals values(size_t{rows.count} * rows.columns);
    for (size_t index = 0; index < values.size(); ++index) values[index] = stored[in_strips(index)];
    return values;
  }

  void put(Work& work, const Reals& values) const {
    if (!rows.in_strips) return work.put(operand, values);
    Reals stored(size_t{rows.count} * rows.pitch, Real{0, kUnwritten});
    for (size_t index = 0; index < values.size(); ++index) stored[in_strips(index)] = values[index];
    work.put(operand, stored);
  }

  size_t in_strips(size_t index) const {
    const size_t column = index % rows.columns;
    return (column / kStrip * rows.count + index / rows.columns) * kStrip + column % kStrip;
  }

  Operand operand = Operand::None;
  Rows rows;
};

// Moves each of a row's parts by `gain` times its distance from the row's mean, which is returned.
Real shift_parts(Reals& row, uint32_t parts, float gain) {
  // The device adds the row's tail to the parts by lanes: past 512 elements, each 8 go to the next part in turn.
  constexpr size_t kHead = 512;
  const size_t length = row.size() / parts;
  Reals means(parts);
  for (size_t at = 0; at < row.size(); ++at) {
    Real& mean = means[at < kHead ? at / (kHead / parts) : at / 8 % parts];
    mean = mean + row[at] / static_cast<float>(length);
  }
  const Real whole = sum_of(means) / static_cast<float>(parts);
  for (size_t at = 0; at < row.size(); ++at) row[at] = row[at] - (whole - means[at / length]) * gain;
  return whole;
}

void check_rows(Call& call, const Tensor& src, Rows rows) {
  call.require_type(src, kHalfOrFloat);
  call.require(rows.count && rows.columns,
               "the shape is empty; pass a `SoftMaxShapeInfo`, or call `SetShapeInfo` on `src`");
  call.require(rows.columns <= rows.pitch, "`oriSrcK` is %u, which is more than `srcK`, %u", rows.columns, rows.pitch);
  call.require_whole_blocks("srcK", src, rows.pitch);
  call.require(!rows.in_strips || rows.pitch % kStrip == 0, "`srcK` is %u; in NZ it is a multiple of 16", rows.pitch);
}

struct Operands {
  Operand src, in_sum, in_max, dst, sum;
};

// In NZ, only a shorter last round ends without a barrier.
void state_edges_in_strips(Call& call, const Softmax& given, LastRound last, const Operands& of) {
  const bool scales = given.form == Form::Given;
  const bool halves = given.src.type == DType::F16;
  call.open_with(
      {{of.src, of.in_max, only_if(!(scales && halves), of.in_sum)}, {only_if(scales && !halves, of.dst)}, kAllSpace});
  if (last.shorter) call.end_with({.writes = {given.update ? of.sum : of.dst}, .space = kAllSpace});
}

// Most forms in ND begin with a barrier, and end without one.
void state_edges(Call& call, const Softmax& given, bool basic, const Operands& of) {
  const bool halves = given.src.type == DType::F16;
  const Edge copying = {.reads = {of.src}, .space = kAllSpace};
  const Edge narrowing = {.writes = {of.dst}, .space = kAllSpace};
  const Edge dividing = halves || !given.sum.given() ? narrowing : Edge{{of.sum}, {of.dst}};

  switch (given.form) {
    case Form::Given:
      if (halves) return;
      call.open_with({{of.src, of.in_max}, {of.dst}});
      return call.end_with({{of.in_sum}, {of.dst}});
    case Form::Undivided:
      if (basic && halves && !given.update) call.open_with(copying);
      if (given.spread) call.end_with({{only_if(basic && !halves, of.in_sum)}, {of.sum}, kAllSpace});
      return;
    case Form::Weighted:
      if (!given.update) return call.end_with(dividing);
      if (halves) call.open_with(copying);
      return;
    case Form::Logarithm:
      if (halves) call.end_with(narrowing);
      return;
    default:
      if (halves || !basic) call.end_with(dividing);
  }
}

}  // namespace

void softmax(const char* api, const Softmax& given, const Scratch& scratch, Rows rows, SoftmaxRounds rounds) {
  Call call(api);
  check_rows(call, given.src, rows);
  call.require(given.form != Form::Logarithm || !rows.in_strips || given.src.type == DType::F16,
               "with `isDataFormatNZ` and float, this chip's library never reads `src`; use half, or ND");
  const bool basic = works_in_basic_blocks(given, rows, rounds);
  // Padding is left out of the sums and maxima, except in basic blocks, and is computed like the rest.
  const uint32_t counted = basic ? rows.pitch : rows.columns;
  if (!rows.in_strips) rows.columns = rows.pitch;
  const bool carried = given.update || given.form == Form::Given;
  const auto column = [&](const char* role, const Tensor& tensor, bool result, bool used = true) {
    return Column(call, role, used ? tensor : Tensor{}, rows.count,
                  given.spread && tensor.given() ? per_block(tensor) : 1, result);
  };
  const Matrix src(call, "src", given.src, rows, false);
  const Column in_sum = column("inSum", given.in_sum, false, carried);
  const Column in_max = column("inMax", given.in_max, false, carried);
  const Matrix dst(call, "dst", given.dst, rows, true);
  const Column sum = column("sum", given.sum, true);
  const Column max = column("max", given.max, true);
  const Column factor = column("expMax", given.factor, true, given.update);
  const Column row_max = column("outReduceMax", given.row_max, true);
  call.apart_or_same(dst.operand, {src.operand});
  const LastRound last = use_for_softmax(call, given, scratch, rows, rounds);
  const Operands operands = {src.operand, in_sum.operand, in_max.operand, dst.operand, sum.operand};
  rows.in_strips ? state_edges_in_strips(call, given, last, operands) : state_edges(call, given, basic, operands);
  const bool floats = given.src.type == DType::F32;
  // In basic blocks, flash attention's softmax of floats works in one of its sources.
  if (basic && floats && given.form == Form::Undivided)
    given.update ? call.consume(in_sum.operand, sum.operand) : call.consume(src.operand, dst.operand);
  call.run([=, form = given.form, update = given.update](Work& work) {
    const Reals x = src.get(work);
    const Reals old_sums = work.reals(in_sum.operand);
    const Reals old_maxima = work.reals(in_max.operand);
    Reals out;
    Reals sums;
    Reals maxima;
    Reals factors;
    Reals own_maxima;
    // The copies of a sum or maximum that comes in are not compared: each serves its own columns.
    const uint32_t lanes = carried ? in_max.width : 1;
    for (uint32_t index = 0; index < rows.count; ++index) {
      const Reals given_row = row_of(x, index, rows.columns);
      const Real own = own_maxima.emplace_back(largest_of({given_row.begin(), given_row.begin() + counted}));
      const size_t first = size_t{index} * lanes;
      for (size_t at = first; at < first + lanes; ++at)
        maxima.push_back(form == Form::Given ? old_maxima[at] : update ? larger(own, old_maxima[at]) : own);
      Reals row = given_row;
      for (size_t at = 0; at < row.size(); ++at) row[at] = exp(row[at] - maxima[first + at % lanes]);
      const Real own_total = sum_of({row.begin(), row.begin() + counted});
      for (size_t at = first; at < first + lanes; ++at) {
        Real total = form == Form::Given ? old_sums[at] : own_total;
        if (update) total = total + factors.emplace_back(exp(old_maxima[at] - maxima[at])) * old_sums[at];
        if (update && form == Form::Weighted) factors.back() = factors.back() * old_sums[at] / total;
        sums.push_back(total);
      }
      for (size_t at = 0; at < row.size(); ++at) {
        const Real share = form == Form::Undivided ? row[at] : row[at] / sums[first + at % lanes];
        const bool unset_padding = at >= counted && given_row[at].origin;
        out.push_back(unset_padding ? given_row[at] : form == Form::Logarithm ? log10(share) : share);
      }
    }
    dst.put(work, out);
    sum.put(work, sums, lanes);
    max.put(work, maxima, lanes);
    factor.put(work, factors, lanes);
    row_max.put(work, own_maxima);
  });
  if (!rows.in_strips || !floats || given.form != Form::Plain) return;
  // The mask stays that of the last strip, for one row or for four.
  const uint64_t strip = low_bits((counted - 1) % kStrip + 1);
  leave_mask(last.rows % 8 ? strip : strip * 0x0001'0001'0001'0001, 0);
}

void shifted_softmax(const Softmax& given, const Shifting& shifting, const Scratch& scratch, Rows rows, uint32_t step) {
  Call call("SoftmaxFlashV3");
  check_rows(call, given.src, rows);
  call.require_type(given.src, type_set(DType::F16));
  call.require_type(given.sum, type_set(DType::F32));
  call.require(rows.count % 8 == 0 && rows.pitch >= 512 && rows.pitch % 64 == 0 && rows.columns == rows.pitch,
               "it takes a multiple of 8 rows with no padding, whose length is a multiple of 64 from 512 up");
  call.require(shifting.parts == 8, "`splitMeanCnt` is %u, and must be 8", shifting.parts);
  call.require(!given.update || shifting.loops, "`loopCnt` is 0, and must be at least 1");
  const auto column = [&](const char* role, const Tensor& tensor, bool result, bool used = true) {
    return Column(call, role, used ? tensor : Tensor{}, rows.count, per_block(tensor), result);
  };
  const Matrix src(call, "src", given.src, rows, false);
  const Column in_mean = column("inMean", shifting.in_mean, false, given.update);
  const Column in_sum = column("inExpSum", given.in_sum, false, given.update);
  const Column in_max = column("inMax", given.in_max, false, given.update);
  const Matrix dst(call, "dst", given.dst, rows, true);
  const Column mean = column("mean", shifting.mean, true);
  const Column sum = column("expSum", given.sum, true);
  const Column max = column("max", given.max, true);
  const Column factor = column("expMax", given.factor, true, given.update);
  call.apart_or_same(dst.operand, {src.operand});
  call.require(step != 0,
               "the tiling's `splitM` is 0; `SoftMaxFlashV3TilingFunc` was not called, or had too little space");
  const uint64_t row = rows.pitch + 64 + (given.update ? 4 : 3) * per_block(given.sum);
  call.use(scratch, (step * row + rows.pitch) * sizeof(float));
  call.run([=, update = given.update](Work& work) {
    const float gain = shifting.alpha / (1 - shifting.alpha);
    const auto loops = static_cast<float>(shifting.loops);
    const Reals x = src.get(work);
    const Reals old_means = in_mean.get(work);
    const Reals old_sums = in_sum.get(work);
    const Reals old_maxima = in_max.get(work);
    Reals out;
    Reals means;
    Reals sums;
    Reals maxima;
    Reals factors;
    for (uint32_t index = 0; index < rows.count; ++index) {
      Reals row = row_of(x, index, rows.columns);
      const Real own_mean = shift_parts(row, shifting.parts, gain);
      const Real new_mean = means.emplace_back(update ? (own_mean + old_means[index] * (loops - 1)) / loops : own_mean);
      const Real shift = (own_mean - new_mean) * gain;
      const Real own_top = largest_of(row) + shift;
      const Real old_top = update ? old_maxima[index] + (old_means[index] - new_mean) * gain : own_top;
      const Real top = maxima.emplace_back(larger(own_top, old_top));
      for (Real& value : row) value = out.emplace_back(exp(value - (top - shift)));
      const Real total = sum_of(row);
      sums.push_back(update ? total + factors.emplace_back(exp(old_top - top)) * old_sums[index] : total);
    }
    dst.put(work, out);
    mean.put(work, means);
    sum.put(work, sums);
    max.put(work, maxima);
    factor.put(work, factors);
  });
}

void softmax_gradient(const char* api, const Tensor& dst, const Tensor& grad, const Tensor& src, const Scratch& scratch,
                      Rows rows, SoftmaxRounds rounds, bool front) {
  Call call(api);
  check_rows(call, src, rows);
  // In NZ, padding is left out of the sums only if the rows are one strip long.
  const uint32_t counted = rows.in_strips && rows.pitch > kStrip ? rows.pitch : rows.columns;
  rows.columns = rows.pitch;
  const Matrix gradient(call, "grad", grad, rows, false);
  const Matrix source(call, "src", src, rows, false);
  const Column sums(call, "dst", front ? dst : Tensor{}, rows.count, per_block(dst), true);
  const Matrix result(call, "dst", front ? Tensor{} : dst, rows, true);
  const LastRound last = use_for_gradient(call, src, scratch, rows, rounds, front);
  const bool halves = src.type == DType::F16;
  call.open_with({.reads = {gradient.operand, source.operand}, .space = kAllSpace});
  if (rows.in_strips ? last.shorter : !front || halves)
    call.end_with({{only_if(!halves && !front, source.operand)}, {sums.operand, result.operand}, kAllSpace});
  call.run([=](Work& work) {
    Reals g = gradient.get(work);
    Reals totals;
    const Reals y = source.get(work);
    Reals products(g.size());
    for (size_t at = 0; at < g.size(); ++at) products[at] = g[at] * y[at];
    for (auto row = products.begin(); row != products.end(); row += rows.columns)
      totals.push_back(sum_of({row, row + counted}));
    for (size_t at = 0; at < g.size(); ++at) {
      const bool unset_padding = at % rows.columns >= counted && products[at].origin;
      g[at] = unset_padding ? Real{0, kUnwritten} : (g[at] - totals[at / rows.columns]) * y[at];
    }
    sums.put(work, totals);
    result.put(work, g);
  });
  if (front && !halves && !rows.in_strips && last.rows % 8) leave_mask(low_bits(per_block(src)), 0);
}

bool adjust_rows(const Tensor& result, const Tensor& max, uint32_t from, float to, Rows rows, uint32_t max_step) {
  const char* api = "AdjustSoftMaxRes";
  Call call(api);
  check_rows(call, result, rows);
  rows.columns = rows.pitch;
  const Operand maxima = call.read("maxTensor", max, {rows.count, 1, max_step ? max_step : per_block(max)});
  const Matrix before(call, "softMaxRes", result, rows, false);
  const Matrix after(call, "softMaxRes", result, rows, true);
  const auto any = std::make_shared<bool>();
  call.run([=](Work& work) {
    work.require_defined(maxima, "to choose rows");
    const Values& marks = work.values(maxima);
    Reals values = before.get(work);
    for (uint32_t row = 0; row < rows.count; ++row) {
      if (memcmp(marks.data() + row * marks.element(), &from, marks.element())) continue;
      std::fill_n(values.begin() + row * rows.pitch, rows.pitch, Real{to});
      *any = true;
    }
    after.put(work, values);
  });
  order_pipes(api, {Pipe::V, Pipe::S});
  return *any;
}

}  // namespace kernscope::statistics
