// Sorting scores with their indices.
#include <algorithm>
#include <numeric>

#include "kernscope/high_level/shaping.h"
#include "ops/composite/call.h"

namespace kernscope::shaping {
namespace {

using namespace composite;

constexpr uint32_t kPairsPerRepeat = 32;
constexpr uint32_t kIndexOffset = 4;
constexpr int32_t kMostRepeats = 255;

uint64_t pairs_in(Call& call, int32_t repeats) {
  call.require(repeats >= 0 && repeats <= kMostRepeats, "`repeatTime` is %d, and must be from 0 to %d", repeats,
               kMostRepeats);
  return uint64_t{kPairsPerRepeat} * std::max(repeats, 0);
}

Tensor as_bytes(const Tensor& tensor) { return {tensor.place, DType::U8}; }

// The positions of the scores, best first; equal ones keep their order, and NaN counts as the largest.
std::vector<uint32_t> ranking(const Reals& scores, bool largest_first) {
  const auto below = [](float a, float b) { return a < b || (std::isnan(b) && !std::isnan(a)); };
  std::vector<uint32_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) {
    return largest_first ? below(scores[b].value, scores[a].value) : below(scores[a].value, scores[b].value);
  });
  return order;
}

// One undefined score could land anywhere, and so puts the whole order in doubt.
Origin doubt_in(const Reals& scores) { return largest_of(scores).origin; }

void place_bytes(Values& bytes, uint64_t offset, const Values& source, uint64_t index, Origin doubt) {
  memcpy(bytes.data() + offset, source.data() + index * source.element(), source.element());
  for (uint32_t byte = 0; byte < source.element(); ++byte)
    bytes.set_origin(offset + byte, doubt ? doubt : source.origin(index));
}

}  // namespace

void sort(const Tensor& dst, const Tensor& scores, const Tensor& indices, const Tensor& tmp, int32_t repeats,
          bool full) {
  Call call("Sort");
  call.require_type(scores, kHalfOrFloat);
  const uint64_t count = pairs_in(call, repeats), group = full ? count : kPairsPerRepeat;
  const Operand keys = call.read("concat", scores, count), labels = call.read("index", indices, count);
  const Operand result = call.write("dst", as_bytes(dst), count * kSortedPairBytes);
  // Merging starts after the sources have been read, so `tmp` may lie over them.
  if (group > kPairsPerRepeat)
    call.spoil("tmp", tmp, std::min<uint64_t>(tmp.size, count * kSortedPairBytes / bytes_each(tmp)));
  call.run([=](Work& work) {
    const Reals all = work.reals(keys);
    Values pairs = work.room(result);
    for (uint64_t first = 0; first < count; first += group) {
      const Reals some = row_of(all, first / group, group);
      const Origin doubt = doubt_in(some);
      uint64_t offset = first * kSortedPairBytes;
      for (const uint32_t position : ranking(some, true)) {
        place_bytes(pairs, offset, work.values(keys), first + position, doubt);
        place_bytes(pairs, offset + kIndexOffset, work.values(labels), first + position, doubt);
        offset += kSortedPairBytes;
      }
    }
    work.put(result, pairs);
  });
}

void top_k(const TopRows& given, const Scratch& scratch) {
  Call call("TopK");
  call.require_type(given.src, kHalfOrFloat);
  call.require(given.pitch % kPairsPerRepeat == 0, "`inner` is %u, which is not a multiple of %u", given.pitch,
               kPairsPerRepeat);
  call.require(given.k >= 1 && given.k <= given.columns && given.columns <= given.pitch,
               "`k` is %u, `n` %u and `inner` %u; they must rise in this order from 1", given.k, given.columns,
               given.pitch);
  const auto results = [&](const Tensor& tensor) {
    return Grid(given.rows, given.k, given.packed ? given.k : padded(tensor, given.k));
  };
  const Operand source = call.read("src", given.src, {given.rows, given.columns, given.pitch});
  const Operand labels =
      given.given_indices.given()
          ? call.read("srcIndex", given.given_indices, {given.rows, given.columns, given.packed ? given.pitch : 0})
          : Operand::None;
  const Operand finished = given.finished.given() ? call.read("finish", given.finished, given.rows) : Operand::None;
  const Operand values = call.write("dstValue", given.values, results(given.values)),
                indices = call.write("dstIndex", given.indices, results(given.indices));
  call.use(scratch, given.pitch * kSortedPairBytes, Need::Sure);
  call.run([=](Work& work) {
    const Reals all = work.reals(source), done = work.reals(finished);
    Reals best;
    Values places = work.room(indices);
    for (uint32_t row = 0; row < given.rows; ++row) {
      const Reals scores = row_of(all, row, given.columns);
      const std::vector<uint32_t> order = ranking(scores, given.largest);
      const Origin doubt = doubt_in(scores);
      for (uint32_t rank = 0; rank < given.k; ++rank) {
        const uint64_t at = best.size();
        best.push_back({scores[order[rank]].value, doubt});
        places.data<int32_t>()[at] = order[rank];
        if (labels != Operand::None) places.assign(at, work.values(labels), row * given.columns + order[rank]);
        if (!done.empty() && done[row].value) places.data<int32_t>()[at] = given.columns;
        if (doubt) places.set_origin(at, doubt);
      }
    }
    work.put(values, best), work.put(indices, places);
  });
}

void extract(const Tensor& scores, const Tensor& indices, const Tensor& sorted, int32_t repeats) {
  Call call("Extract");
  call.require_type(scores, kHalfOrFloat);
  const uint64_t count = pairs_in(call, repeats), stride = kSortedPairBytes / bytes_each(sorted);
  const Operand as_scores = call.read("sorted", sorted, count * stride);
  const Operand as_words = call.read("sorted", {sorted.place, DType::U32}, count * 2);
  const Operand keys = call.write("dstValue", scores, count), labels = call.write("dstIndex", indices, count);
  call.run([=](Work& work) {
    work.gather(keys, as_scores, [=](uint64_t pair) { return pair * stride; });
    work.gather(labels, as_words, [](uint64_t pair) { return pair * 2 + 1; });
  });
}

}  // namespace kernscope::shaping
