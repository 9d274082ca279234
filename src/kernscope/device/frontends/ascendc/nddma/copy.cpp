#include "compute/copy.h"
#include "abi/nddma.h"
#include "arch/chip.h"
#include "compute/elementwise.h"
#include "frontends/ascendc/nddma/cache.h"
#include "machine/issue.h"

namespace kernscope::nddma {
namespace {

constexpr uint64_t kShortField = 1 << 20;
constexpr uint64_t kLongField = uint64_t{1} << 40;

uint64_t padded_size(const Dimension& dimension) { return dimension.left + dimension.size + dimension.right; }

bool check_shape(const char* api, const Shape& shape) {
  const auto fits = [=](const char* name, int64_t index, uint64_t value, uint64_t end) {
    if (value >= end) bad_argument(api, "`%s[%ld]` is %lu, and must be under %lu", name, index, value, end);
    return value < end;
  };
  double elements = 1;
  for (const Dimension& each : shape.dimensions) {
    const int64_t index = &each - shape.dimensions;
    if (each.size == 0) {
      undocumented_use(api, "a `loopSize` is 0, and nothing is copied here");
      return false;
    }
    if (!fits("loopSize", index, each.size, kShortField)) return false;
    if (each.size > 1 && !fits("loopSrcStride", index, each.source_stride, kLongField)) return false;
    if (padded_size(each) > 1 && !fits("loopDstStride", index, each.target_stride, kShortField)) return false;
    elements *= static_cast<double>(padded_size(each));
  }
  if (elements * shape.element <= capacity_of(Space::UB)) return true;
  bad_argument(api, "it copies %.0f elements, which UB cannot hold", elements);
  return false;
}

// A region has a run and three axes. Further dimensions become a list of starts.
Access access_of(const char* role, Mode mode, const Place& place, const Shape& shape) {
  const bool is_target = mode == Mode::Write;
  Access access{role, mode, place, span(1, shape.element)};
  access.alignment = shape.element;
  size_t axes = 0;
  for (const Dimension& each : shape.dimensions) {
    const uint64_t count = is_target ? padded_size(each) : each.size;
    const uint64_t step = is_target ? each.target_stride : each.source_stride;
    const auto stride = static_cast<int64_t>(step * shape.element);
    if (count == 1) continue;
    if (axes == 0 && step == access.region.run) {
      access.region.run *= count;
    } else if (axes < std::size(access.region.axes)) {
      access.region.axes[axes++] = {count, stride};
    } else {
      const std::vector<int64_t> inner = access.starts.empty() ? std::vector<int64_t>{0} : access.starts;
      access.starts.clear();
      for (int64_t index = 0; index < static_cast<int64_t>(count); ++index) {
        for (const int64_t start : inner) access.starts.push_back(start + index * stride);
      }
    }
  }
  return access;
}

Values with_padding(const Values& in, const Shape& shape, uint64_t count) {
  Values out(count, shape.element);
  fill(out, shape.padding);
  for (uint64_t index = 0; index < count; ++index) {
    uint64_t rest = index;
    uint64_t nearest = 0;
    uint64_t unit = 1;
    bool inside = true;
    for (const Dimension& each : shape.dimensions) {
      const uint64_t at = rest % padded_size(each);
      const uint64_t kept = std::clamp<uint64_t>(at, each.left, each.left + each.size - 1);
      inside &= kept == at;
      nearest += (kept - each.left) * unit;
      unit *= each.size;
      rest /= padded_size(each);
    }
    if (inside || shape.pads_with_nearest) out.assign(index, in, nearest);
  }
  return out;
}

bool overwrites_itself(const Access& target) {
  if (target.dense()) return false;
  std::vector<bool> written((target.high - target.low) / target.region.element);
  bool twice = false;
  for_each_run(target, [&](int64_t start, uint64_t bytes) {
    const auto first = written.begin() + (start - target.low) / target.region.element;
    const auto end = first + static_cast<int64_t>(bytes / target.region.element);
    twice |= std::find(first, end, true) != end;
    std::fill(first, end, true);
  });
  return twice;
}

}  // namespace

void copy(const char* api, const Place& dst, const Place& src, const Shape& shape) {
  if (!check_shape(api, shape)) return;
  Instruction instruction(Opcode::Copy, Pipe::MTE2);
  const Operand source = instruction.add(access_of("src", Mode::Read, src, shape));
  const Operand target = instruction.add(access_of("dst", Mode::Write, dst, shape));
  const uint64_t count = instruction[target].elements();
  const bool padded = count != instruction[source].elements();
  if (padded && shape.element == sizeof(uint64_t) && (shape.pads_with_nearest || shape.padding.bits)) {
    bad_argument(api, "64-bit elements can only be padded with 0");
  }
  issue(api, std::move(instruction), [=](Execution& run) {
    if (overwrites_itself(run[target])) return run.reject("by its `loopDstStride`, two elements go to one place");
    read_through_cache(run.core(), run.site(), run[source]);
    if (!padded) return run.copy(target, source);
    run.store(target, with_padding(run.load(source), shape, count));
  });
}

}  // namespace kernscope::nddma
