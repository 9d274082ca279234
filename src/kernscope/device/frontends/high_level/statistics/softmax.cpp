#include "abi/high_level/statistics.h"
#include "abi/sync.h"
#include "compute/numbers.h"
#include "frontends/high_level/composite/call.h"

namespace kernscope::statistics {
namespace {

using namespace composite;
using Form = Softmax::Form;

// A value for each row, repeated `width` times.
struct Column {
  Column(Call& call, const char* role, const Tensor& tensor, uint32_t rows, uint32_t width, bool result)
      : width(width) {
    if (tensor.given())
      operand = result ? call.write(role, tensor, rows * width) : call.read(role, tensor, {rows, 1, width});
  }

  void put(Work& work, const Reals& values) const {
    Reals repeated;
    for (const Real value : values) repeated.insert(repeated.end(), width, value);
    work.put(operand, repeated);
  }

  Operand operand = Operand::None;
  uint32_t width;
};

void check_rows(Call& call, const Tensor& src, Rows rows) {
  call.require_type(src, kHalfOrFloat);
  call.require(rows.count && rows.columns,
               "the shape is empty; pass a `SoftMaxShapeInfo`, or call `SetShapeInfo` on `src`");
  call.require(rows.columns <= rows.pitch, "`oriSrcK` is %u, which is more than `srcK`, %u", rows.columns, rows.pitch);
  call.require_whole_blocks("srcK", src, rows.pitch);
}

}  // namespace

void softmax(const char* api, const Softmax& given, const Scratch& scratch, Rows rows) {
  Call call(api);
  check_rows(call, given.src, rows);
  const Grid grid(rows.count, rows.columns, rows.pitch);
  const bool carried = given.update || given.form == Form::Given;
  const auto column = [&](const char* role, const Tensor& tensor, bool result, bool used = true) {
    return Column(call, role, used ? tensor : Tensor{}, rows.count,
                  given.spread && tensor.given() ? per_block(tensor) : 1, result);
  };
  const Operand src = call.read("src", given.src, grid);
  const Column in_sum = column("inSum", given.in_sum, false, carried);
  const Column in_max = column("inMax", given.in_max, false, carried);
  const Operand dst = call.write("dst", given.dst, grid);
  const Column sum = column("sum", given.sum, true);
  const Column max = column("max", given.max, true);
  const Column factor = column("expMax", given.factor, true, given.update);
  const Column row_max = column("outReduceMax", given.row_max, true);
  call.apart_or_same(dst, {src});
  call.use(scratch, rows.pitch * sizeof(float), Need::Sure);
  call.run([=, form = given.form, update = given.update](Work& work) {
    const Reals x = work.reals(src);
    const Reals old_sums = work.reals(in_sum.operand);
    const Reals old_maxima = work.reals(in_max.operand);
    Reals out;
    Reals sums;
    Reals maxima;
    Reals factors;
    Reals own_maxima;
    for (uint32_t index = 0; index < rows.count; ++index) {
      Reals row = row_of(x, index, rows.columns);
      const Real own = own_maxima.emplace_back(largest_of(row));
      const Real top = maxima.emplace_back(form == Form::Given ? old_maxima[index]
                                           : update            ? larger(own, old_maxima[index])
                                                               : own);
      for (Real& value : row) value = exp(value - top);
      Real total = form == Form::Given ? old_sums[index] : sum_of(row);
      if (update) total = total + factors.emplace_back(exp(old_maxima[index] - top)) * old_sums[index];
      sums.push_back(total);
      for (const Real value : row) {
        out.push_back(form == Form::Undivided ? value : form == Form::Logarithm ? log10(value / total) : value / total);
      }
    }
    work.put(dst, out);
    sum.put(work, sums), max.put(work, maxima), factor.put(work, factors), row_max.put(work, own_maxima);
  });
}

void softmax_gradient(const char* api, const Tensor& dst, const Tensor& grad, const Tensor& src, const Scratch& scratch,
                      Rows rows, bool front) {
  Call call(api);
  check_rows(call, src, rows);
  const Grid grid(rows.count, rows.columns, rows.pitch);
  const Operand gradient = call.read("grad", grad, grid);
  const Operand source = call.read("src", src, grid);
  const Column sums(call, "dst", front ? dst : Tensor{}, rows.count, per_block(dst), true);
  const Operand result = front ? Operand::None : call.write("dst", dst, grid);
  call.use(scratch, rows.pitch * sizeof(float), Need::Sure);
  call.run([=](Work& work) {
    Reals g = work.reals(gradient);
    Reals totals;
    const Reals y = work.reals(source);
    Reals products(g.size());
    for (size_t at = 0; at < g.size(); ++at) products[at] = g[at] * y[at];
    for (uint32_t row = 0; row < rows.count; ++row) totals.push_back(sum_of(row_of(products, row, rows.columns)));
    for (size_t at = 0; at < g.size(); ++at) g[at] = (g[at] - totals[at / rows.columns]) * y[at];
    sums.put(work, totals);
    work.put(result, g);
  });
}

bool adjust_rows(const Tensor& result, const Tensor& max, uint32_t from, float to, Rows rows, uint32_t max_step) {
  const char* api = "AdjustSoftMaxRes";
  Call call(api);
  check_rows(call, result, rows);
  const Grid grid(rows.count, rows.pitch, rows.pitch);
  const Operand maxima = call.read("maxTensor", max, {rows.count, 1, max_step ? max_step : per_block(max)});
  const Operand before = call.read("softMaxRes", result, grid);
  const Operand after = call.write("softMaxRes", result, grid);
  const auto any = std::make_shared<bool>();
  call.run([=](Work& work) {
    work.require_defined(maxima, "to choose rows");
    const Values& marks = work.values(maxima);
    Reals values = work.reals(before);
    for (uint32_t row = 0; row < rows.count; ++row) {
      if (memcmp(marks.data() + row * marks.element(), &from, marks.element())) continue;
      std::fill_n(values.begin() + row * rows.pitch, rows.pitch, Real{to});
      *any = true;
    }
    work.put(after, values);
  });
  order_pipes(api, {Pipe::V, Pipe::S});
  return *any;
}

}  // namespace kernscope::statistics
