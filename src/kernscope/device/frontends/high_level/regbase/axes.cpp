// Reducing an axis of a matrix, and broadcasting along any axes.
#include <array>
#include <bit>

#include "abi/high_level/regbase.h"
#include "compute/copy.h"
#include "compute/reduce.h"
#include "frontends/high_level/composite/call.h"
#include "frontends/high_level/regbase/types.h"

namespace kernscope::regbase {
namespace {

using namespace composite;
using math::Along;
using math::Fold;

TypeSet types_of(Fold kind) {
  if (kind == Fold::Max || kind == Fold::Min) return kNumbers;
  if (kind == Fold::Any || kind == Fold::All) return type_set(DType::U8, DType::F32);
  return type_set(DType::F32) | (kind == Fold::Sum ? kWideIntegers : 0);
}

Op step_of(Fold kind) {
  if (kind == Fold::Sum || kind == Fold::Mean) return Op::Add;
  if (kind == Fold::Product) return Op::Mul;
  return kind == Fold::Max || kind == Fold::Any ? Op::Max : Op::Min;
}

}  // namespace

void reduce(const char* api, Fold kind, Along along, const math::Reduction& reduction) {
  const uint64_t rows = reduction.rows;
  const uint64_t columns = reduction.columns;
  const Tensor& src = reduction.src;
  Call call(api);
  call.require(along != Along::OtherAxes, "the pattern must be `AR` or `RA`");
  call.require_type(src, types_of(kind));
  const uint64_t count = along == Along::Rows ? rows : columns;
  const uint64_t length = along == Along::Rows ? columns : rows;
  call.require(length || !count, "`srcShape` is {%lu, %lu}, which leaves nothing to reduce", rows, columns);
  const Operand source = call.read("src", src, rows * columns);
  const Operand result = call.write("dst", reduction.dst, count);
  call.better_apart(result, source);
  // What does not fit a register is first folded in two, at a power of two. Ragged rows are folded where they lie.
  const bool folds = length > (along == Along::Rows ? kRepeatBytes / std::min(bytes_each(src), 4U) : 1);
  const bool is_ragged = !whole_blocks(src, columns);
  if (folds && (reduction.reuse_source || (is_ragged && !std::has_single_bit(length)))) {
    call.consume(source);
  } else if (folds && !is_ragged) {
    call.occupy(reduction.scratch, count * std::bit_floor(length - 1) * bytes_each(src));
  }
  call.run_as_one(Pipe::V, [=](Work& work) {
    const Values lines = gathered(work.values(source), rows * columns, [=](uint64_t at) {
      return along == Along::Rows ? at : at % rows * columns + at / rows;
    });
    const Values results = kernscope::reduce(work.site(), {step_of(kind)}, src.type, lines, length);
    for (uint64_t index = 0; kind == Fold::Mean && index < count; ++index)
      results.data<float>()[index] *= 1.0F / static_cast<float>(length);
    work.put(result, results);
  });
}

void broadcast(const char* api, const Tensor& dst, const Tensor& src, uint32_t rank, const uint32_t* to,
               const uint32_t* from) {
  Call call(api);
  if (!call.require(rank >= 1 && rank <= kMostAxes, "the rank is %u, and must be from 1 to %u", rank, kMostAxes))
    rank = 0;
  call.require(std::has_single_bit(bytes_each(src)) && bits_in(src.type) >= 8,
               "it takes elements of 1, 2, 4 or 8 bytes");
  std::array<uint64_t, kMostAxes> sizes{};
  std::array<uint64_t, kMostAxes> strides{};
  uint64_t given = 1;
  uint64_t count = 1;
  for (uint32_t axis = rank; axis-- > 0;) {
    call.require(from[axis] == to[axis] || from[axis] == 1, "axis %u has %u elements, which do not broadcast to %u",
                 axis, from[axis], to[axis]);
    sizes[axis] = to[axis];
    strides[axis] = from[axis] == 1 ? 0 : given;
    given *= from[axis];
    count *= to[axis];
  }
  const bool copies = given == count;  // and so moves whole blocks
  const Operand source = call.read("src", src, copies ? padded(src, count) : given);
  const Operand result = call.write("dst", dst, copies ? padded(dst, count) : count);
  copies ? call.better_apart(result, source) : call.apart(result, {source});
  call.run_as_one(Pipe::V, [=](Work& work) {
    if (copies) return work.put(result, work.values(source));
    work.gather(result, source, [&](uint64_t rest) {
      uint64_t at = 0;
      for (uint32_t axis = rank; axis-- > 0; rest /= sizes[axis]) at += rest % sizes[axis] * strides[axis];
      return at;
    });
  });
}

}  // namespace kernscope::regbase
