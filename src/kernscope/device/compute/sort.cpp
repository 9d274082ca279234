#include "compute/sort.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "compute/copy.h"
#include "compute/numbers.h"
#include "compute/undefined.h"

namespace kernscope {
namespace {

constexpr uint32_t kIndexOffset = 4;

// A NaN lies beyond the infinity of its sign. PTO pads with a negative one, and its tests for boards expect that last.
int nan_side(float score) { return !std::isnan(score) ? 0 : std::signbit(score) ? -1 : 1; }
bool is_greater(float a, float b) { return a > b || nan_side(a) > nan_side(b); }

float next_score(DType type, const SortedList& list) {
  float score = 0;
  widen(type, list.records.data() + list.next * kRecordBytes, &score, 1);
  return score;
}

Origin next_origin(DType type, const SortedList& list) {
  return list.records.byte_origin(list.next * kRecordBytes + size_of(type) - 1);
}

}  // namespace

std::vector<uint32_t> ranking(std::span<const float> scores, bool largest_first) {
  std::vector<uint32_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](uint32_t a, uint32_t b) {
    return largest_first ? is_greater(scores[a], scores[b]) : is_greater(scores[b], scores[a]);
  });
  return order;
}

Values sorted_records(Site site, DType type, const Values& scores, const Values& indices, uint64_t group) {
  const std::vector<float> floats = floats_of(scores, type);
  Values records(scores.count(), kRecordBytes);
  for (uint64_t first = 0; first < scores.count(); first += group) {
    const Origin doubt = combine_all(site, scores, first, group);
    uint64_t record = first;
    for (const uint32_t position : ranking({&floats[first], group})) {
      const uint64_t from = first + position;
      copy_bytes(records, record * kRecordBytes, scores, from * scores.element(), scores.element());
      copy_bytes(records, record * kRecordBytes + kIndexOffset, indices, from * indices.element(), indices.element());
      if (doubt) records.set_origin(record, doubt);
      ++record;
    }
  }
  return records;
}

uint64_t merge(Site site, DType type, std::span<SortedList> lists, bool until_one_ends, Values& merged, uint64_t done) {
  Origin doubt = kDefined;
  while (true) {
    SortedList* best = nullptr;
    for (SortedList& list : lists) {
      if (list.next == list.end) continue;
      if (doubt == kDefined) doubt = next_origin(type, list);
      if (!best || is_greater(next_score(type, list), next_score(type, *best))) best = &list;
    }
    if (!best) return done;
    merged.assign(done, best->records, best->next);
    if (doubt) merged.set_origin(done, combine(site, doubt, next_origin(type, *best)));
    ++done;
    if (++best->next == best->end && until_one_ends) return done;
  }
}

}  // namespace kernscope
