// Reducing a tile's rows or columns.
#include "checks/definedness.h"
#include "ops/tile/arithmetic.h"

namespace kernscope::tile {
namespace {

// Line `line` has `length` elements from `line * across` on, `along` apart.
struct Lines {
  uint64_t count, length, across, along;
};

Values element_of_each(const Values& source, const Lines& lines, uint64_t index) {
  Values values(lines.count, source.element());
  for (uint64_t line = 0; line < lines.count; ++line) {
    memcpy(values.data() + line * values.element(),
           source.data() + (line * lines.across + index * lines.along) * values.element(), values.element());
  }
  return values;
}

// In pairs, as the vector unit does.
Values fold(Math math, DType type, const Values& source, const Lines& lines, uint64_t first, uint64_t count) {
  if (count == 1) return element_of_each(source, lines, first);
  const uint64_t half = std::bit_ceil(count) / 2;
  Values left = fold(math, type, source, lines, first, half);
  calculate(math, type, left, left, fold(math, type, source, lines, first + half, count - half));
  return left;
}

void reduce(Plan plan, Math math, const View& values, const View& indices, const View& src, const Lines& lines,
            bool by_rows) {
  for (const View* result : {&values, &indices}) {
    if (!result->format) continue;
    if (!ready(plan.api, {{"src", src}, {"dst", *result}})) return;
    const bool one_row = !by_rows || (result->format->rows == 1 && lines.count > 1);
    plan.targets.push_back(one_row ? leading("dst", *result, lines.count) : rectangle("dst", *result, lines.count, 1));
  }
  if (values.format && !same_width(plan.api, values, src.format->element)) return;
  (plan.scratch.empty() ? plan.sources : plan.early_sources).push_back(rectangle("src", src, src.rows, src.cols));
  run(plan, [=](Operation& op, auto out, auto in) {
    const Values best = fold(math, src.format->type, in[0], lines, 0, lines.length);
    if (values.format) copy_run(out[0], 0, best, 0, lines.count);
    for (uint64_t line = 0; line < lines.count; ++line) {
      uint64_t index = 0;
      const auto matches = [&] {
        return !memcmp(in[0].data() + (line * lines.across + index * lines.along) * best.element(),
                       best.data() + line * best.element(), best.element());
      };
      while (indices.format && index + 1 < lines.length && !matches()) ++index;
      if (indices.format) memcpy(out.back().data() + line * out.back().element(), &index, out.back().element());
      for (Values& result : out)
        result.set_origin(line, whole(op.reduce(in[0], line * lines.across, lines.length, lines.along)));
    }
  });
}

}  // namespace

void reduce_rows(const char* api, Math math, const View& values, const View& indices, const View& src,
                 const View& tmp) {
  Plan plan{api, {}};
  if (src.cols > per_repeat(src)) plan.scratch = some_scratch(api, tmp, src.rows, kBlockBytes);
  reduce(plan, math, values, indices, src, {src.rows, src.cols, src.cols, 1}, true);
}

void reduce_columns(const char* api, Math math, const View& values, const View& indices, const View& src,
                    const View& tmp) {
  Plan plan{api, {}};
  plan.scratch = some_scratch(api, tmp, 1, src.cols * src.format->element);
  reduce(plan, math, values, indices, src, {src.cols, src.rows, 1, src.cols}, false);
}

}  // namespace kernscope::tile
