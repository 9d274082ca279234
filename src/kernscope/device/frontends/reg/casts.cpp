// Conversions between registers. Lanes do not move: the narrower element has a slot in each lane of the wider one.
#include "compute/casts.h"

#include "abi/saturation.h"
#include "compute/elementwise.h"
#include "frontends/reg/formulas.h"

namespace kernscope::reg {
namespace {

TypeSet targets_of(DType source) {
  using enum DType;
  switch (source) {
    case I4: return type_set(I16, F16, BF16);
    case I8: return type_set(I16, I32, F16);
    case U8: return type_set(U16, U32, F16);
    case I16: return type_set(I4, U8, I32, U32, F16, F32);
    case U16: return type_set(U8, U32);
    case I32: return type_set(U8, I16, U16, I64, F32);
    case U32: return type_set(U8, I16, U16);
    case I64: return type_set(I32, F32);
    case F4E2M1:
    case F4E1M2:
    case F8E8M0: return type_set(BF16);
    case F8E4M3:
    case F8E5M2: return type_set(F32);
    case HiF8: return type_set(F16, F32);
    case F16: return type_set(I4, I8, U8, I16, I32, HiF8, BF16, F32);
    case BF16: return type_set(I32, F4E2M1, F4E1M2, F8E8M0, F16, F32);
    case F32: return type_set(I16, I32, I64, HiF8, F8E4M3, F8E5M2, F16, BF16);
    default: return 0;
  }
}

// Where the units of a conversion lie. A unit is one element, or two if either type has 4 bits.
struct Layout {
  explicit Layout(const Conversion& how)
      : per_unit(bits_in(how.to.type) == 4 || bits_in(how.from.type) == 4 ? 2 : 1),
        from(per_unit * bits_in(how.from.type) / 8),
        to(per_unit * bits_in(how.to.type) / 8),
        lane(std::max(from / how.from.registers, to / how.to.registers)),
        slots(lane / std::min(from, to)),
        slot(slots == 1 ? 0 : how.slot) {}

  uint32_t lanes() const { return kRegisterBytes / lane; }
  // Of a unit of that size, among the units of its operand.
  uint32_t index(uint32_t of_lane, uint32_t unit) const { return unit < lane ? of_lane * slots + slot : of_lane; }

  uint32_t per_unit;
  uint32_t from;  // these three are in bytes
  uint32_t to;
  uint32_t lane;
  uint32_t slots;
  uint32_t slot;
};

bool has_slot(const Call& call, const Conversion& how, const Layout& layout) {
  if (layout.slot < layout.slots) return true;
  bad_argument(call.api(), "from %s to %s it needs a `RegLayout` from `ZERO` to `%s`", about(how.from.type).cpp_name,
               about(how.to.type).cpp_name, layout.slots == 2 ? "ONE" : "THREE");
  return false;
}

// `result` gets a unit for each lane.
void convert_units(Call& call, const Conversion& how, const Layout& layout, Values& result, const Register* source,
                   const Predicate& lanes) {
  const Values elements = read(call, how.from, source, lanes);
  Elements units(layout.lanes(), layout.from);
  rearrange(units, viewed_as(elements, layout.from), [&](uint32_t lane) { return layout.index(lane, layout.from); });
  cast_numbers(how.rounding, overflow_of_cast(how.to.type, how.asks_to_saturate), how.to.type, result.data(),
               how.from.type, units.data(), layout.lanes() * layout.per_unit);
  if (!units.all_defined()) inherit(call.site(), result, {&units});
}

// A lane obeys the mask's bit of the source element that it converts.
void write_units(Call& call, const Conversion& how, const Layout& layout, Register* target, const Values& units,
                 Predicate lanes) {
  const uint32_t offset = layout.index(0, layout.from) * layout.from;
  for (uint64_t& word : lanes.on.words) word >>= offset;
  for (uint64_t& word : lanes.undefined.words) word >>= offset;
  if (layout.to >= layout.lane) return write(call, how.to, target, units, lanes, how.merge);
  Result spread(layout.to);
  const uint32_t slot_bits = std::countr_zero(layout.slots);
  rearrange(spread, units,
            [&](uint32_t index) { return (index & (layout.slots - 1)) == layout.slot ? index >> slot_bits : kStays; });
  // The vendor's library merges afterwards, by the target's own elements.
  call.write(*target, viewed_as(spread, how.merge == Merge::Merging ? layout.to : layout.lane), lanes, how.merge);
}

}  // namespace

void cast(const char* api, Conversion how, Register* target, const Register* source, const Mask& mask) {
  Call call(api);
  if (!contains(targets_of(how.from.type), how.to.type)) {
    return bad_argument(api, "it cannot convert a register of %s to %s", about(how.from.type).cpp_name,
                        about(how.to.type).cpp_name);
  }
  if (!takes(call, kAnyType, how.from) || !takes(call, kAnyType, how.to)) return;
  const Layout layout(how);
  if (!has_slot(call, how, layout)) return;
  Elements units(layout.lanes(), layout.to);
  const Predicate lanes = call.read(mask);
  convert_units(call, how, layout, units, source, lanes);
  write_units(call, how, layout, target, units, lanes);
}

void round_to_whole(const char* api, Conversion how, Register* target, const Register* source, const Mask& mask) {
  Call call(api);
  if (!takes(call, kFloats | kBrainFloat, how.from)) return;
  const DType type = how.from.type;
  const Values numbers = read(call, how.from, source);
  Elements result(how.from);
  const Overflow overflow = type == DType::F16 && arithmetic_saturates(type) ? Overflow::Saturates : Overflow::Passes;
  cast_numbers(how.rounding, overflow, type, result.data(), type, numbers.data(), result.count());
  if (!call.all_defined()) inherit(call.site(), result, {&numbers});
  call.write(*target, result, call.read(mask), how.merge);
}

void scale_to_half(const char* api, int8_t slot, Register* target, const Register* source, float factor,
                   const Mask& mask) {
  Register product;
  compute(api, {Op::Mul, {DType::F32}}, &product, source, nullptr, Scalar::of(factor), nullptr);
  cast(api, {{DType::F16}, {DType::F32}, slot, Rounding::Away}, target, &product, mask);
}

void exp_of_difference(const char* api, Conversion how, Register* target, const Register* a, const Register* b,
                       const Mask& mask) {
  Call call(api);
  if (!takes(call, kFloats, how.from) || !takes(call, type_set(DType::F32), how.to)) return;
  const Layout layout(how);
  if (!has_slot(call, how, layout)) return;
  const Predicate lanes = call.read(mask);
  Elements result(how.to);
  Elements subtrahend(how.to);
  if (how.from.type == how.to.type) {
    rearrange(result, read(call, how.from, a, lanes), std::identity());
    rearrange(subtrahend, read(call, how.from, b, lanes), std::identity());
  } else {
    convert_units(call, how, layout, result, a, lanes);
    convert_units(call, how, layout, subtrahend, b, lanes);
  }
  evaluate_lanes({Op::Sub, how.to}, result, result, &subtrahend, {});
  evaluate_lanes({Op::Exp, how.to}, result, result, nullptr, {});
  if (!result.all_defined() || !subtrahend.all_defined()) inherit(call.site(), result, {&result, &subtrahend});
  write_units(call, how, layout, target, result, lanes);
}

}  // namespace kernscope::reg
