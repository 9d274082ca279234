#include "abi/reduction.h"

#include <cmath>

#include "abi/elementwise.h"
#include "abi/sync.h"
#include "compute/elementwise.h"
#include "compute/reduce.h"
#include "compute/undefined.h"
#include "frontends/ascendc/vector/rounds.h"
#include "frontends/ascendc/vector/rules.h"
#include "machine/issue.h"

namespace kernscope::vector {
namespace {

constexpr int64_t kMostStride = UINT16_MAX;

struct ReductionRegisters {
  Scalar sum;
  Scalar extreme;
  Scalar index;
};

ReductionRegisters& reduction_registers() { return this_core().local<ReductionRegisters>(); }

Scalar element_of(const Values& values, uint64_t index) {
  Scalar scalar;
  memcpy(&scalar.bits, values.data() + index * values.element(), values.element());
  return scalar;
}

// All the lanes of a grid, with the inactive ones set so that they change nothing.
class Tree {
 public:
  Tree(Site site, Reduction reduction, DType type, const Grid& grid, const Values& active)
      : site_(site), type_(type), grid_(grid), lanes_(grid.repeats * grid.width, active.element()) {
    float neutral = -0.f;
    if (reduction == Reduction::Sum) {
      formula_ = {.op = Op::Add, .saturate = type == DType::F16 && saturation()};
    } else {
      formula_ = {reduction == Reduction::Max ? Op::Max : Op::Min};
      neutral = reduction == Reduction::Max ? -INFINITY : INFINITY;
    }
    Scalar filler;
    narrow(type, &neutral, &filler.bits, 1);
    if (active.count() < lanes_.count()) fill(lanes_, filler);
    if (grid.gapless()) {
      memcpy(lanes_.data(), active.data(), active.bytes());
      return;
    }
    grid.for_each_lane([&](uint64_t position, uint64_t index) {
      memcpy(lanes_.data() + position * active.element(), active.data() + index * active.element(), active.element());
    });
  }

  // One result for every `size` lanes. It says nothing of what is undefined, to which inactive lanes must not add.
  Values fold(uint64_t size) const { return reduce(site_, formula_, type_, lanes_, size); }

  // Leaves the result of all repeats in the special registers.
  void record(const Values& by_repeat, bool in_order) const {
    ReductionRegisters& held = reduction_registers();
    const bool sums = formula_.op == Op::Add;
    const Values all = sums && in_order ? reduce_in_order(site_, formula_, type_, by_repeat)
                                        : reduce(site_, formula_, type_, by_repeat, by_repeat.count());
    (sums ? held.sum : held.extreme) = element_of(all, 0);
    if (!sums) held.index = {find(held.extreme, 0)};
  }

  // The first active lane from `start` on that holds `wanted`, counted from there.
  uint32_t find(Scalar wanted, uint64_t start) const {
    if (!is_float(type_)) return find_integer(wanted, start);
    float value = 0;
    widen(type_, &wanted.bits, &value, 1);
    if (floats_.empty()) floats_ = floats_of(lanes_, type_);
    for (uint64_t at = start; at < floats_.size(); ++at) {
      const bool same = floats_[at] == value || (std::isnan(value) && std::isnan(floats_[at]));
      if (same && grid_.active(at / grid_.width, at % grid_.width)) return at - start;
    }
    return 0;
  }

 private:
  uint32_t find_integer(Scalar wanted, uint64_t start) const {
    for (uint64_t at = start; at < lanes_.count(); ++at) {
      if (element_of(lanes_, at).bits == wanted.bits && grid_.active(at / grid_.width, at % grid_.width))
        return at - start;
    }
    return 0;
  }

  Site site_;
  DType type_;
  const Grid& grid_;
  Formula formula_ = {Op::Add};
  Values lanes_;
  mutable std::vector<float> floats_;
};

Origin origin_of(Site site, Reduction reduction, Scalar result, const Values& active, uint64_t first, uint64_t count) {
  if (reduction == Reduction::Sum) return combine_all(site, active, first, count);
  return combine_for_extreme(site, active, first, count, &result.bits);
}

// The origin of each group of `size` lanes, or nothing if all are defined.
std::vector<Origin> group_origins(Site site, Reduction reduction, const Values& results, const Grid& grid,
                                  const Values& active, uint32_t size) {
  if (active.all_defined()) return {};
  const std::vector<uint64_t> positions = grid.positions();
  std::vector<Origin> origins(grid.repeats * grid.width / size);
  for (uint64_t first = 0, end = 0; first < positions.size(); first = end) {
    const uint64_t group = positions[first] / size;
    while (end < positions.size() && positions[end] / size == group) ++end;
    origins[group] = origin_of(site, reduction, element_of(results, group), active, first, end - first);
  }
  return origins;
}

uint32_t bytes_yielded(Yield yield, uint32_t element) {
  if (yield == Yield::Value) return element;
  return yield == Yield::Index ? sizeof(uint32_t) : 2 * element;
}

uint32_t lanes_in(Group group, const Grid& grid, uint32_t element) {
  if (group == Group::Pair) return 2;
  return group == Group::Block ? kBlockBytes / element : grid.width;
}

void put(std::byte* to, Yield yield, uint32_t element, Scalar value, uint64_t index) {
  if (yield == Yield::Index) return void(memcpy(to, &index, sizeof(uint32_t)));
  memcpy(to + (yield == Yield::IndexValue ? element : 0), &value.bits, element);
  if (yield != Yield::Value) memcpy(to + (yield == Yield::ValueIndex ? element : 0), &index, element);
}

bool check_source(const char* api, const Strided& src) {
  return check_type(api, src.type, tensor_calls().reduced) &&
         check_range(api, "srcBlkStride", src.block, 0, kMostStride) &&
         (src.repeat == kPacked || check_range(api, "srcRepStride", src.repeat, 0, kMostStride));
}

Grid with_all_lanes(Grid grid) {
  grid.count = grid.repeats * grid.width;
  grid.mask[0] = grid.mask[1] = UINT64_MAX;
  return grid;
}

const ReductionRegisters& settled(const char* api) {
  order_pipes_privately(api, {Pipe::V, Pipe::S});
  return reduction_registers();
}

void end_on_scalar_unit(const char* api) {
  order_pipes(api, {Pipe::V, Pipe::S});
  order_pipes(api, {Pipe::S, Pipe::V});
  order_pipes(api, {Pipe::S, Pipe::MTE3});
}

void reduce_all(const char* api, Reduction reduction, const Grid& grid, const Place& dst, const Strided& src,
                bool with_index, const Place& scratch, const Rounds& rounds) {
  const Yield yield = with_index ? Yield::ValueIndex : Yield::Value;
  const uint32_t element = size_of(src.type);
  const uint32_t yielded = bytes_yielded(yield, element);
  Instruction instruction(Opcode::Reduce, Pipe::V);
  const Operand source = instruction.read("src", src.place, grid.region(src), src.type);
  const Operand work =
      rounds.scratch ? instruction.write("sharedTmpBuffer", scratch, span(rounds.scratch, element)) : Operand::None;
  const Operand target = instruction.add(writing("dst", dst, span(1, yielded)).aligned_to(rounds.alignment ?: yielded));
  // An index counts the elements between repeats too.
  const uint64_t pitch = grid.repeat_stride(src) * kBlockBytes / element;
  issue(api, std::move(instruction), [=](Execution& run) {
    const Values in = run.load(source);
    const Tree tree(run.site(), reduction, src.type, grid, in);
    tree.record(tree.fold(grid.width), work == Operand::None && !calls_use_registers());
    const ReductionRegisters& held = reduction_registers();
    const uint64_t index = held.index.bits / grid.width * pitch + held.index.bits % grid.width;
    Values out(1, yielded);
    const Scalar result = reduction == Reduction::Sum ? held.sum : held.extreme;
    put(out.data(), yield, element, result, index);
    out.set_origin(0, origin_of(run.site(), reduction, result, in, 0, in.count()));
    if (work != Operand::None) run.clobber(run[work]);
    run.store(target, out);
  });
  if (rounds.last_mask) set_mask(rounds.last_mask->data());
  if (rounds.ends_on_scalar_unit) end_on_scalar_unit(api);
}

// The toolkit still runs its last round, on no lanes, and passes on whatever its temporary space held as the extreme.
void reduce_nothing(const char* api, Reduction reduction, const Place& dst, DType type, bool with_index) {
  set_mask(uint64_t{0});
  if (reduction == Reduction::Sum) return;
  Instruction leftover(Opcode::Clobber, Pipe::V);
  leftover.add(writing("dst", dst, span(with_index ? 2 : 1, size_of(type))).aligned_to(size_of(type)));
  issue(api, std::move(leftover));
  end_on_scalar_unit(api);
}

}  // namespace

void reduce_groups(const char* api, Reduction reduction, Group group, const Lanes& lanes, const Place& dst,
                   int64_t dst_stride, const Strided& src, Yield yield) {
  if (!check_source(api, src) || !check_range(api, "dstRepStride", dst_stride, 0, kMostStride)) return;
  if (group == Group::Pair && reduction != Reduction::Sum) bad_argument(api, "pairs can only be summed");
  if (group != Group::Repeat && calls_use_registers()) check_type(api, src.type, kHalfOrFloat);
  if (reduction == Reduction::Sum) yield = Yield::Value;
  const Grid grid(api, lanes, bits_in(src.type));
  if (grid.empty()) return;
  const uint32_t element = size_of(src.type);
  const uint32_t yielded = bytes_yielded(yield, element);
  const uint32_t size = lanes_in(group, grid, element);
  // On registers, a group with no active lane is written too.
  const Grid groups = (calls_use_registers() ? with_all_lanes(grid) : grid).grouped(size);
  const uint32_t per_repeat = groups.width * yielded;
  const uint32_t alignment =
      calls_use_registers() && group != Group::Pair ? element : std::min(per_repeat, kBlockBytes);
  Instruction instruction(Opcode::Reduce, Pipe::V);
  const Operand source = instruction.read("src", src.place, grid.region(src), src.type);
  const Operand target =
      instruction.add(writing("dst", dst, groups.region(yielded, dst_stride * per_repeat)).aligned_to(alignment));
  issue(api, std::move(instruction), [=](Execution& run) {
    const Values in = run.load(source);
    const Tree tree(run.site(), reduction, src.type, grid, in);
    const Values results = tree.fold(size);
    const std::vector<Origin> origins = group_origins(run.site(), reduction, results, grid, in, size);
    Values out = run.output(target);
    groups.for_each_lane([&](uint64_t position, uint64_t index) {
      const Scalar result = element_of(results, position);
      const uint32_t lane = yield == Yield::Value ? 0 : tree.find(result, position * size);
      put(out.data() + index * yielded, yield, element, result, lane);
      if (!origins.empty()) out.set_origin(index, origins[position]);
    });
    run.store(target, out);
    if (group == Group::Repeat && !calls_use_registers()) tree.record(results, true);
  });
}

void reduce_repeats(const char* api, Reduction reduction, const Mask& mask, int64_t repeats, const Place& dst,
                    const Strided& src, const Place& scratch, bool with_index) {
  const auto* words = static_cast<const uint64_t*>(mask.bits);
  if (!(words ? words[0] | words[1] : mask.leading) || !check_source(api, src)) return;
  // Only a counter that stays within one repeat does no harm.
  if (!words || repeats != 1 || words[0] * size_of(src.type) > kRepeatBytes) require_normal_mode(api);
  // Outside this range, the toolkit traces the index through temporary space that it has not written.
  const int64_t pairs = kRepeatBytes / size_of(src.type) / 2;
  if (with_index && !calls_use_registers()) check_range(api, "repeatTime", repeats, 1, pairs * pairs);
  if (repeats == 0 && !calls_use_registers()) return reduce_nothing(api, reduction, dst, src.type, with_index);
  const Grid grid(api, repeated(mask, true, repeats), bits_in(src.type), capacity_of(Space::UB));
  if (grid.empty()) return;
  const Rounds rounds = calls_use_registers() ? rounds_on_registers(reduction, grid, src.type)
                                              : rounds_over_repeats(reduction, grid, with_index);
  reduce_all(api, reduction, grid, dst, src, with_index, scratch, rounds);
}

void extreme_of_first(const char* api, Reduction reduction, int64_t count, const Place& dst, const Strided& src,
                      const Place& scratch, bool with_index) {
  if (count == 0 || !check_source(api, src)) return;
  require_normal_mode(api);
  const Grid grid(api, {{static_cast<uint64_t>(count), 0}, 1, true}, bits_in(src.type));
  if (grid.empty()) return;
  reduce_all(
      api, reduction, grid, dst, src, with_index, scratch,
      calls_use_registers() ? rounds_on_registers(reduction, grid, src.type) : rounds_over_count(grid, with_index));
}

void sum_of_first(const char* api, int64_t count, const Place& dst, const Strided& src, const Place& scratch) {
  if (!check_source(api, src)) return;
  const Grid grid(api, first(count), bits_in(src.type));
  if (grid.empty()) return;
  reduce_all(api, Reduction::Sum, grid, dst, src, false, scratch, rounds_on_registers(Reduction::Sum, grid, src.type));
  // The library reads the sum back, for `GetAccVal`.
  if (is_float(src.type)) order_pipes(api, {Pipe::V, Pipe::S});
}

void sum_in_order(const char* api, const Lanes& lanes, const Place& dst, const Strided& src) {
  if (!check_source(api, src)) return;
  const Grid grid(api, lanes, bits_in(src.type));
  if (!grid.empty()) reduce_all(api, Reduction::Sum, grid, dst, src, false, {}, {});
}

void sum_into_register(const char* api, const Lanes& lanes, const Strided& src) {
  if (!check_source(api, src)) return;
  const Grid grid(api, lanes, bits_in(src.type));
  if (grid.empty()) return;
  Instruction instruction(Opcode::Reduce, Pipe::V);
  const Operand source = instruction.read("src", src.place, grid.region(src), src.type);
  issue(api, std::move(instruction), [=](Execution& run) {
    const Values in = run.load(source);
    run.require_defined(in, "in a sum that the scalar unit reads");
    const Tree tree(run.site(), Reduction::Sum, src.type, grid, in);
    tree.record(tree.fold(grid.width), true);
  });
}

Scalar reduced_sum(const char* api) { return settled(api).sum; }

Scalar reduced_extreme(const char* api) {
  if (calls_use_registers()) bad_argument(api, "this chip has no such register; read the result from `dst`");
  return settled(api).extreme;
}

Scalar reduced_index(const char* api) { return settled(api).index; }

}  // namespace kernscope::vector
