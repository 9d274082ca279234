#include "kernscope/reduction.h"

#include <cmath>

#include "checks/definedness.h"
#include "kernscope/sync.h"
#include "machine/settings.h"
#include "ops/vector/formulas.h"
#include "ops/vector/grid.h"

namespace kernscope::vector {
namespace {

constexpr int64_t kMostStride = UINT16_MAX;

struct ReductionRegisters {
  Scalar sum, extreme, index;
};

ReductionRegisters& reduction_registers() { return this_core().local<ReductionRegisters>(); }

// The lanes of a grid as floats, with the inactive ones set so that they change nothing.
class Tree {
 public:
  Tree(Reduction reduction, DType type, const Grid& grid, const Values& values)
      : reduction_(reduction), type_(type), grid_(grid), saturate_(saturation()), lanes_(floats_of(values, type)) {
    const float neutral = reduction == Reduction::Sum ? -0.f : reduction == Reduction::Max ? -INFINITY : INFINITY;
    if (grid.counted || lanes_.size() == grid.repeats * grid.width) {
      lanes_.resize(grid.repeats * grid.width, neutral);
      return;
    }
    std::vector<float> spread(grid.repeats * grid.width, neutral);
    grid.for_each_lane([&](uint64_t position, uint64_t index) { spread[position] = lanes_[index]; });
    lanes_ = std::move(spread);
  }

  // One result for every `size` lanes, by combining neighbours as the hardware does. `size` is a power of two.
  std::vector<float> fold(uint64_t size) const { return fold(lanes_, size); }

  std::vector<float> fold(std::vector<float> level, uint64_t size) const {
    for (; size > 1; size /= 2) {
      const uint64_t pairs = level.size() / 2;
      std::vector<float> next(divide_up(level.size(), 2), level.back());
      const auto map = [&](auto rule) {
        for (uint64_t i = 0; i < pairs; ++i) next[i] = rule(level[2 * i], level[2 * i + 1]);
      };
      if (reduction_ == Reduction::Sum) map(std::plus{});
      if (reduction_ == Reduction::Max) map([](float a, float b) { return a >= b || a != a ? a : b; });
      if (reduction_ == Reduction::Min) map([](float a, float b) { return a <= b || a != a ? a : b; });
      if (reduction_ == Reduction::Sum) round(next.data(), pairs);
      level = std::move(next);
    }
    return level;
  }

  float sum_in_order(const std::vector<float>& terms) const {
    float sum = 0;
    for (const float term : terms) round(&(sum += term), 1);
    return sum;
  }

  // The first active lane from `start` on that holds `value`, counted from there.
  uint32_t find(float value, uint64_t start) const {
    for (uint64_t at = start; at < lanes_.size(); ++at) {
      const bool same = lanes_[at] == value || (value != value && lanes_[at] != lanes_[at]);
      if (same && grid_.active(at / grid_.width, at % grid_.width)) return at - start;
    }
    return 0;
  }

  Scalar stored(float value) const {
    Scalar scalar;
    narrow(type_, &value, &scalar.bits, 1);
    return scalar;
  }

 private:
  void round(float* values, uint64_t count) const {
    if (size_of(type_) != 2) return;
    uint16_t bits[kChunk];
    for (uint64_t done = 0; done < count; done += kChunk) {
      const uint64_t piece = std::min(kChunk, count - done);
      narrow(type_, values + done, bits, piece);
      if (saturate_) saturate(type_, bits, piece);
      widen(type_, bits, values + done, piece);
    }
  }

  Reduction reduction_;
  DType type_;
  const Grid& grid_;
  bool saturate_;
  std::vector<float> lanes_;
};

// The origin of each group of `size` lanes, or nothing if all are defined.
std::vector<Origin> group_origins(Operation& op, const Grid& grid, const Values& values, uint32_t size) {
  if (values.all_defined()) return {};
  std::vector<Origin> origins(grid.repeats * grid.width / size);
  uint64_t last = UINT64_MAX;
  grid.for_each_lane([&](uint64_t position, uint64_t index) {
    Origin& origin = origins[position / size];
    origin = position / size == last ? op.combine(origin, values.origin(index)) : whole(values.origin(index));
    last = position / size;
  });
  return origins;
}

uint32_t bytes_yielded(Yield yield, uint32_t element) {
  return yield == Yield::Value ? element : yield == Yield::Index ? sizeof(uint32_t) : 2 * element;
}

void put(std::byte* to, Yield yield, uint32_t element, Scalar value, uint64_t index) {
  if (yield == Yield::Index) return void(memcpy(to, &index, sizeof(uint32_t)));
  memcpy(to + (yield == Yield::IndexValue ? element : 0), &value.bits, element);
  if (yield != Yield::Value) memcpy(to + (yield == Yield::ValueIndex ? element : 0), &index, element);
}

// Leaves the result of all repeats in the special registers.
void record(Reduction reduction, const Tree& tree, const std::vector<float>& by_repeat, bool in_order) {
  ReductionRegisters& held = reduction_registers();
  const float all = reduction == Reduction::Sum && in_order ? tree.sum_in_order(by_repeat)
                                                            : tree.fold(by_repeat, std::bit_ceil(by_repeat.size()))[0];
  (reduction == Reduction::Sum ? held.sum : held.extreme) = tree.stored(all);
  if (reduction != Reduction::Sum) held.index = {tree.find(all, 0)};
}

bool check_source(const char* api, const Strided& src) {
  return check_type(api, src.type, kFloats) && check_range(api, "srcBlkStride", src.block, 0, kMostStride) &&
         (src.repeat == kPacked || check_range(api, "srcRepStride", src.repeat, 0, kMostStride));
}

const ReductionRegisters& settled(const char* api) {
  order_pipes(api, {Pipe::V, Pipe::S});
  return reduction_registers();
}

}  // namespace

void reduce_groups(const char* api, Reduction reduction, Group group, const Lanes& lanes, const Place& dst,
                   int64_t dst_stride, const Strided& src, Yield yield) {
  if (!check_source(api, src) || !check_range(api, "dstRepStride", dst_stride, 0, kMostStride)) return;
  if (group == Group::Pair && reduction != Reduction::Sum) bad_argument(api, "pairs can only be summed");
  if (reduction == Reduction::Sum) yield = Yield::Value;
  const Grid grid(api, lanes, bits_in(src.type));
  if (grid.empty()) return;
  const uint32_t element = size_of(src.type), yielded = bytes_yielded(yield, element);
  const uint32_t size = group == Group::Pair ? 2 : group == Group::Block ? kBlockBytes / element : grid.width;
  const Grid groups = grid.grouped(size);
  const uint32_t per_repeat = groups.width * yielded;
  issue(api, Pipe::V, [=](Operation& op) {
    const Access& source = op.read("src", src.place, grid.region(src));
    const Access& target =
        op.write("dst", dst, groups.region(yielded, dst_stride * per_repeat), std::min(per_repeat, kBlockBytes));
    if (!op.admit()) return;
    const Values in = op.load(source);
    const Tree tree(reduction, src.type, grid, in);
    const std::vector<float> results = tree.fold(size);
    const std::vector<Origin> origins = group_origins(op, grid, in, size);
    Values out = op.output(target);
    groups.for_each_lane([&](uint64_t position, uint64_t index) {
      const uint32_t lane = yield == Yield::Value ? 0 : tree.find(results[position], position * size);
      put(out.data() + index * yielded, yield, element, tree.stored(results[position]), lane);
      if (!origins.empty()) out.set_origin(index, origins[position]);
    });
    op.store(target, out);
    if (group == Group::Repeat) record(reduction, tree, results, true);
  });
}

void reduce_all(const char* api, Reduction reduction, const Lanes& lanes, const Place& dst, const Strided& src,
                const Place* scratch, bool with_index) {
  if (!check_source(api, src)) return;
  const Grid grid(api, lanes, bits_in(src.type), capacity_of(Space::UB));
  if (grid.empty()) return;
  const Yield yield = with_index ? Yield::ValueIndex : Yield::Value;
  const uint32_t element = size_of(src.type), yielded = bytes_yielded(yield, element);
  // The first round leaves a value for each repeat there, and for an extreme its index too.
  const uint64_t partial = scratch && grid.repeats > 1 ? grid.repeats * (reduction == Reduction::Sum ? 1 : 2) : 0;
  const Place work = scratch ? *scratch : dst;
  const bool in_order = !scratch;
  issue(api, Pipe::V, [=](Operation& op) {
    const Access& source = op.read("src", src.place, grid.region(src));
    const Access* rounds = partial ? &op.write("sharedTmpBuffer", work, span(partial, element)) : nullptr;
    const Access& target = op.write("dst", dst, span(1, yielded), yielded);
    if (!op.admit()) return;
    const Values in = op.load(source);
    const Tree tree(reduction, src.type, grid, in);
    record(reduction, tree, tree.fold(grid.width), in_order);
    const ReductionRegisters& held = reduction_registers();
    Values out = op.output(target);
    put(out.data(), yield, element, reduction == Reduction::Sum ? held.sum : held.extreme, held.index.bits);
    out.set_origin(0, whole(op.reduce(in, 0, in.count())));
    if (rounds) op.clobber(*rounds);
    op.store(target, out);
  });
  // The toolkit finishes these on the scalar unit, and kernels rely on the wait that this takes.
  order_pipes(api, {Pipe::V, Pipe::S});
}

Scalar reduced_sum(const char* api) { return settled(api).sum; }
Scalar reduced_extreme(const char* api) { return settled(api).extreme; }
Scalar reduced_index(const char* api) { return settled(api).index; }

}  // namespace kernscope::vector
