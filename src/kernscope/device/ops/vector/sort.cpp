// Sorting and merging lists of scores with their indices.
#include <numeric>

#include "kernscope/rearrange.h"
#include "ops/vector/grid.h"

namespace kernscope::vector {
namespace {

constexpr uint32_t kSortedTogether = 32, kRecordBytes = 8;
constexpr int64_t kLongestList = 4095;

struct MergeRegister {
  uint64_t counts = 0;
};

float score_at(DType type, const std::byte* data) {
  float score;
  widen(type, data, &score, 1);
  return score;
}

// A strict order even with NaN, which counts as the greatest.
bool comes_first(float a, float b) { return a > b || (a != a && b == b); }

struct List {
  Values records;
  uint64_t next = 0, end = 0;
};

Origin score_origin(DType type, const List& list) {
  const Values& records = list.records;
  return records.all_defined() ? kDefined : records.origins[list.next * kRecordBytes + size_of(type) - 1];
}

// Appends to `out` at `done` until the lists end, or one does. An undefined score spoils all that follows its turn.
void merge_once(Operation& op, DType type, std::vector<List>& lists, bool until_one_ends, Values& out, uint64_t& done) {
  Origin unsure = kDefined;
  while (true) {
    List* best = nullptr;
    float best_score = 0;
    for (List& list : lists) {
      if (list.next == list.end) continue;
      const float score = score_at(type, list.records.data() + list.next * kRecordBytes);
      if (unsure == kDefined) unsure = score_origin(type, list);
      if (best && !comes_first(score, best_score)) continue;
      best = &list;
      best_score = score;
    }
    if (!best) return;
    out.assign(done, best->records, best->next);
    if (unsure != kDefined) out.set_origin(done, op.combine(unsure, score_origin(type, *best)));
    ++done;
    if (++best->next == best->end && until_one_ends) return;
  }
}

}  // namespace

void sort_groups(const char* api, DType type, int64_t repeats, const Place& dst, const Place& scores,
                 const Place& indices) {
  if (!check_type(api, type, kFloats) || !check_range(api, "repeatTime", repeats, 0, kMostRepeats)) return;
  const uint64_t count = repeats * kSortedTogether;
  const uint32_t element = size_of(type);
  if (count == 0 || element > sizeof(uint32_t)) return;
  issue(api, Pipe::V, [=](Operation& op) {
    const Access& first = op.read("src0", scores, span(count, element));
    const Access& second = op.read("src1", indices, span(count, sizeof(uint32_t)));
    const Access& target = op.write("dst", dst, span(2 * count, sizeof(uint32_t)));
    if (!op.admit()) return;
    const Values keys = op.load(first), tags = op.load(second);
    const std::vector<float> values = floats_of(keys, type);
    Values out(2 * count, sizeof(uint32_t));
    for (uint64_t start = 0; start < count; start += kSortedTogether) {
      uint32_t order[kSortedTogether];
      std::iota(std::begin(order), std::end(order), start);
      std::sort(std::begin(order), std::end(order), [&](uint32_t a, uint32_t b) {
        return comes_first(values[a], values[b]) || (a < b && !comes_first(values[b], values[a]));
      });
      const Origin unsure = op.reduce(keys, start, kSortedTogether);
      for (uint64_t rank = 0; rank < kSortedTogether; ++rank) {
        const uint64_t slot = 2 * (start + rank);
        memcpy(out.data<uint32_t>() + slot, keys.data() + order[rank] * element, element);
        out.assign(slot + 1, tags, order[rank]);
        if (unsure == kDefined) continue;
        out.set_origin(slot, unsure);
        out.set_origin(slot + 1, unsure);
      }
    }
    op.store(target, out);
  });
}

void merge_sorted(const char* api, DType type, const Place& dst, const Merge& merge) {
  if (!check_type(api, type, kFloats) || !check_range(api, "repeatTimes", merge.repeats, 0, kMostRepeats)) return;
  if (merge.valid != 3 && merge.valid != 7 && merge.valid != 15) {
    return bad_argument(api, "`validBit` is %u, and must be 3, 7 or 15", merge.valid);
  }
  const int count = std::popcount(merge.valid);
  uint64_t total = 0;
  bool even = count == kMergedLists && !merge.until_one_ends;
  for (int index = 0; index < count; ++index) {
    check_range(api, "elementLengths", merge.lengths[index], 0, kLongestList);
    total += merge.lengths[index];
    even &= merge.lengths[index] == merge.lengths[0];
  }
  // As documented, more than one repeat needs four lists of one length.
  const uint64_t repeats = even ? merge.repeats : std::min<int64_t>(merge.repeats, 1);
  if (repeats == 0 || total == 0) return;
  issue(api, Pipe::V, [=](Operation& op) {
    static constexpr const char* kRoles[] = {"src1", "src2", "src3", "src4"};
    const Access* sources[kMergedLists];
    for (int index = 0; index < count; ++index) {
      const Region region = rows(repeats, merge.lengths[index], total * kRecordBytes, kRecordBytes);
      sources[index] = &op.read(kRoles[index], merge.lists[index], region, kRecordBytes);
    }
    if (!op.admit()) return;
    std::vector<List> lists;
    for (int index = 0; index < count; ++index) lists.push_back({op.load(*sources[index])});
    Values out(repeats * total, kRecordBytes);
    uint64_t done = 0;
    for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
      for (int index = 0; index < count; ++index) lists[index].end += merge.lengths[index];
      merge_once(op, type, lists, merge.until_one_ends, out, done);
    }
    uint64_t& counts = op.core().local<MergeRegister>().counts = 0;
    for (int index = 0; index < count; ++index) counts |= lists[index].next / repeats << 16 * index;
    const Access& target = op.write("dst", dst, span(done, kRecordBytes));
    if (!op.admit()) return;
    for (int index = 0; index < count; ++index) {
      if (intersect(target, *sources[index])) return op.reject("`dst` and `%s` cannot overlap", kRoles[index]);
    }
    op.store(target, out);
  });
}

uint64_t merged_counts(const char* api) {
  await_result(api);
  return this_core().local<MergeRegister>().counts;
}

}  // namespace kernscope::vector
