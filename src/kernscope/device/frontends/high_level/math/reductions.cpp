// Reductions and running sums over the rows or the columns of a matrix.
#include <algorithm>
#include <bit>

#include "abi/high_level/math.h"
#include "frontends/high_level/composite/call.h"

namespace kernscope::math {
namespace {

using namespace composite;

constexpr uint32_t kHalvesInRepeat = kRepeatBytes / sizeof(half);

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

// The first step folds the longer side in two, at a power of two.
uint64_t folded_length(uint64_t length) { return length > 1 ? std::bit_floor(length - 1) : 0; }

// Rows are summed in batches, each of which starts where the one before has left 64 floats for each row.
uint64_t space_for_row_sums(uint64_t rows, uint64_t columns) {
  constexpr uint64_t kBatch = 248;
  uint64_t floats = 0;
  for (uint64_t first = 0; first < rows && columns > 64; first += kBatch)
    floats = std::max(floats, first * 64 + std::min(kBatch, rows - first) * folded_length(columns));
  return floats * sizeof(float);
}

// Bytes for the partial results, which lie in the source itself if that may be reused.
uint64_t space_for(Fold kind, Along along, uint64_t rows, uint64_t columns, uint64_t width) {
  const uint64_t row = columns * width;
  if (along == Along::Columns) return folded_length(rows) * round_up(row, kBlockBytes);
  if (kind == Fold::Sum || kind == Fold::Mean) return space_for_row_sums(rows, columns);
  if (kind == Fold::Product)
    return (rows - 1 + divide_up(std::max<uint64_t>(folded_length(columns), 1), 8)) * kBlockBytes;
  if (width == 1) return 2 * round_up(row, kBlockBytes) + rows * kBlockBytes;
  return row <= kBlockBytes ? 0 : rows * (row < kRepeatBytes ? kBlockBytes : kRepeatBytes);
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
  call.better_apart(result, source);
  const uint64_t per_repeat = kRepeatBytes / size_of(accumulator);
  const uint64_t partial_sums = divide_up(columns, per_repeat);
  const bool widens = accumulator != reduction.src.type;
  const bool direct = !widens && partial_sums <= 1;
  if (!direct) call.use(reduction.scratch, ((widens ? pitch : 0) + partial_sums) * size_of(accumulator));
  call.open_with({{source}, {only_if(direct, result)}, kAllSpace});
  if (mean || direct) call.end_with({{only_if(!mean, source)}, {result}, all_space_if(widens)});
  call.run([=](Work& work) {
    const Reals matrix = work.reals(source);
    Reals sums(rows);
    for (uint32_t row = 0; row < rows; ++row) {
      const Reals terms = row_of(matrix, row, columns);
      sums[row] = fold(Op::Add, terms, accumulator) / float(mean ? columns : 1);
    }
    work.put(result, sums);
  });
  if (widens || partial_sums <= 1) return;
  // It goes back to normal mode with its last count still in the mask.
  uint64_t last_count = partial_sums;
  while (last_count > per_repeat) last_count = divide_up(last_count, per_repeat);
  leave_mask(mean ? rows : last_count, 0);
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
  call.better_apart(result, source);
  const uint64_t space = space_for(kind, along, rows, columns, bytes_each(src));
  // Rows of bytes are widened first, which cannot be done in place.
  const bool in_source = reduction.reuse_source && (along == Along::Columns || bytes_each(src) > 1);
  const uint64_t spread = kind == Fold::Product && along == Along::Rows ? kRepeatBytes : 0;
  call.use(reduction.scratch, spread + (in_source ? 0 : space));
  // Columns of bytes are folded in pairs.
  if (along == Along::Columns && bytes_each(src) == 1) call.spoil("dst", reduction.dst + count, count % 2, 1);
  if (in_source && space) call.spoil("src", src, rows * grid.pitch);
  const bool multiplies_rows = spread != 0;
  const bool sums = kind == Fold::Sum || kind == Fold::Mean;
  const bool compares_rows = along == Along::Rows && !multiplies_rows && !sums && bytes_each(src) > 1;
  const bool takes_padding =
      along == Along::Columns ? rows > 1 : bytes_each(src) == 1 || (multiplies_rows && in_source);
  const Operand taken = takes_padding ? call.graze("src", src, rows * grid.pitch) : source;
  const bool direct = !space || (compares_rows && in_source && src.type == DType::F16 && columns == kHalvesInRepeat);
  const bool folds_source = in_source && !(multiplies_rows && columns <= per_block(src));
  const bool in_pairs = along == Along::Columns && bytes_each(src) == 1 && direct;
  const Operand first = in_pairs ? call.graze("src", src, round_up(count, 2)) : taken;
  const Operand target = in_pairs ? call.graze("dst", reduction.dst, round_up(count, 2)) : result;
  call.open_with({{source, first}, {direct ? target : only_if(folds_source, taken)}, all_space_if(!folds_source)});
  if (multiplies_rows || (compares_rows && space && (src.type == DType::F32 || columns < kHalvesInRepeat)))
    call.end_with({{only_if(in_source, taken)}, {result}, kAllSpace});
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
  // It has only one round, and widens the first part to floats.
  const Split split = {"hh", reduction.reuse_source ? 0U : 2U};
  if (call.require_space(reduction.scratch, round_up(count, split.granule) * split.lane_bytes())) {
    const uint64_t part = split.lanes_in(reduction.scratch.bytes) * sizeof(int16_t);
    call.use(reduction.scratch, {{0, count * sizeof(float)}, {part, count * sizeof(int16_t)}});
  }
  call.open_with({.reads = {left, right}, .space = kAllSpace});
  call.synchronize(Events::OfReduceSum);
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
  call.apart_or_same(result, {source});
  const bool widens = reduction.src.type == DType::F16;
  // Rows are transposed, 16 at a time.
  const uint64_t band = 16 * columns * (widens ? 6 : 8);
  if (along == Along::Columns) {
    call.use(reduction.scratch, widens ? rows * columns * sizeof(float) : 0);
  } else if (band && call.require_space(reduction.scratch, band)) {
    call.use(reduction.scratch, std::min(reduction.scratch.bytes / band, divide_up(rows, 16)) * band);
  }
  call.open_with({{source}, {only_if(along == Along::Columns && !widens, result)}, kAllSpace});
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
