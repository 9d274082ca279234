// The element-wise instructions of dav-2201: the types that each takes, and how its repeats may overlap.
#include <cmath>

#include "machine/text.h"
#include "ops/vector/elementwise.h"
#include "ops/vector/formulas.h"

namespace kernscope::vector {
namespace {

using enum DType;

struct ConversionRegisters {
  bool saturate = false;
  bool scale_set = false;
  uint64_t scale = 0;
  Place table;
};

ConversionRegisters& conversion_registers() { return this_core().local<ConversionRegisters>(); }

Types types_of(Op op) {
  switch (op) {
    case Op::Fill: return k16Bit | k32Bit;
    case Op::Relu: return kFloats | types(I32);
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
    case Op::Max:
    case Op::Min: return kSignedNumbers;
    case Op::AddRelu:
    case Op::SubRelu: return kFloats | types(I16);
    case Op::Not:
    case Op::And:
    case Op::Or: return types(I16, U16);
    case Op::ShiftLeft:
    case Op::ShiftRight:
    case Op::ShiftRightRounded: return types(I16, U16, I32, U32);
    default: return kFloats;
  }
}

struct FusedCast {
  Op op;
  DType source, target;
};
constexpr FusedCast kFusedCasts[] = {
    {Op::AddRelu, F32, F16},   {Op::AddRelu, F16, I8},     {Op::AddRelu, I16, I8}, {Op::SubRelu, F32, F16},
    {Op::SubRelu, F16, I8},    {Op::SubRelu, I16, I8},     {Op::Mul, F16, I8},     {Op::Mul, F16, U8},
    {Op::MulAddDst, F16, F32}, {Op::AddDeqRelu, I32, F16},
};

// Sets of rounding modes, a bit for each.
constexpr uint8_t kExact = 1, kRounded = 0b111110, kOdd = 0b1000000, kAnyMode = 0xff;
constexpr const char* kModeNames[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                      "CAST_ROUND", "CAST_TRUNC", "CAST_ODD"};

struct Conversion {
  DType source;
  Types targets;
  uint8_t modes;
};
constexpr Conversion kConversions[] = {
    {I4, types(F16), kExact},
    {I8, types(F16), kExact},
    {U8, types(F16), kExact},
    {I16, types(F16), kExact | kRounded},
    {I16, types(F32), kExact},
    {F16, types(I4, I8, U8), kExact | kRounded},
    {F16, types(I16, I32), kRounded},
    {F16, types(F32), kExact},
    {BF16, types(I32), kRounded},
    {BF16, types(F32), kExact},
    {I32, types(I16, I64), kExact},
    {I32, types(F16), kAnyMode},
    {I32, types(F32), kExact | kRounded},
    {F32, types(F16), kExact | kRounded | kOdd},
    {F32, types(I16, BF16, I32, F32, I64), kRounded},
    {I64, types(I32), kExact},
    {I64, types(F32), kRounded},
};

bool refuse_pair(const char* api, DType source, DType target) {
  bad_argument(api, "this chip has no form of it from %s to %s", name_of(source), name_of(target));
  return !(types(source, target) & types(Opaque, F64, I4));
}

bool check_types(const char* api, Op op, DType source, DType target) {
  if (source == target && op != Op::AddDeqRelu) return check_type(api, source, types_of(op));
  const auto matches = [&](const FusedCast& row) {
    return row.op == op && row.source == source && row.target == target;
  };
  return std::any_of(std::begin(kFusedCasts), std::end(kFusedCasts), matches) ||
         (refuse_pair(api, source, target) && op != Op::AddDeqRelu);
}

bool check_conversion(const char* api, Rounding rounding, DType source, DType target) {
  for (const Conversion& row : kConversions) {
    if (row.source != source || !(row.targets & types(target))) continue;
    if (!check_range(api, "roundMode", static_cast<int>(rounding), 0, std::size(kModeNames) - 1)) return false;
    if (row.modes >> static_cast<int>(rounding) & 1) return true;
    bad_argument(api, "this chip does not convert %s to %s with `%s`; it takes `%s`%s", name_of(source),
                 name_of(target), kModeNames[static_cast<int>(rounding)], kModeNames[std::countr_zero(row.modes)],
                 row.modes == kExact ? "" : ", among others");
    return true;
  }
  return refuse_pair(api, source, target);
}

float deq_scale(const char* api) {
  const ConversionRegisters& held = conversion_registers();
  if (held.scale_set) return half::from_bits(held.scale);
  bad_argument(api, "it scales int32_t to half by the value of `SetDeqScale`, which this kernel has not called");
  return 1;
}

// The one documented way for a repeat to read an earlier one's result.
bool accumulates(Op op, const Grid& grid, const Strided& dst, const Strided& src1) {
  const bool listed = (op >= Op::Add && op <= Op::Min && op != Op::Div) || op == Op::AddRelu || op == Op::SubRelu;
  return listed && types(src1.type) & types(F16, I32, F32) && !(grid.repeat_stride(dst) && grid.repeat_stride(src1));
}

void run_repeat_by_repeat(const char* api, const Formula& formula, const Grid& grid, const Strided& dst,
                          const Strided& a, const Strided& b, bool has_b) {
  issue(api, Pipe::V, [=](Operation& op) {
    const Access& left = op.read(has_b ? "src0" : "src", a.place, grid.region(a));
    const Access& right = has_b ? op.read("src1", b.place, grid.region(b)) : left;
    const Access& target = op.write("dst", dst.place, grid.region(dst));
    if (!op.admit()) return;
    for (uint64_t repeat = 0; repeat < grid.repeats; ++repeat) {
      const auto part = [&](const Access& whole, const Strided& operand) {
        return part_of(whole, repeat * grid.repeat_stride(operand) * kBlockBytes, grid.only(repeat).region(operand));
      };
      const Access first = part(left, a), second = part(right, b);
      carry_out(op, formula, dst.type, part(target, dst), a.type, &first, has_b ? &second : nullptr);
    }
  });
}

void run(const char* api, Formula formula, const Lanes& lanes, const Strided& dst, const Strided& a, const Strided* b) {
  const Grid grid(api, lanes, std::max(bits_in(dst.type), bits_in(a.type)));
  if (!check_target(api, grid, dst)) return;
  formula.saturate = size_of(dst.type) == 2 && saturation();
  const Overlap with_a = overlap_of(grid, dst, a), with_b = b ? overlap_of(grid, dst, *b) : Overlap::None;
  report_overlap(api, with_a, b ? "src0" : "src");
  if (with_b == Overlap::Partial || (with_b == Overlap::Chained && !accumulates(formula.op, grid, dst, *b))) {
    report_overlap(api, with_b, "src1");
  }
  const bool revisits = reads_target(formula.op) && grid.repeat_stride(dst) < grid.blocks(dst.type) * dst.block;
  if (with_a == Overlap::Chained || with_b == Overlap::Chained || revisits) {
    return run_repeat_by_repeat(api, formula, grid, dst, a, b ? *b : a, b);
  }
  const auto operand = [&](const Strided& given) { return Operand{given.place, grid.region(given), given.type}; };
  const Operand left = operand(a), right = b ? operand(*b) : left;
  compute(api, formula, operand(dst), &left, b ? &right : nullptr);
}

bool in_whole_bytes(const Lanes& lanes) {
  constexpr uint64_t kEvenLanes = 0x5555'5555'5555'5555;
  if (lanes.counted) return lanes.mask[0] % 2 == 0;
  return (((lanes.mask[0] ^ lanes.mask[0] >> 1) | (lanes.mask[1] ^ lanes.mask[1] >> 1)) & kEvenLanes) == 0;
}

// The fields of a quantization word. The hardware keeps ten bits of the scale's fraction.
constexpr uint32_t kScaleBits = 0xffff'e000;
constexpr int kOffsetShift = 37, kOffsetBits = 9, kSignedShift = 46;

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

void fill(const char* api, const Lanes& lanes, const Strided& dst, Scalar value) {
  if (!check_type(api, dst.type, types_of(Op::Fill))) return;
  const Grid grid(api, lanes, bits_in(dst.type));
  if (!grid.empty()) compute(api, {Op::Fill, value}, {dst.place, grid.region(dst), dst.type}, nullptr);
}

void unary(const char* api, Op op, const Lanes& lanes, const Strided& dst, const Strided& src, Scalar scalar) {
  if (!check_types(api, op, src.type, dst.type)) return;
  if (op >= Op::ShiftLeft && op <= Op::ShiftRightRounded) {
    int64_t distance = 0;
    widen_integers(src.type, &scalar.bits, &distance, 1);
    check_range(api, "scalarValue", distance, 0, bits_in(src.type));
    if (op == Op::ShiftRightRounded && types(src.type) & types(U16, U32)) op = Op::ShiftRight;
  }
  run(api, {op, scalar}, lanes, dst, src, nullptr);
}

void binary(const char* api, Op op, const Lanes& lanes, const Strided& dst, const Strided& src0, const Strided& src1) {
  if ((op == Op::And || op == Op::Or) && lanes.counted && types(dst.type) & types(I32, U32)) {
    // As documented, the count is then one of 16-bit elements.
    const auto halved = [](const Strided& given) { return Strided{given.place, U16, given.block, given.repeat}; };
    return binary(api, op, lanes, halved(dst), halved(src0), halved(src1));
  }
  if (!check_types(api, op, src0.type, dst.type)) return;
  run(api, {.op = op, .scale = op == Op::AddDeqRelu ? deq_scale(api) : 1}, lanes, dst, src0, &src1);
}

void cast(const char* api, Rounding rounding, const Lanes& lanes, const Strided& dst, const Strided& src) {
  if (!check_conversion(api, rounding, src.type, dst.type)) return;
  if (types(src.type, dst.type) & types(I4) && !in_whole_bytes(lanes)) {
    return bad_argument(api, "int4b_t is packed in pairs, so the count or mask must cover both lanes of each pair");
  }
  const bool scaled = src.type == I32 && dst.type == F16;
  run(api, {scaled ? Op::Dequantize : Op::Convert, {}, rounding, scaled ? deq_scale(api) : 1}, lanes, dst, src,
      nullptr);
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
  if (src.type != I16 || !(types(dst.type) & k8Bit)) return void(refuse_pair(api, src.type, dst.type));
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
  issue(api, Pipe::V, [=](Operation& op) {
    const Access& source = op.read("src", src.place, grid.region(src));
    const Access& table = op.read("vdeq", held.table, span(per_lane ? kLanesPerBlock : 0, sizeof(uint64_t)));
    Access& target = op.write("dst", dst.place, halves);
    target.starts = {upper_half ? kLanesPerBlock : 0};
    if (!op.admit()) return;
    const Values in = op.load(source), words = op.load(table);
    op.require_defined(words, "as quantization parameters");
    Values out = op.output(target);
    grid.for_each_lane([&](uint64_t position, uint64_t index) {
      const uint64_t word = per_lane ? words.data<uint64_t>()[position % kLanesPerBlock] : held.scale;
      out.data<uint8_t>()[index] = quantized(in.data<int16_t>()[index], word);
    });
    op.inherit(out, {&in});
    op.store(target, out);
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

bool& saturation() { return conversion_registers().saturate; }

}  // namespace kernscope::vector
