#include "abi/selection.h"

#include <optional>

#include "abi/sync.h"
#include "abi/tensor_extras.h"
#include "compute/compare.h"
#include "compute/undefined.h"
#include "frontends/ascendc/vector/rules.h"
#include "machine/compare_register.h"
#include "machine/issue.h"

namespace kernscope::vector {
namespace {

constexpr uint32_t kRegisterBytes = CompareRegister::kBytes;
// Select passes this many copies of its scalar, or of the address of its bits, through the reserved part of UB.
constexpr uint32_t kStagedCopies = 32;
constexpr uint32_t kRepeatsPerComparison = 252;

struct Kept {
  uint64_t count = 0;
};

uint64_t& kept_count() { return this_core().local<Kept>().count; }

// Even if the instruction that sets it is refused, so that nothing follows from the one mistake.
void count_register_as_set() {
  this_core().pipes.in_turn(Pipe::V, [] { compare_register().is_set = true; });
}

bool check_comparison(const char* api, Comparison comparison, DType type) {
  if (type == DType::I32 && comparison != Comparison::Equal) {
    bad_argument(api, "on this chip int32_t can only be compared with `CMPMODE::EQ`");
  }
  return check_type(api, type, tensor_calls().compared);
}

struct Choice {
  Selection mode;
  Strided dst;
  Strided src0;
  std::optional<Strided> src1 = {};
  std::optional<Place> bits = {};     // else they come from the register, or from the address in it
  std::optional<Scalar> scalar = {};  // else from the register, in the scalar mode
};

// A truth for each active lane. Nothing, after a finding, if its bits cannot be read.
std::optional<Values> truth_for(Execution& run, const Grid& grid, const Choice& choice, uint64_t lanes) {
  const CompareRegister& held = compare_register();
  const bool same_bits = choice.mode == Selection::SameBitsEachRepeat;
  const uint64_t each = kRepeatBytes / std::min(size_of(choice.dst.type), 4u);  // 64-bit elements fill two registers
  std::vector<uint64_t> positions;
  if (same_bits || !grid.gapless()) positions = grid.positions();
  if (same_bits) {
    for (uint64_t& position : positions) position %= each;
    if (!choice.bits) return unpacked_truth(held.value, lanes, positions);
  }
  const Place place = choice.bits ? *choice.bits : place_of(*held.value.data<uint32_t>(), Space::UB);
  const Region region = span(divide_up(same_bits ? *std::ranges::max_element(positions) + 1 : grid.reach(), 8));
  const Operand bits = run.add(reading("selMask", place, region).aligned_to(same_bits ? kRegisterBytes : 0));
  if (bits == Operand::None) return {};
  return unpacked_truth(run.load(bits), lanes, positions);
}

void load_register(const char* api, const char* role, const Place& src) {
  Instruction instruction(Opcode::Copy, Pipe::V);
  const Operand source = instruction.add(reading(role, src, span(kRegisterBytes)).aligned_to(kRegisterBytes));
  count_register_as_set();
  issue(api, std::move(instruction), [=](Execution& run) { compare_register().value = run.snapshot(source); });
}

// On registers, the compare register is a variable of the scalar unit, which is moved between two full barriers.
void drain_for_scalar_unit() {
  if (calls_use_registers()) drain_pipes();
}

// Leaves `value` all over the compare register.
void stage(const char* api, const Lanes& lanes, Scalar value, uint32_t element) {
  if (calls_use_registers()) return;
  if (lanes.from_argument) require_normal_mode(api);
  count_register_as_set();
  issue(api, Instruction(Opcode::Library, Pipe::V), [=](Execution& run) {
    spoil_reserved_area(run, kStagedCopies * element);
    Values copies(kRegisterBytes, 1);
    for (uint32_t at = 0; at < kRegisterBytes; at += element) memcpy(copies.data() + at, &value.bits, element);
    compare_register().value = std::move(copies);
  });
  pipe_barrier(api, Pipe::V);
}

void issue_choice(const char* api, const Lanes& lanes, const Choice& choice) {
  if (!check_type(api, choice.dst.type, tensor_calls().selected)) return;
  const Grid grid(api, lanes, bits_in(choice.dst.type));
  if (!check_target(api, grid, choice.dst)) return;
  report_overlap(api, overlap_of(grid, choice.dst, choice.src0), "src0");
  if (choice.src1) report_overlap(api, overlap_of(grid, choice.dst, *choice.src1), "src1");

  Instruction instruction(Opcode::Select, Pipe::V);
  const Operand first = instruction.read("src0", choice.src0.place, grid.region(choice.src0));
  const Operand second =
      choice.src1 ? instruction.read("src1", choice.src1->place, grid.region(*choice.src1)) : Operand::None;
  const Operand target = instruction.write("dst", choice.dst.place, grid.region(choice.dst));
  issue(api, std::move(instruction), [=](Execution& run) {
    const CompareRegister& held = compare_register();
    const bool needs_register = !choice.bits || (!choice.src1 && !choice.scalar);
    if (needs_register && !held.is_set)
      return run.reject("it reads the compare register, which %s", held.why_unset().c_str());
    const std::optional<Values> truth = truth_for(run, grid, choice, run[target].elements());
    if (!truth) return;
    const Values a = run.load_beside(run[first], run[target]);
    std::optional<Values> b;
    if (choice.src1) b = run.load_beside(run[second], run[target]);
    const Scalar scalar = choice.scalar.value_or(Scalar{*held.value.data<uint64_t>()});
    Values out = run.output(target);
    kernscope::select(run.site(), out, *truth, a, {b ? &*b : nullptr, scalar});
    run.store(target, out);
  });
}

// Patterns 1 and 2 take one lane of every two, 3 to 6 one of every four, and 7 takes all.
Values fixed_truth(uint32_t pattern, uint64_t repeats, uint64_t lanes) {
  Values truth(repeats * lanes, 1);
  for (uint64_t index = 0; index < truth.count(); ++index) {
    const uint64_t lane = index % lanes;
    truth.data<bool>()[index] = pattern <= 2 ? lane % 2 == pattern - 1 : pattern == 7 || lane % 4 == pattern - 3;
  }
  return truth;
}

// On registers, a fixed pattern goes through the mask register, and stays there.
void leave_pattern_in_mask(uint32_t pattern, uint32_t element) {
  uint64_t words[2] = {};
  Values bits(reinterpret_cast<std::byte*>(words), sizeof words, 1);
  pack_truth(bits, fixed_truth(pattern, 1, element == sizeof(uint32_t) ? 64 : 128));
  set_mask(words);
}

}  // namespace

Lanes selected(const Mask& mask, bool set, int64_t repeats) {
  const Lanes lanes = repeated(mask, true, repeats);
  if (!set && !(lanes.mask[0] | lanes.mask[1])) {
    bad_argument("Select",
                 "it ignores `isSetMask`, so the placeholder selects nothing; pass the mask, or use the form "
                 "that has none");
  }
  return lanes;
}

Lanes compared(const Mask& mask, bool set, int64_t repeats) {
  return calls_use_registers() ? repeated(mask, set, repeats) : unmasked(repeats);
}

Lanes whole_repeats(const char* api, uint32_t count, DType type) {
  if (calls_use_registers()) return first(count);
  const uint32_t width = kRepeatBytes / size_of(type);
  // The toolkit leaves the mode alone, so a counter takes the place of `count` in each of its instructions.
  const Lanes held = unmasked(1);
  if (held.counted && held.mask[0] == count && count < kRepeatsPerComparison * width) return held;
  require_normal_mode(api);
  if (count % width) {
    bad_argument(api,
                 "`count` is %u, and a device skips the %u elements after the last whole 256 bytes; round it up to a "
                 "multiple of %u",
                 count, count % width, width);
  }
  return {{count, 0}, 1, true};
}

void compare(const char* api, Comparison comparison, const Lanes& lanes, const Place& dst, const Strided& src0,
             const Strided* src1, Scalar scalar) {
  if (calls_use_registers()) {
    return compare_sources(api, comparison, lanes, dst, {src0},
                           src1 ? Source{*src1} : Source{src0, Source::kScalar, scalar});
  }
  if (!check_comparison(api, comparison, src0.type)) return;
  Grid grid(api, lanes.counted ? lanes : Lanes{{UINT64_MAX, UINT64_MAX}, lanes.repeats, false}, bits_in(src0.type));
  if (grid.empty()) return;
  grid.count = grid.reach();
  grid.counted = true;
  Instruction instruction(Opcode::Compare, Pipe::V);
  const Operand left = instruction.read("src0", src0.place, grid.region(src0), src0.type);
  const Operand right = src1 ? instruction.read("src1", src1->place, grid.region(*src1), src1->type) : Operand::None;
  const Operand target = instruction.write("dst", dst, span(divide_up(grid.count, 8)));
  issue(api, std::move(instruction), [=](Execution& run) {
    std::optional<Values> b;
    if (right != Operand::None) b = run.load(right);
    Values bits(run[target].elements(), 1);
    pack_truth(bits,
               kernscope::compare(run.site(), comparison, src0.type, run.load(left), {b ? &*b : nullptr, scalar}));
    run.store(target, bits);
  });
}

void compare(const char* api, Comparison comparison, const Lanes& lanes, const Place& dst, const Strided& src0,
             const Strided& src1) {
  compare(api, comparison, lanes, dst, src0, &src1, {});
}

void compare_to_register(const char* api, Comparison comparison, const Lanes& lanes, const Strided& src0,
                         const Strided& src1) {
  if (!check_type(api, src0.type, kHalfOrFloat)) return;
  const Grid all(api, lanes, bits_in(src0.type));
  if (all.empty()) return;
  const Grid grid = all.only(0);
  if (calls_use_registers()) order_pipes(api, {Pipe::S, Pipe::V});
  Instruction instruction(Opcode::Compare, Pipe::V);
  const Operand left = instruction.read("src0", src0.place, grid.region(src0), src0.type);
  const Operand right = instruction.read("src1", src1.place, grid.region(src1), src1.type);
  count_register_as_set();
  issue(api, std::move(instruction), [=](Execution& run) {
    const Values b = run.load(right);
    const Values truth = kernscope::compare(run.site(), comparison, src0.type, run.load(left), {&b});
    Values bits(kRegisterBytes, 1);
    pack_truth(bits, truth, grid.positions());
    compare_register().value = std::move(bits);
  });
  if (calls_use_registers()) order_pipes(api, {Pipe::V, Pipe::S});
}

void load_compare_register(const char* api, const Place& src) {
  drain_for_scalar_unit();
  load_register(api, "src", src);
  drain_for_scalar_unit();
}

void store_compare_register(const char* api, const Place& dst) {
  drain_for_scalar_unit();
  Instruction instruction(Opcode::Copy, Pipe::V);
  const Operand target = instruction.add(writing("dst", dst, span(kRegisterBytes)).aligned_to(kRegisterBytes));
  issue(api, std::move(instruction), [=](Execution& run) {
    const CompareRegister& held = compare_register();
    held.is_set ? run.store(target, held.value) : run.clobber(run[target]);
  });
  drain_for_scalar_unit();
}

void select(const char* api, Selection mode, const Lanes& lanes, const Strided& dst, const Place& bits,
            const Strided& src0, const Strided& src1) {
  if (mode == Selection::TensorOrScalar) bad_argument(api, "`VSEL_TENSOR_SCALAR_MODE` takes a scalar as `src1`");
  if (mode == Selection::SameBitsEachRepeat && !calls_use_registers()) {
    load_register(api, "selMask", bits);
    pipe_barrier(api, Pipe::V);
    issue_choice(api, lanes, {mode, dst, src0, src1});
  } else {
    stage(api, lanes, {bits.address}, sizeof(uint32_t));
    issue_choice(api, lanes, {mode, dst, src0, src1, bits});
  }
  if (!lanes.from_argument) pipe_barrier(api, Pipe::V);
}

void select_or_scalar(const char* api, Selection mode, const Lanes& lanes, const Strided& dst, const Place& bits,
                      const Strided& src0, Scalar src1) {
  if (mode != Selection::TensorOrScalar) bad_argument(api, "a scalar `src1` needs `VSEL_TENSOR_SCALAR_MODE`");
  stage(api, lanes, src1, size_of(dst.type));
  issue_choice(api, lanes, {Selection::TensorOrScalar, dst, src0, {}, bits, src1});
}

void select_by_register(const char* api, Selection mode, const Lanes& lanes, const Strided& dst, const Strided& src0,
                        const Strided& src1) {
  const bool scalar = mode == Selection::TensorOrScalar;
  issue_choice(api, lanes, scalar ? Choice{mode, dst, src0, {}, src1.place} : Choice{mode, dst, src0, src1});
}

void compress(const char* api, const Lanes& lanes, const Place& dst, const Strided& src, const Pattern& pattern) {
  if (!check_type(api, src.type, tensor_calls().compressed)) return;
  if (pattern.bits.space == Space::None && !check_range(api, "src1Pattern", pattern.fixed, 1, 7)) return;
  const uint32_t element = size_of(src.type);
  const uint64_t each = lanes.counted ? lanes.mask[0] : kRepeatBytes / element;
  const uint64_t repeats = lanes.repeats;
  if (!check_range(api, "mask", each, 0, capacity_of(Space::UB))) return;
  if (calls_use_registers() && pattern.fixed % 7) leave_pattern_in_mask(pattern.fixed, element);
  this_core().pipes.in_turn(Pipe::V, [] { kept_count() = 0; });
  if (each == 0 || repeats == 0) return;

  Instruction instruction(Opcode::Select, Pipe::V);
  Region row = rows(divide_up(each * element, kBlockBytes), kBlockBytes / element, src.block * kBlockBytes, element);
  row.limit = each;
  const Operand source = instruction.read("src0", src.place, row);
  for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
    instruction[source].starts.push_back(repeat * src.repeat * kBlockBytes);
  }
  const Region rows_of_bits = rows(repeats, divide_up(each, 8), pattern.repeat * kBlockBytes);
  const Operand bits = pattern.fixed ? Operand::None : instruction.read("src1Pattern", pattern.bits, rows_of_bits);
  issue(api, std::move(instruction), [=](Execution& run) {
    const Values truth = pattern.fixed ? fixed_truth(pattern.fixed, repeats, each)
                                       : unpacked_truth(run.load(bits), repeats * each, row_positions(repeats, each));
    const Values kept = compressed(run.site(), truth, run.load(source));
    kept_count() = kept.count();
    const Operand target = run.add(writing("dst", dst, span(kept.count(), element)));
    if (target != Operand::None) run.store(target, kept);
  });
}

uint64_t compressed_count(const char* api) {
  await_result(api);
  return kept_count();
}

}  // namespace kernscope::vector
