// Comparing tiles, and choosing between them. The bits of each row of a mask start a byte.
#include "compute/compare.h"
#include "frontends/pto/tile/plan.h"

namespace kernscope::tile {
namespace {

Comparison comparison_of(pto::CmpMode mode) {
  switch (mode) {
    case pto::CmpMode::EQ: return Comparison::Equal;
    case pto::CmpMode::NE: return Comparison::NotEqual;
    case pto::CmpMode::LT: return Comparison::Less;
    case pto::CmpMode::LE: return Comparison::LessEqual;
    case pto::CmpMode::GT: return Comparison::Greater;
    default: return Comparison::GreaterEqual;
  }
}

Access bits_of_rows(const char* role, const View& mask, const View& shape) {
  return reading(role, place_of(mask), rows(shape.rows, divide_up(shape.cols, 8), row_pitch(mask)));
}

// `src1` is null for the scalar.
void compare_rows(const char* api, const View& dst, const View& src0, const View* src1, Scalar scalar,
                  pto::CmpMode mode) {
  if (!ready(api, {{"src0", src0}, {"dst", dst}, {"src1", src1 ? *src1 : src0}})) return;
  Plan plan{.api = api, .targets = {bits_of_rows("dst", dst, src0)}, .sources = {valid_part("src0", src0, src0)}};
  if (src1) plan.sources.push_back(valid_part("src1", *src1, src0));
  issue_plan(plan, [=](Execution& run, std::span<Values> out, std::span<Values> in) {
    const Other other = {in.size() > 1 ? &in[1] : nullptr, scalar};
    const Values truth = kernscope::compare(run.site(), comparison_of(mode), src0.format->type, in[0], other);
    pack_truth(out[0], truth, row_positions(src0.rows, src0.cols));
  });
}

void select_rows(const char* api, const View& dst, const View& mask, const View& src0, const View* src1, Scalar scalar,
                 const View& tmp) {
  if (!ready(api, {{"dst", dst}, {"mask", mask}, {"src0", src0}, {"src1", src1 ? *src1 : src0}})) return;
  if (!same_width(api, dst, src0.format->element) || (src1 && !same_width(api, dst, src1->format->element))) return;
  Plan plan{.api = api,
            .targets = {valid_part("dst", dst, dst)},
            .sources = {bits_of_rows("mask", mask, dst), valid_part("src0", src0, dst)},
            .scratch = scratch_in(api, tmp, 1, kBlockBytes)};
  if (src1) plan.sources.push_back(valid_part("src1", *src1, dst));
  issue_plan(plan, [=](Execution& run, std::span<Values> out, std::span<Values> in) {
    const Values truth = unpacked_truth(in[0], out[0].count(), row_positions(dst.rows, dst.cols));
    kernscope::select(run.site(), out[0], truth, in[1], {in.size() > 2 ? &in[2] : nullptr, scalar});
  });
}

}  // namespace

void compare(const View& dst, const View& src0, const View& src1, pto::CmpMode mode) {
  compare_rows("TCMP", dst, src0, &src1, {}, mode);
}
void compare_scalar(const View& dst, const View& src, Scalar scalar, pto::CmpMode mode) {
  compare_rows("TCMPS", dst, src, nullptr, scalar, mode);
}

void select(const View& dst, const View& mask, const View& src0, const View& src1, const View& tmp) {
  select_rows("TSEL", dst, mask, src0, &src1, {}, tmp);
}
void select_scalar(const View& dst, const View& mask, const View& src, Scalar scalar, const View& tmp) {
  select_rows("TSELS", dst, mask, src, nullptr, scalar, tmp);
}

}  // namespace kernscope::tile
