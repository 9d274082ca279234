#include "frontends/ascendc/vector/on_registers.h"

#include "abi/saturation.h"
#include "arch/names.h"
#include "compute/casts.h"
#include "compute/compare.h"
#include "compute/copy.h"
#include "compute/elementwise.h"
#include "compute/undefined.h"
#include "compute/wide_arithmetic.h"
#include "frontends/ascendc/vector/rules.h"
#include "machine/issue.h"

namespace kernscope::vector {
namespace {

using enum DType;

// A source, once it is an operand of an instruction.
struct Input {
  Input(Instruction& instruction, const char* role, const Grid& grid, const Source& source) : source(source) {
    const Strided& tensor = source.tensor;
    const uint32_t element = size_of(tensor.type);
    if (source.kind == Source::kLanes) operand = instruction.read(role, tensor.place, grid.region(tensor), tensor.type);
    if (source.kind == Source::kFirstElement)
      operand = instruction.add(reading(role, tensor.place, span(1, element)).aligned_to(element));
  }

  // One value for each lane.
  Values load(Execution& run, uint64_t lanes) const {
    if (source.kind == Source::kLanes) return run.snapshot(operand);
    if (source.kind == Source::kFirstElement) return gathered(run.load(operand), lanes, [](uint64_t) { return 0; });
    Values copies(lanes, size_of(source.tensor.type));
    fill(copies, source.scalar);
    return copies;
  }

  Source source;
  Operand operand = Operand::None;
};

// The repeat forms put a barrier between their repeats, and the `count` forms do not. True if a repeat takes in what an
// earlier one gave.
bool check_overlap(const char* api, const Grid& grid, const Strided& dst, const Source& source, const char* role) {
  if (source.kind != Source::kLanes || overlap_of(grid, dst, source.tensor) != Overlap::Chained) return false;
  if (dst.repeat == kPacked) {
    report_overlap(api, Overlap::Chained, role);
  } else if (dst.repeat != 0 && source.tensor.repeat != 0) {
    undocumented_use(api, "a later repeat reads a source where an earlier one has already written `dst`");
  }
  return dst.repeat != kPacked;
}

// Calls `issue_part(grid, dst, a, b)` for the whole grid, or for each repeat if they build on one another.
template <class IssuePart>
void in_parts(const char* api, const Lanes& lanes, const Strided& dst, const Source& a, const Source& b, bool reads_dst,
              IssuePart issue_part) {
  const Grid grid(api, lanes, std::max(bits_in(dst.type), bits_in(a.tensor.type)));
  if (!check_target(api, grid, dst)) return;
  const bool by_a = check_overlap(api, grid, dst, a, b.kind == Source::kLanes ? "src0" : "src");
  const bool by_b = check_overlap(api, grid, dst, b, "src1");
  const bool revisits = reads_dst && grid.repeat_stride(dst) < grid.blocks(dst.type) * dst.block;
  if (!by_a && !by_b && !revisits) return issue_part(grid, dst, a, b);
  for (uint64_t repeat = 0; repeat < grid.repeats; ++repeat) {
    const auto moved = [&](Source source) {
      if (source.kind == Source::kLanes)
        source.tensor.place.address += repeat * grid.repeat_stride(source.tensor) * kBlockBytes;
      return source;
    };
    issue_part(grid.only(repeat), moved({dst}).tensor, moved(a), moved(b));
  }
}

// `compute(run, out, a, b)` gets a value of each source for each lane, and `out` as it was if `reads_dst`.
template <class Compute>
void issue_computed(const char* api, const Grid& grid, const Strided& dst, const Source& a, const Source& b,
                    bool reads_dst, Compute compute) {
  Instruction instruction(Opcode::Elementwise, Pipe::V);
  const Input left(instruction, b.kind == Source::kScalar ? "src" : "src0", grid, a);
  const Input right(instruction, "src1", grid, b);
  const Operand target = instruction.write("dst", dst.place, grid.region(dst), dst.type);
  issue(api, std::move(instruction), [=](Execution& run) {
    Values x = left.load(run, run[target].elements());
    Values y = right.load(run, run[target].elements());
    Values out = reads_dst ? run.load(target) : run.output(target);
    compute(run, out, x, y);
    run.store(target, out);
  });
}

template <class Word>
void flush_words(Values& values, Word exponent, Word sign) {
  for (Word& word : std::span(values.data<Word>(), values.count())) word = word & exponent ? word : word & sign;
}

void flush_subnormals(Values& values) {
  if (values.element() == sizeof(half)) return flush_words<uint16_t>(values, half::kInfinity, 0x8000);
  flush_words<uint32_t>(values, 0x7f80'0000, 0x8000'0000);
}

bool flushes(const Calculation& calculation, DType type) {
  constexpr Op kFlushing[] = {Op::Exp, Op::Ln, Op::Sqrt, Op::Rsqrt, Op::Reciprocal, Op::Div};
  return !calculation.keeps_subnormals && contains(kHalfOrFloat, type) && std::ranges::count(kFlushing, calculation.op);
}

Formula formula_for(const char* api, const Calculation& calculation, DType target, DType source, const Source& b) {
  Formula formula{.op = calculation.op, .scalar = b.scalar, .scale = calculation.scale};
  const Op op = formula.op;
  const bool carries = op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::Abs || op == Op::Neg;
  formula.saturate = (carries || is_float(target)) && !is_bitwise(op) && arithmetic_saturates(target);
  if (op == Op::ShiftLeft) formula.op = Op::ShiftLeftIntoSign;  // as on registers
  if (op < Op::ShiftLeft || op > Op::ShiftRightRounded || b.kind != Source::kScalar) return formula;
  int64_t distance = 0;
  widen_integers(source, &b.scalar.bits, &distance, 1);
  if (distance < 0) bad_argument(api, "`scalarValue` is %ld, and a shift cannot be negative", distance);
  if (op == Op::ShiftRightRounded && !contains(type_set(I16, I32), source)) formula.op = Op::ShiftRight;
  return formula;
}

// An integer less itself is zero whatever it held, which kernels use to clear memory.
bool clears(Op op, const Source& a, const Source& b) {
  const Strided& x = a.tensor;
  const Strided& y = b.tensor;
  const bool same =
      a.kind == b.kind && x.place.address == y.place.address && x.block == y.block && x.repeat == y.repeat;
  return op == Op::Sub && same && !is_float(x.type) && !is_complex(x.type);
}

// The machine carries out the usual call by itself.
void issue_plain(const char* api, const Formula& formula, const Grid& grid, const Strided& dst, const Strided& a,
                 const Strided* b) {
  Instruction instruction(Opcode::Elementwise, Pipe::V);
  instruction.read(b ? "src0" : "src", a.place, grid.region(a), a.type);
  if (b) instruction.read("src1", b->place, grid.region(*b), b->type);
  instruction.write("dst", dst.place, grid.region(dst), dst.type);
  instruction.formula = formula;
  issue(api, std::move(instruction));
}

// One byte holds two lanes of a 4-bit type.
void inherit_cast(Site site, Values& out, const Values& in) {
  if (in.all_defined()) return;
  if (out.count() == in.count()) return inherit(site, out, {&in});
  for (uint64_t index = 0; index < out.count(); ++index) {
    out.set_origin(index, out.count() < in.count() ? combine_all(site, in, 2 * index, 2) : whole(in.origin(index / 2)));
  }
}

// A register's worth of lanes, as a comparison takes them: 64-bit elements fill two.
uint64_t compared_lanes(DType type) { return kRepeatBytes / std::min(size_of(type), 4u); }

}  // namespace

void calculate(const char* api, const Calculation& calculation, const Lanes& lanes, const Strided& dst, const Source& a,
               const Source& b) {
  const DType type = a.tensor.type;
  if (calculation.op != Op::Dequantize && !check_types(api, calculation.op, type, dst.type)) return;
  const bool only_counted = bits_in(type) == 8 || bits_in(type) == 64 || is_complex(type);
  if (only_counted && type == dst.type && dst.repeat != kPacked)
    bad_argument(api, "only its form with a `count` takes %s", name_of(type));
  const Formula formula = formula_for(api, calculation, dst.type, type, b);
  const bool flushing = flushes(calculation, type);
  const bool zero = clears(formula.op, a, b);
  const bool reads_dst = reads_target(formula.op);
  in_parts(api, lanes, dst, a, b, reads_dst, [&](const Grid& grid, const Strided& to, const Source& x, Source y) {
    if (x.kind == Source::kLanes && y.kind != Source::kFirstElement && !flushing && !zero) {
      return issue_plain(api, formula, grid, to, x.tensor, y.kind == Source::kLanes ? &y.tensor : nullptr);
    }
    y.tensor.type = type;
    const bool scalar = y.kind == Source::kScalar;
    issue_computed(api, grid, to, x, y, reads_dst, [=](Execution& run, Values& out, Values& left, Values& right) {
      if (zero) return fill(out, {});
      Formula flushed = formula;
      if (flushing) {
        flush_subnormals(left);
        flush_subnormals(right);
        memcpy(&flushed.scalar.bits, right.data(), right.element());
      }
      apply(run.site(), flushed, to.type, out, {type, &left, scalar ? nullptr : &right});
      if (flushing) flush_subnormals(out);
    });
  });
}

void cast_on_registers(const char* api, Rounding rounding, const Lanes& lanes, const Strided& dst, const Strided& src) {
  const Overflow overflow = overflow_of_cast(is_complex(dst.type) ? part_type(dst.type) : dst.type, true);
  const Source none{{{}, U8}, Source::kScalar};
  in_parts(api, lanes, dst, {src}, none, false,
           [&](const Grid& grid, const Strided& to, const Source& from, const Source&) {
             issue_computed(api, grid, to, from, none, false,
                            [=](Execution& run, Values& out, const Values& in, const Values&) {
                              inherit_cast(run.site(), out, in);
                              cast_numbers(rounding, overflow, to.type, out.data(), src.type, in.data(),
                                           std::max(in.count(), out.count()));
                            });
           });
}

void round_to_whole(const char* api, Rounding rounding, uint32_t count, const Strided& dst, const Strided& src) {
  if (!check_type(api, src.type, kHalfOrFloat | type_set(BF16))) return;
  if (rounding < Rounding::Even || rounding > Rounding::Trunc) {
    bad_argument(api, "it takes `CAST_RINT`, `CAST_FLOOR`, `CAST_CEIL`, `CAST_ROUND` or `CAST_TRUNC`");
  }
  cast_on_registers(api, rounding, first(count), dst, src);
}

void multiply_to_halves(const char* api, const Lanes& lanes, const Strided& dst, const Source& a, const Source& b) {
  if (dst.type != F16 || a.tensor.type != F32) return bad_argument(api, "it multiplies float, and gives half");
  const Overflow overflow = overflow_of_cast(F16, true);
  in_parts(api, lanes, dst, a, b, false, [&](const Grid& grid, const Strided& to, const Source& x, const Source& y) {
    issue_computed(api, grid, to, x, y, false, [=](Execution& run, Values& out, Values& left, const Values& right) {
      apply(run.site(), {Op::Mul}, F32, left, {F32, &left, &right});
      inherit_cast(run.site(), out, left);
      cast_numbers(Rounding::Away, overflow, F16, out.data(), F32, left.data(), out.count());
    });
  });
}

void multiply_long(const char* api, uint32_t count, const Strided& low, const Strided& high, const Strided& a,
                   const Strided& b) {
  const Grid grid(api, first(count), bits_in(a.type));
  if (!check_type(api, a.type, type_set(I32, U32)) || size_of(a.type) != sizeof(uint32_t) || grid.empty()) return;
  for (const Strided& dst : {low, high}) {
    check_overlap(api, grid, dst, {a}, "src0");
    check_overlap(api, grid, dst, {b}, "src1");
  }
  Instruction instruction(Opcode::Elementwise, Pipe::V);
  const Input left(instruction, "src0", grid, {a});
  const Input right(instruction, "src1", grid, {b});
  const Operand targets[] = {instruction.write("dst0", low.place, grid.region(low), low.type),
                             instruction.write("dst1", high.place, grid.region(high), high.type)};
  issue(api, std::move(instruction), [=](Execution& run) {
    const Values x = left.load(run, count);
    const Values y = right.load(run, count);
    std::vector<int64_t> factors(2 * uint64_t{count});
    widen_integers(a.type, x.data(), factors.data(), count);
    widen_integers(a.type, y.data(), factors.data() + count, count);
    for (const int word : {0, 1}) {
      Values out = run.output(targets[word]);
      for (uint64_t i = 0; i < count; ++i) out.data<uint32_t>()[i] = factors[i] * factors[count + i] >> 32 * word;
      inherit(run.site(), out, {&x, &y});
      run.store(targets[word], out);
    }
  });
}

void fill_from(const char* api, int64_t count, const Strided& dst, const Place& element) {
  if (is_float(dst.type) && bits_in(dst.type) == 4) return fill_from(api, count, as_stored(dst), element);
  const Grid grid(api, first(count), bits_in(dst.type));
  if (!check_type(api, dst.type, architecture().types_of(Op::Fill)) || grid.empty()) return;
  issue_computed(
      api, grid, dst, {{element, dst.type}, Source::kFirstElement}, {dst, Source::kScalar}, false,
      [](Execution&, Values& out, const Values& in, const Values&) { copy_bytes(out, 0, in, 0, in.bytes()); });
}

// Each repeat gives the bits of all its lanes, with 0 for those that the mask leaves out.
void compare_sources(const char* api, Comparison comparison, const Lanes& lanes, const Place& dst, const Source& a,
                     const Source& b) {
  const DType type = a.tensor.type;
  const Grid grid(api, lanes, bits_in(type));
  if (!check_type(api, type, tensor_calls().compared) || grid.empty()) return;
  Instruction instruction(Opcode::Compare, Pipe::V);
  const Input left(instruction, "src0", grid, a);
  const Input right(instruction, "src1", grid, b);
  const uint64_t active = instruction[a.kind == Source::kLanes ? left.operand : right.operand].elements();
  const Operand target = instruction.write("dst", dst, span(round_up(grid.reach(), compared_lanes(type)) / 8));
  issue(api, std::move(instruction), [=](Execution& run) {
    const Values y = right.load(run, active);
    Values bits(run[target].elements(), 1);
    pack_truth(bits, kernscope::compare(run.site(), comparison, type, left.load(run, active), {&y}),
               grid.gapless() ? std::vector<uint64_t>{} : grid.positions());
    run.store(target, bits);
  });
}

void select_sources(const char* api, const Lanes& lanes, const Strided& dst, const Place& bits, const Source& a,
                    const Source& b) {
  if (!check_type(api, dst.type, tensor_calls().selected)) return;
  const Grid grid(api, lanes, bits_in(dst.type));
  if (!check_target(api, grid, dst)) return;
  report_overlap(api, a.kind == Source::kLanes ? overlap_of(grid, dst, a.tensor) : overlap_of(grid, dst, b.tensor),
                 "src");
  Instruction instruction(Opcode::Select, Pipe::V);
  const Input left(instruction, "src0", grid, a);
  const Input right(instruction, "src1", grid, b);
  const Operand choice = instruction.read("selMask", bits, span(divide_up(grid.reach(), 8)));
  const Operand target = instruction.write("dst", dst.place, grid.region(dst));
  issue(api, std::move(instruction), [=](Execution& run) {
    const uint64_t active = run[target].elements();
    const Values truth =
        unpacked_truth(run.load(choice), active, grid.gapless() ? std::vector<uint64_t>{} : grid.positions());
    const Values x = left.load(run, active);
    const Values y = right.load(run, active);
    Values out = run.output(target);
    kernscope::select(run.site(), out, truth, x, {&y});
    run.store(target, out);
  });
}

}  // namespace kernscope::vector
