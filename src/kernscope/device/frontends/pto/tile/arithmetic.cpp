// Element-wise tile instructions, and those that spread a row or a column.
#include "compute/copy.h"
#include "compute/elementwise.h"
#include "compute/undefined.h"
#include "frontends/pto/tile/plan.h"

namespace kernscope::tile {
namespace {

Plan plan_for(const char* api, Op op, const View& dst, std::vector<Access> sources, const View& tmp) {
  return {.api = api,
          .targets = {valid_part("dst", dst, dst)},
          .sources = std::move(sources),
          .reads_target = reads_target(op),
          .scratch = scratch_in(api, tmp, dst.rows, dst.cols * dst.format->element)};
}

// `index(row, column)` picks each element of the result from `source`.
template <class Index>
Values spread(const Values& source, const View& shape, Index index) {
  return gathered(source, uint64_t{shape.rows} * shape.cols,
                  [&](uint64_t at) { return index(at / shape.cols, at % shape.cols); });
}

bool same_shape(const View& a, const View& b) { return a.rows == b.rows && a.cols == b.cols; }

Rounding rounding_of(pto::RoundMode mode) {
  switch (mode) {
    case pto::RoundMode::CAST_RINT: return Rounding::Even;
    case pto::RoundMode::CAST_ROUND: return Rounding::Away;
    case pto::RoundMode::CAST_FLOOR: return Rounding::Floor;
    case pto::RoundMode::CAST_CEIL: return Rounding::Ceil;
    case pto::RoundMode::CAST_TRUNC: return Rounding::Trunc;
    case pto::RoundMode::CAST_ODD: return Rounding::Odd;
    default: return Rounding::None;
  }
}

// Where a column is spread into blocks: in `tmp`, or else in the toolkit's part of UB.
std::vector<Access> scratch_for_column(const char* api, const View& tmp, uint64_t rows) {
  const uint64_t reserved = architecture().reserved_ub_bytes;
  const uint64_t bytes = std::min(round_up(rows, kBlocksPerRepeat) * kBlockBytes, reserved);
  if (tmp.format) return scratch_in(api, tmp, 1, bytes);
  const Place hidden{.address = capacity_of(Space::UB) - reserved, .space = Space::UB};
  return {writing("its hidden scratch area", hidden, span(bytes))};
}

}  // namespace

void unary(const char* api, Op op, const View& dst, const View& src, const View& tmp) {
  with_scalar(api, op, dst, src, {}, tmp);
}

void with_scalar(const char* api, Op op, const View& dst, const View& src, Scalar scalar, const View& tmp) {
  if (!ready(api, {{"dst", dst}, {"src", src}})) return;
  if (op != Op::MulAddDst && !same_width(api, dst, src.format->element)) return;
  const Plan plan = plan_for(api, op, dst, {valid_part("src", src, dst)}, tmp);
  issue_plan(plan, [=](Execution& run, std::span<Values> out, std::span<Values> in) {
    apply(run.site(), {op, scalar}, dst.format->type, out[0], {src.format->type, &in[0]});
  });
}

void binary(const char* api, Op op, const View& dst, const View& src0, const View& src1, const View& tmp) {
  if (!ready(api, {{"dst", dst}, {"src0", src0}, {"src1", src1}})) return;
  if (!same_width(api, src0, src1.format->element)) return;
  if (op != Op::MulAddDst && !same_width(api, dst, src0.format->element)) return;
  const Plan plan = plan_for(api, op, dst, {valid_part("src0", src0, dst), valid_part("src1", src1, dst)}, tmp);
  issue_plan(plan, [=](Execution& run, std::span<Values> out, std::span<Values> in) {
    apply(run.site(), {op}, dst.format->type, out[0], {src0.format->type, &in[0], &in[1]});
  });
}

void divide_scalar(const char* api, const View& dst, Scalar scalar, const View& src) {
  if (!ready(api, {{"dst", dst}, {"src", src}}) || !same_width(api, dst, src.format->element)) return;
  const Plan plan = plan_for(api, Op::Div, dst, {valid_part("src", src, dst)}, {});
  issue_plan(plan, [=](Execution& run, std::span<Values> out, std::span<Values> in) {
    const DType type = dst.format->type;
    fill(out[0], scalar);
    evaluate({Op::Div}, type, out[0].data(), type, out[0].data(), in[0].data(), out[0].count());
    inherit(run.site(), out[0], {&in[0]});
  });
}

void partial(const char* api, Op op, const View& dst, const View& src0, const View& src1) {
  if (!ready(api, {{"dst", dst}, {"src0", src0}, {"src1", src1}})) return;
  const bool first_whole = same_shape(src0, dst);
  const View& large = first_whole ? src0 : src1;
  const View& small = first_whole ? src1 : src0;
  if (!same_shape(large, dst) || small.rows > dst.rows || small.cols > dst.cols) {
    return bad_argument(api, "one source must have the valid shape of `dst`, and the other one no larger");
  }
  const Plan plan = plan_for(api, op, dst, {valid_part("src0", large, dst), valid_part("src1", small, small)}, {});
  issue_plan(plan, [=](Execution& run, std::span<Values> out, std::span<Values> in) {
    Values both = spread(in[0], small, [&](uint64_t row, uint64_t col) { return row * dst.cols + col; });
    apply(run.site(), {op}, dst.format->type, both, {dst.format->type, &both, &in[1]});
    out[0] = copy_of(in[0]);
    for (uint64_t at = 0; at < both.count(); ++at)
      out[0].assign(at / small.cols * dst.cols + at % small.cols, both, at);
  });
}

void convert(const View& dst, const View& src, pto::RoundMode mode, Saturation saturation, const View& tmp) {
  const char* api = "TCVT";
  if (!ready(api, {{"dst", dst}, {"src", src}})) return;
  const DType to = dst.format->type;
  const DType from = src.format->type;
  if (to == DType::I4 || from == DType::I4) unsupported("`TCVT` with int4b_t");
  // By default, narrowing to these types wraps around as PyTorch's does.
  const bool usually_wraps = to == DType::I16 || (from == DType::F16 && size_of(to) == 1) || from == DType::I64;
  const bool wraps =
      !is_float(to) && (saturation == Saturation::Off || (saturation == Saturation::ByTypes && usually_wraps));
  const Formula formula = {.op = Op::Convert, .rounding = rounding_of(mode), .wraps = wraps};
  const Plan plan = plan_for(api, Op::Convert, dst, {valid_part("src", src, dst)}, tmp);
  issue_plan(plan, [=](Execution& run, std::span<Values> out, std::span<Values> in) {
    apply(run.site(), formula, to, out[0], {from, &in[0]});
  });
}

void by_row(const char* api, Op op, const View& dst, const View& src0, const View& src1, const View& tmp) {
  if (!ready(api, {{"dst", dst}, {"src0", src0}, {"src1", src1}})) return;
  if (!same_width(api, dst, src1.format->element)) return;
  const bool swapped = !(row_major(src0) && same_shape(src0, dst)) && row_major(src1) && same_shape(src1, dst);
  const View& matrix = swapped ? src1 : src0;
  const View& column = swapped ? src0 : src1;
  const uint64_t width = row_major(column) ? std::min(per_block(column), dst.cols) : 1;
  Plan plan = plan_for(api, op, dst, {valid_part("src0", matrix, dst)}, {});
  const Access values = rectangle("src1", column, dst.rows, width);
  if (row_major(column)) {
    plan.sources.insert(plan.sources.begin(), values);
  } else {
    plan.early_sources = {values};
    plan.scratch = scratch_for_column(api, tmp, dst.rows);
  }
  issue_plan(plan, [=](Execution& run, std::span<Values> out, std::span<Values> in) {
    const DType type = dst.format->type;
    const Values factors = spread(in[0], dst, [=](uint64_t row, uint64_t col) { return row * width + col % width; });
    const Values& a = swapped ? factors : in[1];
    const Values& b = swapped ? in[1] : factors;
    evaluate({op}, type, out[0].data(), type, a.data(), b.data(), out[0].count());
    inherit_from_scaled(run.site(), out[0], in[1], factors);
  });
}

void by_column(const char* api, Op op, const View& dst, const View& src0, const View& src1) {
  if (!ready(api, {{"dst", dst}, {"src0", src0}, {"src1", src1}})) return;
  if (!same_width(api, dst, src1.format->element)) return;
  const bool swapped = !same_shape(src0, dst) && same_shape(src1, dst);
  const View& matrix = swapped ? src1 : src0;
  const View& row = swapped ? src0 : src1;
  const Plan plan = plan_for(api, op, dst, {rectangle("src1", row, 1, dst.cols), valid_part("src0", matrix, dst)}, {});
  issue_plan(plan, [=](Execution& run, std::span<Values> out, std::span<Values> in) {
    const DType type = dst.format->type;
    const Values factors = spread(in[0], dst, [](uint64_t, uint64_t col) { return col; });
    apply(run.site(), {op}, type, out[0], swapped ? Sources{type, &factors, &in[1]} : Sources{type, &in[1], &factors});
  });
}

void expand_rows(const View& dst, const View& src) {
  const char* api = "TROWEXPAND";
  if (!ready(api, {{"dst", dst}, {"src", src}}) || !same_width(api, dst, src.format->element)) return;
  // A single row holds the values side by side.
  const Access values = src.format->rows == 1 ? leading("src", src, dst.rows) : rectangle("src", src, dst.rows, 1);
  const Plan plan{.api = api, .targets = {valid_part("dst", dst, dst)}, .early_sources = {values}};
  issue_plan(plan, [=](Execution&, std::span<Values> out, std::span<Values> in) {
    out[0] = spread(in[0], dst, [](uint64_t row, uint64_t) { return row; });
  });
}

void expand_columns(const View& dst, const View& src) {
  const char* api = "TCOLEXPAND";
  if (!ready(api, {{"dst", dst}, {"src", src}}) || !same_width(api, dst, src.format->element)) return;
  const Plan plan{
      .api = api, .targets = {valid_part("dst", dst, dst)}, .sources = {rectangle("src", src, 1, dst.cols)}};
  issue_plan(plan, [=](Execution&, std::span<Values> out, std::span<Values> in) {
    out[0] = spread(in[0], dst, [](uint64_t, uint64_t col) { return col; });
  });
}

}  // namespace kernscope::tile
