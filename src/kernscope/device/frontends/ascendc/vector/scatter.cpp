// The 950's ways to spread elements: in turn from two sources, and by offsets.
#include "abi/tensor_extras.h"
#include "compute/copy.h"
#include "frontends/ascendc/vector/rules.h"
#include "machine/issue.h"

namespace kernscope::vector {
namespace {

bool check_count(const char* api, int64_t count, DType type) {
  if (!check_type(api, type, tensor_calls().moved) || !check_range(api, "count", count, 0, capacity_of(Space::UB)))
    return false;
  if (count % 2) undocumented_use(api, "the count is odd");
  return count != 0;
}

// Element `index` of all targets, one after the other, is element `pick(index)` of all sources.
template <class Pick>
void issue_shuffle(const char* api, std::vector<Access> sources, const std::vector<Access>& targets, Pick pick) {
  Instruction instruction(Opcode::Rearrange, Pipe::V);
  const auto first_target = static_cast<int>(sources.size());
  const uint32_t element = sources[0].region.element;
  const uint64_t each = sources[0].elements();
  for (const Access& access : sources) instruction.add(access);
  for (const Access& access : targets) instruction.add(access);
  issue(api, std::move(instruction), [=](Execution& run) {
    Values in(first_target * each, element);
    for (int source = 0; source < first_target; ++source) {
      copy_bytes(in, source * each * element, run.load(static_cast<Operand>(source)), 0, each * element);
    }
    uint64_t done = 0;
    for (const int target : {first_target, first_target + 1}) {
      const Access& to = run[static_cast<Operand>(target)];
      for (int source = 0; source < first_target; ++source) {
        if (intersect(to, run[static_cast<Operand>(source)]))
          undocumented_use(api, "a target and a source share memory");
      }
      run.store(to, gathered(in, to.elements(), [&](uint64_t index) { return pick(done + index); }));
      done += to.elements();
    }
  });
}

// The place in the list of an offset that stands there twice, or -1.
int64_t repeated_start(const std::vector<int64_t>& starts) {
  std::vector<int64_t> sorted = starts;
  std::ranges::sort(sorted);
  const auto twice = std::ranges::adjacent_find(sorted);
  return twice == sorted.end() ? -1 : std::ranges::find(starts, *twice) - starts.begin();
}

}  // namespace

void interleave(const char* api, bool apart, int64_t count, DType type, const Place& dst0, const Place& dst1,
                const Place& src0, const Place& src1) {
  if (!check_count(api, count, type)) return;
  const Region each = span(count, size_of(type));
  const uint64_t length = count;
  issue_shuffle(api, {reading("src0", src0, each), reading("src1", src1, each)},
                {writing("dst0", dst0, each), writing("dst1", dst1, each)}, [=](uint64_t index) {
                  return apart ? index % length * 2 + index / length : index % 2 * length + index / 2;
                });
}

void split_in_two(const char* api, int64_t count, DType type, const Place& even, const Place& odd, const Place& src) {
  if (!check_count(api, count, type)) return;
  const uint64_t length = count / 2;
  const Region each = span(length, size_of(type));
  issue_shuffle(api, {reading("src", src, span(count, size_of(type)))},
                {writing("dst0", even, each), writing("dst1", odd, each)},
                [=](uint64_t index) { return index % length * 2 + index / length; });
}

void scatter(const char* api, const Lanes& lanes, const Place& dst, const Strided& src, const Place& offsets,
             uint32_t base) {
  const Grid grid(api, lanes, bits_in(src.type));
  if (!check_type(api, src.type, tensor_calls().moved) || grid.empty()) return;
  const uint32_t element = size_of(src.type);
  Instruction instruction(Opcode::Rearrange, Pipe::V);
  const Operand source = instruction.read("src", src.place, grid.region(src));
  const Operand list =
      instruction.read("dstOffset", offsets, grid.region(sizeof(uint32_t), grid.width * sizeof(uint32_t)));
  issue(api, std::move(instruction), [=](Execution& run) {
    const Values where = run.load(list);
    if (!run.require_defined(where, "as an offset")) return;
    Access pieces = writing("dst", dst, span(1, element));
    for (uint64_t index = 0; index < where.count(); ++index) {
      const uint32_t offset = where.data<uint32_t>()[index];
      if (!check_offset(run, index, offset, base, element)) return;
      pieces.starts.push_back(static_cast<int32_t>(base + offset));
    }
    if (const int64_t index = repeated_start(pieces.starts); index >= 0) {
      run.reject("offset %ld, of %ld bytes, comes again later, and which element is kept there is not defined", index,
                 pieces.starts[index] - base);
    }
    const Values in = run.snapshot(source);
    const Operand target = run.add(std::move(pieces));
    if (target != Operand::None) run.store(target, in);
  });
}

}  // namespace kernscope::vector
