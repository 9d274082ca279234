// Reductions and histograms of a register.
#include <numeric>

#include "abi/saturation.h"
#include "compute/elementwise.h"
#include "compute/reduce.h"
#include "frontends/reg/formulas.h"

namespace kernscope::reg {
namespace {

constexpr uint32_t kBytesOfBlock = 32;

bool is_valid(const Call& call, const Reduction& how) {
  TypeSet types = kFloats;
  if (how.span != Span::Pair) types |= kIntegers16 | kIntegers32;
  if (how.span == Span::Register) types |= kIntegers64;
  if (!takes(call, types, how.from)) return false;
  DType result = how.from.type;
  const bool sums_narrow = how.op == Op::Add && contains(kIntegers16, result);
  if (sums_narrow && (how.span == Span::Register || how.to.type != result))
    result = result == DType::I16 ? DType::I32 : DType::U32;
  if (how.to.type == result && how.to.registers == how.from.registers) return true;
  bad_argument(call.api(), "its result is a register of %s, with the source's `RegTrait`", about(result).cpp_name);
  return false;
}

// What a lane that is left out counts as.
Scalar neutral(Op op, DType type) {
  Scalar value;
  if (op == Op::Add) return value;
  with_type(type, [&]<class T>() {
    using Limits = std::numeric_limits<std::conditional_t<std::is_integral_v<T>, T, float>>;
    if constexpr (std::is_integral_v<T>) {
      value = Scalar::of(op == Op::Max ? Limits::min() : Limits::max());
    } else {
      value = Scalar::of<T>(op == Op::Max ? -Limits::infinity() : Limits::infinity());
    }
  });
  return value;
}

// Fills `terms` from the lanes that are enabled. One whose bit is undefined may or may not count.
void take_enabled(Values& terms, const Values& source, const Predicate& lanes) {
  const uint32_t step = kRegisterBytes / source.count();
  rearrange(terms, source, [&](uint32_t lane) { return lanes.on.at(lane * step) ? lane : kStays; });
  for (uint32_t lane = 0; lanes.undefined.any() && lane < terms.count(); ++lane) {
    if (lanes.undefined.at(lane * step)) terms.set_origin(lane, lanes.origin);
  }
}

void sum(Call& call, const Reduction& how, Values& result, const Values& terms, uint32_t length) {
  const DType type = how.to.type;
  Elements widened(terms.count(), size_of(type));
  const bool widens = type != how.from.type;
  if (widens) convert(Rounding::None, type, widened.data(), how.from.type, terms.data(), terms.count());
  if (widens && !terms.all_defined()) inherit(call.site(), widened, {&terms});
  const Formula add{.op = Op::Add, .saturate = type == DType::F16 && arithmetic_saturates(type)};
  const Values sums =
      kernscope::reduce(terms.all_defined() ? 0 : call.site(), add, type, widens ? widened : terms, length);
  for (uint32_t index = 0; index < sums.count(); ++index) result.assign(index, sums, index);
}

// The first enabled lane that none beats, or `first` if none is enabled.
uint32_t winner(const Reduction& how, const Values& terms, const Predicate& lanes, uint32_t first, uint32_t length) {
  uint32_t best = first;
  while (best < first + length && !lanes.on.at(best * step_of(how.from))) ++best;
  if (best == first + length) return first;
  with_type(how.from.type, [&]<class T>() {
    using Number = std::conditional_t<std::is_integral_v<T>, T, float>;
    for (uint32_t lane = best + 1; lane < first + length; ++lane) {
      if (beats<Number>(how.op, terms.data<T>()[lane], terms.data<T>()[best])) best = lane;
    }
  });
  return best;
}

void find_extremes(Call& call, const Reduction& how, Values& result, const Values& terms, const Predicate& lanes,
                   uint32_t length) {
  const uint32_t groups = terms.count() / length;
  uint64_t best = 0;
  for (uint32_t group = 0; group < groups; ++group) {
    best = winner(how, terms, lanes, group * length, length);
    result.assign(group, terms, best);
    if (terms.all_defined()) continue;
    const std::byte* extreme = terms.data() + best * terms.element();
    result.set_origin(group, combine_for_extreme(call.site(), terms, group * length, length, extreme));
  }
  if (how.to.type == DType::F16 && arithmetic_saturates(DType::F16)) saturate(DType::F16, result.data(), groups);
  if (how.span != Span::Register) return;
  memcpy(result.data() + result.element(), &best, result.element());
  result.set_origin(1, result.origin(0));
}

}  // namespace

void reduce(const char* api, Reduction how, Register* target, const Register* source, const Mask& mask) {
  Call call(api);
  if (!is_valid(call, how)) return;
  const Predicate lanes = call.read(mask);
  Elements terms(how.from);
  fill(terms, neutral(how.op, how.from.type));
  take_enabled(terms, read(call, how.from, source, lanes), lanes);
  call.combines_lanes(lanes.reach(step_of(how.from)));
  uint32_t length = terms.count();
  if (how.span == Span::Block) length = kBytesOfBlock / terms.element();
  if (how.span == Span::Pair) length = 2;
  if (how.merge == Merge::Merging) unsupported("`%s` with `MaskMergeMode::MERGING`", api);
  Elements result(how.to);
  how.op == Op::Add ? sum(call, how, result, terms, length) : find_extremes(call, how, result, terms, lanes, length);
  write(call, how.to, target, result);
}

void histogram(const char* api, uint32_t which_half, bool cumulative, Register* counts, const Register* source,
               const Mask& mask) {
  constexpr uint32_t kByteValues = 256;
  if (which_half > 1) return bad_argument(api, "a byte's values lie in `BIN0` and `BIN1`");
  Call call(api);
  const Values held = call.read(*counts, sizeof(uint16_t));
  const Predicate lanes = call.read(mask);
  Result values(1);
  Result result(sizeof(uint16_t));
  take_enabled(values, call.read(*source, 1), lanes);
  call.combines_lanes(lanes.reach(1));
  uint16_t found[kByteValues] = {};
  for (uint32_t lane = 0; lane < values.count(); ++lane) found[values.data<uint8_t>()[lane]] += lanes.on.at(lane);
  if (cumulative) std::partial_sum(found, found + kByteValues, found);
  // An undefined value may fall into any bin.
  const Origin spoiled = call.all_defined() ? kDefined : combine_all(call.site(), values, 0, values.count());
  for (uint32_t bin = 0; bin < result.count(); ++bin) {
    result.data<uint16_t>()[bin] = held.data<uint16_t>()[bin] + found[which_half * result.count() + bin];
    if (!call.all_defined()) result.set_origin(bin, combine(call.site(), held.origin(bin), spoiled));
  }
  call.write(*counts, result);
}

}  // namespace kernscope::reg
