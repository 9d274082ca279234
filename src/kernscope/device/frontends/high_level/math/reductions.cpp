// Reductions and running sums over the rows or the columns of a matrix.
#include <algorithm>

#include "abi/high_level/math.h"
#include "frontends/high_level/composite/call.h"

namespace kernscope::math {
namespace {

using namespace composite;

Real folded(Fold kind, const Reals& terms) {
  const float count = terms.size();
  switch (kind) {
    case Fold::Sum: return sum_of(terms);
    case Fold::Mean: return sum_of(terms) / count;
    case Fold::Product: return fold(Op::Mul, terms);
    case Fold::Max:
    case Fold::Any: return largest_of(terms);
    default: return fold(Op::Min, terms);
  }
}

TypeSet types_of(Fold kind) {
  if (kind == Fold::Max || kind == Fold::Min) return kHalfOrFloat;
  if (kind == Fold::Any || kind == Fold::All) return type_set(DType::U8, DType::F32);
  return type_set(DType::F32);
}

}  // namespace

void sum_rows(const char* api, const Reduction& reduction, uint32_t pitch, DType accumulator, bool mean) {
  const uint32_t rows = reduction.rows;
  const uint32_t columns = reduction.columns;
  Call call(api);
  call.require_type(reduction.src, kHalfOrFloat);
  call.require(accumulator == reduction.src.type || accumulator == DType::F32, "`accType` %s cannot hold %s",
               name_of(accumulator), name_of(reduction.src.type));
  call.require_whole_blocks("inner", reduction.src, pitch);
  call.require(columns >= 1 && columns <= pitch, "`n` is %u, and must be from 1 to `inner` (%u)", columns, pitch);
  const Operand source = call.read("src", reduction.src, {rows, columns, pitch});
  const Operand result = call.write("dst", reduction.dst, rows);
  call.apart(result, {source});
  call.use(reduction.scratch, kBlockBytes, Need::Maybe);
  call.run([=](Work& work) {
    const Reals matrix = work.reals(source);
    Reals sums(rows);
    for (uint32_t row = 0; row < rows; ++row) {
      const Reals terms = row_of(matrix, row, columns);
      sums[row] = fold(Op::Add, terms, accumulator) / float(mean ? columns : 1);
    }
    work.put(result, sums);
  });
}

void reduce(const char* api, Fold kind, Along along, const Reduction& reduction, bool rows_padded) {
  const uint32_t rows = reduction.rows;
  const uint32_t columns = reduction.columns;
  const Tensor& src = reduction.src;
  Call call(api);
  call.require(along != Along::OtherAxes, "on this chip the pattern must be `AR` or `RA`");
  call.require_type(src, types_of(kind));
  call.require(rows && columns, "`srcShape` is {%u, %u}, which holds no elements", rows, columns);
  call.require(rows_padded || whole_blocks(src, columns),
               "`srcInnerPad` is false, and this chip needs each row padded to whole 32-byte blocks");
  const Grid grid = {rows, columns, padded(src, columns)};
  const uint32_t count = along == Along::Rows ? rows : columns;
  const Operand source = call.read("src", src, grid);
  const Operand result = call.write("dst", reduction.dst, count);
  call.apart(result, {source});
  reduction.reuse_source ? call.spoil("src", src, grid) : call.use(reduction.scratch, kBlockBytes, Need::Maybe);
  call.run([=](Work& work) {
    const Reals matrix = work.reals(source);
    Reals results(count);
    for (uint32_t index = 0; index < count; ++index)
      results[index] = folded(kind, (along == Along::Rows ? row_of : column_of)(matrix, index, columns));
    work.put(result, results);
  });
}

void xor_sum(const Reduction& reduction, const Tensor& second) {
  const uint32_t count = reduction.columns;
  Call call("ReduceXorSum");
  call.require_type(reduction.src, type_set(DType::I16));
  const Operand left = call.read("src0", reduction.src, count);
  const Operand right = call.read("src1", second, count);
  const Operand result = call.write("dst", reduction.dst, count ? 1 : 0);
  call.apart(result, {left, right});
  call.use(reduction.scratch, count * sizeof(int16_t), Need::Maybe);
  if (reduction.reuse_source) {
    call.spoil("src0", reduction.src, count);
    call.spoil("src1", second, count);
  }
  call.run([=](Work& work) {
    Reals terms = work.reals(left);
    const Reals others = work.reals(right);
    for (uint32_t lane = 0; lane < count; ++lane) {
      terms[lane] = {float(int(terms[lane].value) ^ int(others[lane].value)),
                     merge(terms[lane].origin, others[lane].origin)};
    }
    work.put(result, Reals{sum_of(terms)});
  });
}

void cumulative_sum(const Reduction& reduction, Along along, const Tensor& last_row) {
  const uint64_t rows = reduction.rows;
  const uint64_t columns = reduction.columns;
  Call call("CumSum");
  call.require_type(reduction.src, kHalfOrFloat);
  call.require(rows && columns, "`outter` is %lu and `inner` is %lu; both must be positive", rows, columns);
  call.require_whole_blocks("inner", reduction.src, columns);
  const Operand source = call.read("src", reduction.src, rows * columns);
  const Operand result = call.write("dst", reduction.dst, rows * columns);
  const Operand last = last_row.type == DType::Opaque ? Operand::None : call.write("lastRow", last_row, columns);
  call.use(reduction.scratch, kBlockBytes, Need::Maybe);
  call.run([=](Work& work) {
    Reals sums = work.reals(source);
    const uint64_t step = along == Along::Rows ? 1 : columns;
    for (uint64_t index = step; index < sums.size(); ++index) {
      if (along == Along::Columns || index % columns) sums[index] = sums[index - step] + sums[index];
    }
    work.put(result, sums);
    work.put(last, row_of(sums, rows - 1, columns));
  });
}

}  // namespace kernscope::math
