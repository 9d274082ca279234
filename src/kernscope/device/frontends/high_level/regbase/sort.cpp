// Sorting and selecting by the elements' bits, as a radix sort does: -0 is below +0, and a NaN lies beyond the infinity
// of its sign. Equal elements keep their order.
#include <algorithm>

#include "abi/high_level/regbase.h"
#include "abi/sync.h"
#include "compute/sort.h"
#include "compute/undefined.h"
#include "frontends/high_level/composite/call.h"
#include "frontends/high_level/regbase/types.h"

namespace kernscope::regbase {
namespace {

using namespace composite;

constexpr uint64_t kHistogramBytes = 512;

bool is_given(const Tensor& tensor) { return tensor.type != DType::Opaque; }

// Unsigned numbers in the elements' order.
uint64_t key_of(const Values& values, DType type, uint64_t index) {
  uint64_t bits = 0;
  memcpy(&bits, values.data() + index * values.element(), values.element());
  const uint64_t sign = uint64_t{1} << (bits_in(type) - 1);
  if (is_float(type) && bits & sign) return ~bits & (sign - 1);
  return about(type).number_class == NumberClass::Unsigned ? bits : bits ^ sign;
}

struct Row {
  Operand src, given_indices;
  DType type;
  uint64_t first, first_index, length;
  bool descending;
};

// Stores the row's leading `count` from `at` on. One undefined element could land anywhere, so it spoils them all.
void take_in_order(const Work& work, const Row& row, Values& values, Values* indices, uint64_t at, uint64_t count) {
  const Values& source = work.values(row.src);
  std::vector<std::pair<uint64_t, uint32_t>> order(row.length);
  for (uint32_t index = 0; index < row.length; ++index) {
    const uint64_t key = key_of(source, row.type, row.first + index);
    order[index] = {row.descending ? ~key : key, index};
  }
  std::ranges::sort(order);
  const Origin doubt = combine_all(work.site(), source, row.first, row.length);
  for (uint64_t rank = 0; rank < count; ++rank) {
    const uint32_t index = order[rank].second;
    values.assign(at + rank, source, row.first + index);
    if (doubt) values.set_origin(at + rank, doubt);
    if (!indices) continue;
    if (row.given_indices == Operand::None) {
      indices->data<uint32_t>()[at + rank] = index;
    } else {
      indices->assign(at + rank, work.values(row.given_indices), row.first_index + index);
    }
    if (doubt) indices->set_origin(at + rank, doubt);
  }
}

// A histogram, 7 bytes for each element's digit and place, and a second copy of what takes several passes.
uint64_t radix_space(uint64_t count, uint64_t width, uint64_t given_index_width, bool makes_indices, bool reuses) {
  uint64_t each = 7;
  if (width > 1) each += (reuses ? 0 : width + given_index_width) + (makes_indices ? sizeof(uint32_t) : 0);
  if (width == 1 && makes_indices) each -= 2;
  return kHistogramBytes + each * round_up(count, kBlockBytes);
}

uint64_t selection_space(const Selection& given) {
  const uint64_t width = bytes_each(given.src);
  const uint64_t row = given.pitch;
  const bool converts = !given.largest || about(given.src.type).number_class != NumberClass::Unsigned;
  const uint64_t made_indices = is_given(given.given_indices) ? 0 : row * (given.packed ? given.rows : 1);
  return width * row * (converts && !given.reuses_source ? 2 : 1) + std::max(4 * row, kHistogramBytes) +
         made_indices * sizeof(int32_t) +
         (given.sorted ? radix_space(given.k, width, sizeof(int32_t), false, false) : 0);
}

}  // namespace

void sort(const Sorting& given) {
  const uint64_t count = given.count;
  const uint64_t width = bytes_each(given.src);
  const bool takes_indices = is_given(given.given_indices);
  Call call("Sort");
  call.require_type(given.src, given.by_merging ? kHalfOrFloat : kNumbers);
  if (takes_indices) call.require_type(given.given_indices, given.by_merging ? type_set(DType::U32) : kWideIntegers);
  call.require(!given.by_merging || count % kSortedTogether == 0,
               "`calCount` is %lu; to be merged it must be a multiple of %u", count, kSortedTogether);
  const Operand source = call.read("srcTensor", given.src, count);
  const Operand labels = takes_indices ? call.read("srcIndexTensor", given.given_indices, count) : Operand::None;
  const Operand values = call.write("dstTensor", given.values, count);
  const Operand indices = is_given(given.indices) ? call.write("dstIndexTensor", given.indices, count) : Operand::None;
  call.better_apart(values, source);
  call.better_apart(indices, labels);
  if (given.by_merging) {
    call.occupy(given.scratch, count * kRecordBytes);
    // The result first holds records of a score and an index, and a rising order is made by negating the source.
    call.spoil("dstTensor", given.values + count, count * (kRecordBytes / width - 1));
    if (!given.descending) call.consume(source, values);
  } else {
    call.occupy(given.scratch, radix_space(count, width, takes_indices ? bytes_each(given.indices) : 0,
                                           is_given(given.indices) && !takes_indices, given.reuses_source));
    if (given.reuses_source && width > 1) {
      call.consume(source, values);
      call.consume(labels, indices);
    }
  }
  call.run_as_one(Pipe::V, [=](Work& work) {
    Values sorted = work.room(values);
    Values places = work.room(indices == Operand::None ? values : indices);
    take_in_order(work, {source, labels, given.src.type, 0, 0, count, given.descending}, sorted,
                  indices == Operand::None ? nullptr : &places, 0, count);
    work.put(values, sorted);
    work.put(indices, places);
  });
}

void select_top(const Selection& given) {
  Call call("TopK");
  call.require_type(given.src, kNumbers);
  call.require(given.pitch % kSortedTogether == 0, "`inner` is %u, which is not a multiple of %u", given.pitch,
               kSortedTogether);
  call.require(given.k >= 1 && given.k <= given.columns && given.columns <= given.pitch,
               "`k` is %u, `n` %u and `inner` %u; they must rise in this order from 1", given.k, given.columns,
               given.pitch);
  const auto results = [&](const Tensor& tensor) {
    return Grid(given.rows, given.k, given.packed ? given.k : padded(tensor, given.k));
  };
  const Operand source = call.read("src", given.src, {given.rows, given.columns, given.pitch});
  const Operand labels =
      is_given(given.given_indices)
          ? call.read("srcIndex", given.given_indices, {given.packed ? given.rows : 1, given.columns, given.pitch})
          : Operand::None;
  const Operand values = call.write("dstValue", given.values, results(given.values));
  const Operand indices = call.write("dstIndex", given.indices, results(given.indices));
  call.occupy(given.scratch, selection_space(given));
  if (given.reuses_source) call.consume(source, values);
  order_pipes("TopK", {Pipe::V, Pipe::S});  // the scalar unit searches each histogram
  call.run_as_one(Pipe::V, [=](Work& work) {
    Values best = work.room(values);
    Values places = work.room(indices);
    for (uint64_t row = 0; row < given.rows; ++row) {
      const uint64_t first = row * given.columns;
      take_in_order(work,
                    {source, labels, given.src.type, first, given.packed ? first : 0, given.columns, given.largest},
                    best, &places, row * given.k, given.k);
    }
    work.put(values, best);
    work.put(indices, places);
  });
}

}  // namespace kernscope::regbase
