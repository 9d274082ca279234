// The element-wise instructions: their rules on types, and on how their repeats may overlap.
#include <cmath>

#include "abi/elementwise.h"
#include "abi/saturation.h"
#include "abi/sync.h"
#include "arch/names.h"
#include "compute/elementwise.h"
#include "compute/undefined.h"
#include "frontends/ascendc/vector/on_registers.h"
#include "frontends/ascendc/vector/rules.h"
#include "machine/issue.h"

namespace kernscope::vector {
namespace {

using enum DType;

struct ConversionRegisters {
  bool scale_set = false;
  uint64_t scale = 0;
  Place table;
};

ConversionRegisters& conversion_registers() { return this_core().local<ConversionRegisters>(); }

constexpr const char* kModeNames[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                      "CAST_ROUND", "CAST_TRUNC", "CAST_ODD",   "CAST_HYBRID"};

constexpr TypeSet kPlainNumbers = k8Bit | k16Bit | k32Bit | type_set(Bool, I64, U64);

// Whether the call can still be carried out as it was meant.
bool refuse_pair(const char* api, DType source, DType target) {
  bad_argument(api, "this chip has no form of it from %s to %s", name_of(source), name_of(target));
  return !(type_set(source, target) & ~kPlainNumbers);
}

bool check_conversion(const char* api, Rounding rounding, DType source, DType target) {
  for (const Architecture::Conversion& row : architecture().conversions) {
    if (row.source != source || !contains(row.targets, target)) continue;
    if (!check_range(api, "roundMode", static_cast<int>(rounding), 0, std::size(kModeNames) - 1)) return false;
    if (row.roundings & set_of(rounding)) return true;
    bad_argument(api, "this chip does not convert %s to %s with `%s`; it takes `%s`%s", name_of(source),
                 name_of(target), kModeNames[static_cast<int>(rounding)], kModeNames[std::countr_zero(row.roundings)],
                 std::has_single_bit(row.roundings) ? "" : ", among others");
    return true;
  }
  return refuse_pair(api, source, target);
}

float deq_scale(const char* api) {
  const ConversionRegisters& held = conversion_registers();
  if (held.scale_set) return half::from_bits(held.scale);
  if (calls_use_registers()) return 1;
  bad_argument(api, "it scales int32_t to half by the value of `SetDeqScale`, which this kernel has not called");
  return 1;
}

// The one documented way for a repeat to read an earlier one's result.
bool accumulates(Op op, const Grid& grid, const Strided& dst, const Strided& src1) {
  constexpr Op kListed[] = {Op::Add, Op::Sub, Op::Mul, Op::Max, Op::Min, Op::AddRelu, Op::SubRelu};
  const bool stays_in_place = grid.repeat_stride(dst) == 0 || grid.repeat_stride(src1) == 0;
  return std::ranges::count(kListed, op) && contains(type_set(F16, I32, F32), src1.type) && stays_in_place;
}

// For an instruction whose repeats see one another's results. Its operands are `a`, `b` if there is one, and `dst`.
Instruction::Routine repeat_by_repeat(const Formula& formula, const Grid& grid, std::vector<Strided> operands) {
  return [=](Execution& run) {
    for (uint64_t repeat = 0; repeat < grid.repeats; ++repeat) {
      std::vector<Access> parts;
      for (const Strided& operand : operands) {
        const Access& whole = run[static_cast<Operand>(parts.size())];
        const int64_t offset = repeat * grid.repeat_stride(operand) * kBlockBytes;
        parts.push_back(part_of(whole, offset, grid.only(repeat).region(operand)));
      }
      run.calculate(formula, parts.back(), &parts[0], parts.size() > 2 ? &parts[1] : nullptr);
    }
  };
}

// The vendor's library spreads a block over itself and its successors: with a product by 1 in the NZ softmax, and with
// a sum with 0 in RmsNorm, where each repeat has a block of its own.
bool spreads_first_block(const Formula& formula, const Strided& dst, const Strided& src) {
  if (src.block || src.type != DType::F32 || src.place.address != dst.place.address) return false;
  const float scalar = formula.scalar.as<float>();
  const bool copies = (formula.op == Op::Mul && scalar == 1) || (formula.op == Op::Add && scalar == 0);
  const bool repeats_apart = dst.repeat >= dst.block * (kRepeatBytes / kBlockBytes);
  return copies && (!src.repeat || (src.repeat == dst.repeat && repeats_apart));
}

// All blocks of each repeat but the first. A first block that is spread over itself keeps its value, and so may be read
// meanwhile.
Region later_blocks(const Grid& grid, const Strided& operand) {
  constexpr uint32_t kLanes = kBlockBytes / sizeof(float);
  Region region = rows(kRepeatBytes / kBlockBytes - 1, kLanes, operand.block * kBlockBytes, sizeof(float));
  region.axes[1] = {grid.repeats, static_cast<int64_t>(operand.repeat * kBlockBytes)};
  return region;
}

// PTO's TCI adds to a block that it spreads over itself. That is sound if the block stays as it was: it adds zeros
// there.
bool adds_to_first_block(const Formula& formula, const Strided& dst, const Strided& src0) {
  return formula.op == Op::Add && !src0.block && !src0.repeat && src0.place.address == dst.place.address;
}

Instruction::Routine keeping_first_block(const char* api, Overlap overlap, const Instruction::Routine& add) {
  return [=](Execution& run) {
    const Access& block = run[Operand{0}];
    const std::byte* bytes = block.memory->data;
    const std::vector<std::byte> before(bytes + block.low, bytes + block.high);
    add(run);
    if (!std::equal(before.begin(), before.end(), bytes + block.low)) report_overlap(api, overlap, "src0");
  };
}

// An integer less itself is zero whatever it held, which kernels use to clear memory.
bool clears(const Formula& formula, const Strided& a, const Strided& b) {
  const bool same = a.place.address == b.place.address && a.block == b.block && a.repeat == b.repeat;
  return formula.op == Op::Sub && !is_float(a.type) && same;
}

void store_zeros(Execution& run) {
  const Access& dst = run[Operand{2}];
  run.store(dst, Values(dst.elements(), dst.region.element));
}

void issue_formula(const char* api, Formula formula, const Lanes& lanes, const Strided& dst, const Strided& a,
                   const Strided* b) {
  const Grid grid(api, lanes, std::max(bits_in(dst.type), bits_in(a.type)));
  if (!check_target(api, grid, dst)) return;
  formula.saturate = size_of(dst.type) == 2 && is_float(dst.type) && saturation();
  const bool spreads = !b && spreads_first_block(formula, dst, a);
  const Overlap with_a = spreads ? Overlap::Safe : overlap_of(grid, dst, a);
  const Overlap with_b = b ? overlap_of(grid, dst, *b) : Overlap::None;
  const bool judged_by_result = b && adds_to_first_block(formula, dst, a);
  if (!judged_by_result) report_overlap(api, with_a, b ? "src0" : "src");
  if (with_b == Overlap::Partial || (with_b == Overlap::Chained && !accumulates(formula.op, grid, dst, *b))) {
    report_overlap(api, with_b, "src1");
  }
  Instruction instruction(Opcode::Elementwise, Pipe::V);
  if (spreads && a.repeat && grid.gapless() && grid.reach() == uint64_t{grid.repeats} * grid.width) {
    instruction.read("src", a.place, later_blocks(grid, a), a.type);
    instruction.write("dst", dst.place + dst.block * kBlockBytes, later_blocks(grid, dst), dst.type);
  } else {
    instruction.read(b ? "src0" : "src", a.place, grid.region(a), a.type);
    if (b) instruction.read("src1", b->place, grid.region(*b), b->type);
    instruction.write("dst", dst.place, grid.region(dst), dst.type);
  }
  instruction.formula = formula;
  const bool revisits = reads_target(formula.op) && grid.repeat_stride(dst) < grid.blocks(dst.type) * dst.block;
  // Widening in place is reported, and then reads before it writes, as PTO's tests for boards expect of a few repeats.
  const bool chained = with_a == Overlap::Chained && bits_in(dst.type) <= bits_in(a.type);
  if (judged_by_result || chained || with_b == Overlap::Chained || revisits) {
    instruction.routine = repeat_by_repeat(formula, grid, b ? std::vector{a, *b, dst} : std::vector{a, dst});
  }
  if (b && clears(formula, a, *b)) instruction.routine = store_zeros;
  if (judged_by_result) instruction.routine = keeping_first_block(api, with_a, instruction.routine);
  issue(api, std::move(instruction));
}

// AddDeqRelu works in rounds that fit the reserved part of UB. Each leaves its floats over `src0` and its halves over
// `src1`, packed from where the round's part of that source starts.
void add_and_dequantize(const char* api, const Lanes& lanes, const Strided& dst, const Strided& src0,
                        const Strided& src1) {
  const Grid grid(api, lanes, bits_in(I32));
  if (!check_target(api, grid, dst)) return;
  if (lanes.from_argument) require_normal_mode(api);
  if (!lanes.from_argument && dst.repeat != kPacked) {
    bad_argument(api, "it resets the mask on the way, so with `isSetMask` false it writes 128 lanes of each repeat");
  }
  Formula formula{.op = Op::AddDeqRelu, .scale = deq_scale(api)};
  formula.saturate = saturation();
  Instruction instruction(Opcode::Library, Pipe::V);
  const Operand a = instruction.read("src0", src0.place, grid.region(src0), src0.type);
  const Operand b = instruction.read("src1", src1.place, grid.region(src1), src1.type);
  const Operand target = instruction.write("dst", dst.place, grid.region(dst), dst.type);
  std::vector<Operand> spoilt;
  const uint64_t most = architecture().reserved_ub_bytes / kRepeatBytes;
  for (uint64_t done = 0; done < grid.repeats; done += most) {
    Grid round = grid;
    round.repeats = std::min(most, grid.repeats - done);
    round.count = std::min(most * grid.width, grid.count - done * grid.width);
    const auto spoil = [&](const char* role, const Strided& source, DType type) {
      const Place start = source.place + done * grid.repeat_stride(source) * kBlockBytes;
      spoilt.push_back(instruction.write(role, start, round.region({start, type})));
    };
    spoil("src0", src0, F32);
    spoil("src1", src1, F16);
  }
  issue(api, std::move(instruction), [=](Execution& run) {
    const Values left = run.snapshot(a);
    const Values right = run.snapshot(b);
    spoil_reserved_area(run, (grid.counted ? grid.count : grid.repeats * grid.width) * sizeof(int32_t));
    for (const Operand operand : spoilt) run.clobber(run[operand]);
    Values out = run.output(target);
    apply(run.site(), formula, dst.type, out, {src0.type, &left, &right});
    run.store(target, out);
  });
  pipe_barrier(api, Pipe::V);
}

bool in_whole_bytes(const Lanes& lanes) {
  constexpr uint64_t kEvenLanes = 0x5555'5555'5555'5555;
  if (lanes.counted) return lanes.mask[0] % 2 == 0;
  return (((lanes.mask[0] ^ lanes.mask[0] >> 1) | (lanes.mask[1] ^ lanes.mask[1] >> 1)) & kEvenLanes) == 0;
}

// The fields of a quantization word. The hardware keeps ten bits of the scale's fraction.
constexpr uint32_t kScaleBits = 0xffff'e000;
constexpr int kOffsetShift = 37;
constexpr int kOffsetBits = 9;
constexpr int kSignedShift = 46;

uint8_t quantized(int16_t value, uint64_t word) {
  constexpr float kOffsetRange = 1 << (kOffsetBits - 1);
  const float scaled = std::nearbyint(value * std::bit_cast<float>(static_cast<uint32_t>(word) & kScaleBits));
  const int64_t offset = static_cast<int64_t>(word << (64 - kOffsetShift - kOffsetBits)) >> (64 - kOffsetBits);
  const float sum = std::clamp(scaled, -kOffsetRange, kOffsetRange - 1) + offset;
  uint8_t result;
  narrow(word >> kSignedShift & 1 ? I8 : U8, &sum, &result, 1);
  return result;
}

}  // namespace

bool check_types(const char* api, Op op, DType source, DType target) {
  if (source == target && op != Op::AddDeqRelu) return check_type(api, source, architecture().types_of(op));
  for (const Architecture::FusedCast& row : architecture().fused_casts) {
    if (row.op == op && row.source == source && row.target == target) return true;
  }
  return refuse_pair(api, source, target) && op != Op::AddDeqRelu;
}

void fill(const char* api, const Lanes& lanes, const Strided& dst, Scalar value) {
  if (!check_type(api, dst.type, architecture().types_of(Op::Fill))) return;
  if (bits_in(dst.type) == 4) return fill(api, lanes, as_stored(dst), value);
  const Grid grid(api, lanes, bits_in(dst.type));
  if (grid.empty()) return;
  Instruction instruction(Opcode::Elementwise, Pipe::V);
  instruction.write("dst", dst.place, grid.region(dst), dst.type);
  instruction.formula = {Op::Fill, value};
  issue(api, std::move(instruction));
}

void unary(const char* api, Op op, const Lanes& lanes, const Strided& dst, const Strided& src, Scalar scalar) {
  if (calls_use_registers())
    return calculate(api, {op}, lanes, dst, {src}, {.kind = Source::kScalar, .scalar = scalar});
  if (!check_types(api, op, src.type, dst.type)) return;
  if (op == Op::ShiftLeft || op == Op::ShiftLeftIntoSign || op == Op::ShiftRight || op == Op::ShiftRightRounded) {
    int64_t distance = 0;
    widen_integers(src.type, &scalar.bits, &distance, 1);
    check_range(api, "scalarValue", distance, 0, bits_in(src.type));
    if (op == Op::ShiftRightRounded && contains(type_set(U16, U32), src.type)) op = Op::ShiftRight;
  }
  issue_formula(api, {op, scalar}, lanes, dst, src, nullptr);
}

void binary(const char* api, Op op, const Lanes& lanes, const Strided& dst, const Strided& src0, const Strided& src1) {
  if (calls_use_registers()) {
    return calculate(api, {.op = op, .scale = op == Op::AddDeqRelu ? deq_scale(api) : 1}, lanes, dst, {src0}, {src1});
  }
  if ((op == Op::And || op == Op::Or) && lanes.counted && contains(type_set(I32, U32), dst.type)) {
    // As documented, the count is then one of 16-bit elements.
    const auto halved = [](const Strided& given) { return Strided{given.place, U16, given.block, given.repeat}; };
    return binary(api, op, lanes, halved(dst), halved(src0), halved(src1));
  }
  if (!check_types(api, op, src0.type, dst.type)) return;
  if (op == Op::AddDeqRelu) return add_and_dequantize(api, lanes, dst, src0, src1);
  issue_formula(api, {op}, lanes, dst, src0, &src1);
}

void cast(const char* api, Rounding rounding, const Lanes& lanes, const Strided& dst, const Strided& src) {
  if (!check_conversion(api, rounding, src.type, dst.type)) return;
  if (const DType narrow = bits_in(src.type) == 4 ? src.type : dst.type;
      bits_in(narrow) == 4 && !in_whole_bytes(lanes)) {
    return bad_argument(api, "%s is packed in pairs, so the count or mask must cover both lanes of each pair",
                        name_of(narrow));
  }
  const bool scaled = src.type == I32 && dst.type == F16;
  if (calls_use_registers()) {
    if (!scaled) return cast_on_registers(api, rounding, lanes, dst, src);
    return calculate(api, {.op = Op::Dequantize, .scale = deq_scale(api)}, lanes, dst, {src},
                     {.kind = Source::kScalar});
  }
  const Formula formula = {.op = scaled ? Op::Dequantize : Op::Convert,
                           .rounding = rounding,
                           .scale = scaled ? deq_scale(api) : 1,
                           .wraps = registers().casts_wrap && !is_float(dst.type) && dst.type != I4};
  issue_formula(api, formula, lanes, dst, src, nullptr);
}

Scalar cast_scalar(const char* api, Rounding rounding, DType target, float value) {
  const bool listed = target == F16 ? rounding == Rounding::Odd
                                    : target == I32 && rounding >= Rounding::Even && rounding <= Rounding::Away;
  if (!listed)
    bad_argument(api,
                 "a scalar goes to half with `CAST_ODD`, or to int32_t with `CAST_RINT`, `CAST_FLOOR`, `CAST_CEIL` or "
                 "`CAST_ROUND`");
  Scalar result;
  convert(rounding, target, &result.bits, F32, &value, 1);
  return result;
}

void quantize(const char* api, const Lanes& lanes, const Strided& dst, const Strided& src, bool per_lane,
              bool upper_half) {
  if (src.type == I32 && dst.type == F16) return cast(api, Rounding::None, lanes, dst, src);
  if (src.type != I16 || !contains(k8Bit, dst.type)) return void(refuse_pair(api, src.type, dst.type));
  const ConversionRegisters held = conversion_registers();
  if (per_lane ? held.table.space == Space::None : !held.scale_set) {
    return bad_argument(api, "`isVecDeq` is %s, so it needs `SetDeqScale` with %s first", per_lane ? "true" : "false",
                        per_lane ? "a tensor" : "a scale, an offset and a sign mode");
  }
  const Grid grid(api, lanes, bits_in(I16));
  if (grid.empty()) return;
  constexpr uint32_t kLanesPerBlock = kBlockBytes / sizeof(int16_t);
  Region halves = grid.region({dst.place, I16, dst.block, grid.repeat_stride({dst.place, I16, 1, dst.repeat})});
  halves.element = 1;
  Instruction instruction(Opcode::Elementwise, Pipe::V);
  const Operand source = instruction.read("src", src.place, grid.region(src), src.type);
  const Operand table = instruction.read("vdeq", held.table, span(per_lane ? kLanesPerBlock : 0, sizeof(uint64_t)));
  const Operand target = instruction.write("dst", dst.place, halves, dst.type);
  instruction[target].starts = {upper_half ? kLanesPerBlock : 0};
  issue(api, std::move(instruction), [=](Execution& run) {
    const Values in = run.load(source);
    const Values words = run.load(table);
    run.require_defined(words, "as quantization parameters");
    Values out = run.output(target);
    grid.for_each_lane([&](uint64_t position, uint64_t index) {
      const uint64_t word = per_lane ? words.data<uint64_t>()[position % kLanesPerBlock] : held.scale;
      out.data<uint8_t>()[index] = quantized(in.data<int16_t>()[index], word);
    });
    inherit(run.site(), out, {&in});
    run.store(target, out);
  });
}

uint64_t quantization_word(float scale, int16_t offset, bool is_signed) {
  const uint64_t field = offset & ((1 << kOffsetBits) - 1);
  return std::bit_cast<uint32_t>(scale) | field << kOffsetShift | uint64_t{is_signed} << kSignedShift;
}

void set_deq_scale(uint64_t word) {
  conversion_registers().scale = word;
  conversion_registers().scale_set = true;
}

void set_deq_table(const Place& table) { conversion_registers().table = table; }

bool& saturation() { return saturation_control().floats; }

}  // namespace kernscope::vector
