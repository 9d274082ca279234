// Sorting scores with their indices.
#include <algorithm>

#include "abi/high_level/shaping.h"
#include "compute/numbers.h"
#include "compute/sort.h"
#include "compute/undefined.h"
#include "frontends/high_level/composite/call.h"

namespace kernscope::shaping {
namespace {

using namespace composite;

constexpr int32_t kMostRepeats = 255;

uint64_t pairs_in(Call& call, int32_t repeats) {
  call.require(repeats >= 0 && repeats <= kMostRepeats, "`repeatTime` is %d, and must be from 0 to %d", repeats,
               kMostRepeats);
  return uint64_t{kSortedTogether} * std::max(repeats, 0);
}

// Long rows are merged one by one, between two lists of pairs. Short ones are sorted all at once, negated if need be.
uint64_t space_for(const TopRows& given) {
  const uint64_t made_index = given.given_indices.given() ? 0 : sizeof(int32_t);
  if (!given.packed) return given.pitch * (2 * kSortedPairBytes + made_index);
  const uint64_t each = kSortedPairBytes + made_index + (given.largest ? 0 : bytes_each(given.src));
  return each * given.rows * given.pitch + 2 * kBlockBytes;
}

// For halves, Extract takes twice as many indices as it is asked for. Nothing tells a kernel's author so.
void spoil_after_indices(Call& call, const Tensor& indices, uint64_t count) {
  const Tensor after = indices + count;
  const Place& place = after.place;
  const uint64_t room =
      place.owner ? (place.end - std::min<uint64_t>(place.address, place.end)) / sizeof(uint32_t) : count;
  if (room < count)
    call.discourage("for half it writes %lu indices, twice their number, and so runs past `dstIndex`", 2 * count);
  call.spoil("dstIndex", after, std::min(room, count));
}

Tensor as_bytes(const Tensor& tensor) { return {tensor.place, DType::U8}; }

}  // namespace

void sort(const Tensor& dst, const Tensor& scores, const Tensor& indices, const Tensor& tmp, int32_t repeats,
          bool full) {
  Call call("Sort");
  call.require_type(scores, kHalfOrFloat);
  const uint64_t count = pairs_in(call, repeats);
  const uint64_t group = full ? count : kSortedTogether;
  const Operand keys = call.read("concat", scores, count);
  const Operand labels = call.read("index", indices, count);
  const Operand result = call.write("dst", as_bytes(dst), count * kSortedPairBytes);
  // Merging starts after the sources have been read, so `tmp` may lie over them.
  if (full) call.spoil("tmp", tmp, count * kSortedPairBytes / bytes_each(tmp));
  call.open_with({{keys, labels}, {result}});
  if (!full) call.end_with({{keys, labels}, {result}});
  call.run_keeping_mask([=](Work& work) {
    work.put(result, sorted_records(work.site(), scores.type, work.values(keys), work.values(labels), group));
  });
}

void top_k(const TopRows& given, const Scratch& scratch) {
  Call call("TopK");
  call.require_type(given.src, kHalfOrFloat);
  call.require(given.pitch % kSortedTogether == 0, "`inner` is %u, which is not a multiple of %u", given.pitch,
               kSortedTogether);
  call.require(given.k >= 1 && given.k <= given.columns && given.columns <= given.pitch,
               "`k` is %u, `n` %u and `inner` %u; they must rise in this order from 1", given.k, given.columns,
               given.pitch);
  const auto results = [&](const Tensor& tensor) {
    return Grid(given.rows, given.k, given.packed ? given.k : padded(tensor, given.k));
  };
  // The padding is sorted with the rest, so the caller has to fill it with values that lose.
  const Operand source = call.read("src", given.src, uint64_t{given.rows} * given.pitch);
  const Operand labels =
      given.given_indices.given()
          ? call.read("srcIndex", given.given_indices, {given.rows, given.pitch, given.packed ? given.pitch : 0})
          : Operand::None;
  const Operand finished = given.finished.given() ? call.read("finish", given.finished, given.rows) : Operand::None;
  const Operand values = call.write("dstValue", given.values, results(given.values));
  const Operand indices = call.write("dstIndex", given.indices, results(given.indices));
  call.require(given.planned, "the tiling is empty; `TopKTilingFunc` fills it");
  call.use(scratch, space_for(given));
  const bool negates = given.packed && !given.largest;
  if (labels == Operand::None) {
    // The indices that it makes lie last, and the scalar unit stores their first block.
    const uint64_t made = sizeof(int32_t) * given.pitch * (given.packed ? given.rows : 1);
    call.open_on_scalar_unit({.space = {{space_for(given) - made, kBlockBytes}}});
  } else {
    call.open_with({.reads = {source, only_if(!negates, labels)}, .space = kAllSpace});
  }
  if (negates) call.end_with({.writes = {values}});
  if (given.packed || labels == Operand::None || finished != Operand::None)
    call.synchronize(given.packed ? Events::ThereAndBack : Events::ToVector);
  call.run([=](Work& work) {
    const std::vector<float> all = floats_of(work.values(source), given.src.type);
    const Reals done = work.reals(finished);
    Reals best;
    Values places = work.room(indices);
    for (uint32_t row = 0; row < given.rows; ++row) {
      const uint64_t first = uint64_t{row} * given.pitch;
      const std::span<const float> scores(&all[first], given.pitch);
      const std::vector<uint32_t> order = ranking(scores, given.largest);
      // One undefined score could land anywhere, and so puts the whole order in doubt.
      const Origin doubt = combine_all(work.site(), work.values(source), first, given.pitch);
      for (uint32_t rank = 0; rank < given.k; ++rank) {
        const uint64_t at = best.size();
        best.push_back({scores[order[rank]], doubt});
        places.data<int32_t>()[at] = order[rank];
        if (labels != Operand::None) places.assign(at, work.values(labels), first + order[rank]);
        if (!done.empty() && done[row].value) places.data<int32_t>()[at] = given.columns;
        if (doubt) places.set_origin(at, doubt);
      }
    }
    work.put(values, best);
    work.put(indices, places);
  });
}

void extract(const Tensor& scores, const Tensor& indices, const Tensor& sorted, int32_t repeats) {
  Call call("Extract");
  call.require_type(scores, kHalfOrFloat);
  const uint64_t count = pairs_in(call, repeats);
  const uint64_t stride = kSortedPairBytes / bytes_each(sorted);
  const Operand as_scores = call.read("sorted", sorted, count * stride);
  const Operand as_words = call.read("sorted", {sorted.place, DType::U32}, count * 2);
  const Operand keys = call.write("dstValue", scores, count);
  const Operand labels = call.write("dstIndex", indices, count);
  call.open_with({{as_scores}, {keys}});
  const uint64_t taken = scores.type == DType::F16 ? 2 * count : count;
  call.end_with({{as_words, call.graze("sorted", as_bytes(sorted), taken * kSortedPairBytes)},
                 {labels, call.graze("dstIndex", indices, taken)}});
  if (scores.type == DType::F16) spoil_after_indices(call, indices, count);
  call.run([=](Work& work) {
    work.gather(keys, as_scores, [=](uint64_t pair) { return pair * stride; });
    work.gather(labels, as_words, [](uint64_t pair) { return pair * 2 + 1; });
  });
  leave_mask(0, 0);
}

}  // namespace kernscope::shaping
