// Reducing a tile's rows or columns.
#include "compute/copy.h"
#include "compute/reduce.h"
#include "frontends/pto/tile/plan.h"

namespace kernscope::tile {
namespace {

enum class Along : uint8_t { Rows, Columns };

// Where each line first holds its result.
void find_results(Values& indices, const Values& lines, const Values& results) {
  const uint64_t length = lines.count() / results.count();
  const uint32_t element = results.element();
  for (uint64_t line = 0; line < results.count(); ++line) {
    const std::byte* wanted = results.data() + line * element;
    const std::byte* first = lines.data() + line * length * element;
    uint64_t index = 0;
    while (index + 1 < length && memcmp(first + index * element, wanted, element) != 0) ++index;
    memcpy(indices.data() + line * indices.element(), &index, indices.element());
    indices.set_origin(line, results.origin(line));
  }
}

void reduce_lines(Plan plan, Op op, const View& values, const View& indices, const View& src, Along along) {
  const uint64_t count = along == Along::Rows ? src.rows : src.cols;
  const uint64_t length = along == Along::Rows ? src.cols : src.rows;
  for (const View* result : {&values, &indices}) {
    if (!result->format) continue;
    if (!ready(plan.api, {{"src", src}, {"dst", *result}})) return;
    const bool one_row = along == Along::Columns || (result->format->rows == 1 && count > 1);
    plan.targets.push_back(one_row ? leading("dst", *result, count) : rectangle("dst", *result, count, 1));
  }
  if (values.format && !same_width(plan.api, values, src.format->element)) return;
  (plan.scratch.empty() ? plan.sources : plan.early_sources).push_back(rectangle("src", src, src.rows, src.cols));
  issue_plan(plan, [=](Execution& run, std::span<Values> out, std::span<Values> in) {
    if (along == Along::Columns) {
      in[0] = gathered(in[0], count * length, [=](uint64_t at) { return at % length * count + at / length; });
    }
    Values results = reduce(run.site(), {op}, src.format->type, in[0], length);
    if (indices.format) find_results(out.back(), in[0], results);
    if (values.format) out.front() = std::move(results);
  });
}

}  // namespace

void reduce_rows(const char* api, Op op, const View& values, const View& indices, const View& src, const View& tmp) {
  Plan plan{api};
  if (src.cols > per_repeat(src)) plan.scratch = scratch_in(api, tmp, src.rows, kBlockBytes);
  reduce_lines(plan, op, values, indices, src, Along::Rows);
}

void reduce_columns(const char* api, Op op, const View& values, const View& indices, const View& src, const View& tmp) {
  const Plan plan{.api = api, .scratch = scratch_in(api, tmp, 1, src.cols * src.format->element)};
  reduce_lines(plan, op, values, indices, src, Along::Columns);
}

}  // namespace kernscope::tile
