// Sorting and merging lists of scores with their indices.
#include "compute/sort.h"
#include "abi/rearrange.h"
#include "frontends/ascendc/vector/rules.h"
#include "machine/issue.h"

namespace kernscope::vector {
namespace {

constexpr int64_t kLongestList = 4095;

struct MergeRegister {
  uint64_t counts = 0;
};

}  // namespace

void sort_groups(const char* api, DType type, int64_t repeats, const Place& dst, const Place& scores,
                 const Place& indices) {
  if (!check_type(api, type, kHalfOrFloat) || !check_range(api, "repeatTime", repeats, 0, kMostRepeats)) return;
  const uint64_t count = repeats * kSortedTogether;
  const uint32_t element = size_of(type);
  if (count == 0 || element > sizeof(uint32_t)) return;
  Instruction sort(Opcode::Sort, Pipe::V);
  const Operand keys = sort.read("src0", scores, span(count, element), type);
  const Operand labels = sort.read("src1", indices, span(count, sizeof(uint32_t)), DType::U32);
  const Operand target = sort.write("dst", dst, span(2 * count, sizeof(uint32_t)));
  issue(api, std::move(sort), [=](Execution& run) {
    run.store(target, sorted_records(run.site(), type, run.load(keys), run.load(labels), kSortedTogether));
  });
}

void merge_sorted(const char* api, DType type, const Place& dst, const Merge& merge) {
  if (!check_type(api, type, kHalfOrFloat) || !check_range(api, "repeatTimes", merge.repeats, 0, kMostRepeats)) return;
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
  static constexpr const char* kRoles[] = {"src1", "src2", "src3", "src4"};
  Instruction instruction(Opcode::Sort, Pipe::V);
  for (int index = 0; index < count; ++index) {
    const Region region = rows(repeats, merge.lengths[index], total * kRecordBytes, kRecordBytes);
    instruction.add(reading(kRoles[index], merge.lists[index], region).aligned_to(kRecordBytes));
  }
  issue(api, std::move(instruction), [=](Execution& run) {
    std::vector<SortedList> lists;
    for (int index = 0; index < count; ++index) lists.push_back({run.load(static_cast<Operand>(index))});
    Values merged(repeats * total, kRecordBytes);
    uint64_t done = 0;
    for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
      for (int index = 0; index < count; ++index) lists[index].end += merge.lengths[index];
      done = kernscope::merge(run.site(), type, lists, merge.until_one_ends, merged, done);
    }
    uint64_t& counts = run.core().local<MergeRegister>().counts;
    counts = 0;
    for (int index = 0; index < count; ++index) counts |= lists[index].next / repeats << 16 * index;

    const Operand target = run.add(writing("dst", dst, span(done, kRecordBytes)));
    if (target == Operand::None) return;
    for (int index = 0; index < count; ++index) {
      const Access& source = run[static_cast<Operand>(index)];
      if (intersect(run[target], source)) return run.reject("`dst` and `%s` cannot overlap", source.role);
    }
    run.store(target, merged);
  });
}

uint64_t merged_counts(const char* api) {
  await_result(api);
  return this_core().local<MergeRegister>().counts;
}

}  // namespace kernscope::vector
