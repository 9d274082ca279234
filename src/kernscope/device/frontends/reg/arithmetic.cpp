// Element-wise arithmetic and comparisons on registers.
#include <cmath>

#include "compute/elementwise.h"
#include "frontends/reg/formulas.h"

namespace kernscope::reg {
namespace {

TypeSet types_for(Op op, bool with_scalar) {
  constexpr TypeSet kFactors = kOrdered & ~kIntegers8;
  switch (op) {
    case Op::Add:
    case Op::Sub: return kOrdered | kComplex;
    case Op::Mul: return (with_scalar ? kFactors & ~kBrainFloat : kFactors) | kComplex;
    case Op::Div: return (kFactors & ~kBrainFloat) | kComplex;
    case Op::Max:
    case Op::Min: return kOrdered;
    case Op::Abs:
    case Op::Neg: return kSigned | kFloats;
    case Op::Relu: return kFloats | type_set(DType::I32, DType::I64);
    case Op::AbsDif: return kFloats | type_set(DType::I64);
    case Op::MulAddDst: return with_scalar ? kFloats | kIntegers64 : kFactors;
    case Op::FusedMulAdd: return kFloats | kBrainFloat;
    case Op::ShiftLeftIntoSign:
    case Op::ShiftRight: return kIntegers;
    default: return is_bitwise(op) ? kAnyType : kFloats;
  }
}

// By the rules of the tensor calls, whose numbers are then replaced.
void follow_undefined(Site site, const Arithmetic& how, Values& result, const Values& a, const Values* b,
                      Scalar scalar) {
  const bool shifts = how.op == Op::ShiftLeftIntoSign || how.op == Op::ShiftRight;
  if (shifts && scalar.bits >= 8 * a.element()) return inherit(site, result, {&a});
  if (reads_target(how.op)) return inherit(site, result, {&a, b ? b : &a, &result});
  const DType type = is_bitwise(how.op) ? unsigned_of_size(a.element()) : how.shape.type;
  apply(site, {how.op, scalar}, type, result, {type, &a, b});
}

template <class T>
void compare_lanes(Comparison relation, const T* a, const T* b, uint32_t count, uint8_t* holds) {
  const auto map = [=](auto rule) {
    for (uint32_t lane = 0; lane < count; ++lane) holds[lane] = rule(a[lane], b[lane]);
  };
  switch (relation) {
    case Comparison::Less: return map(std::less());
    case Comparison::Greater: return map(std::greater());
    case Comparison::Equal: return map(std::equal_to());
    case Comparison::LessEqual: return map(std::less_equal());
    case Comparison::GreaterEqual: return map(std::greater_equal());
    case Comparison::NotEqual: return map(std::not_equal_to());
  }
}

// A bit for each enabled lane whose flag is set. `inputs` says which of the flags are undefined.
Predicate predicate_of(const uint8_t* flags, const Values& inputs, const Predicate& lanes) {
  const uint32_t step = kRegisterBytes / inputs.count();
  Predicate result;
  for (uint32_t word = 0; word < std::size(result.on.words); ++word) {
    uint64_t bits = 0;
    for (uint32_t bit = 0; bit < 64; bit += step) bits |= uint64_t{*flags++} << bit;
    result.on.words[word] = bits & lanes.on.words[word];
  }
  if (inputs.all_defined() && lanes.origin == kDefined) return result;
  for (uint32_t lane = 0; lane < inputs.count(); ++lane) {
    const uint32_t bit = lane * step;
    const Origin origin = lanes.undefined.at(bit) ? lanes.origin : lanes.on.at(bit) ? inputs.origin(lane) : kDefined;
    if (origin == kDefined) continue;
    result.undefined.set(bit);
    result.origin = result.origin ?: origin;
  }
  return result;
}

}  // namespace

void compute(const char* api, Arithmetic how, Register* target, const Register* a, const Register* b, Scalar scalar,
             const Mask* mask) {
  Call call(api);
  if (!takes(call, types_for(how.op, !b), how.shape)) return;
  const Predicate lanes = mask ? call.read(*mask) : Predicate{first_lanes(kRegisterBytes, 1)};
  const Values left = read(call, how.shape, a, lanes);
  const Values second = b ? read(call, how.shape, b, lanes) : Values(nullptr, 0, 0);
  const Values* right = b ? &second : nullptr;
  Elements result(left.count(), left.element(), Elements::Unfilled());
  if (reads_target(how.op)) rearrange(result, read(call, how.shape, target, lanes), std::identity());
  const bool defined = left.all_defined() && second.all_defined() && result.all_defined();
  const bool clears = how.op == Op::Xor && a == b;
  if (!defined && !clears) follow_undefined(call.site(), how, result, left, right, scalar);
  evaluate_lanes(how, result, left, right, scalar);
  write(call, how.shape, target, result, lanes, how.merge);
}

void modulus(const char* api, Shape from, Merge merge, Register* target, const Register* source, const Mask& mask) {
  Call call(api);
  if (!takes(call, kComplex, from)) return;
  const DType type = from.type == DType::C32 ? DType::F16 : DType::F32;
  const Values numbers = read(call, from, source);
  const Predicate lanes = call.read(mask);
  const std::vector<float> parts = floats_of(numbers, type);
  Result result(size_of(type));
  Predicate packed{.origin = lanes.origin};
  for (uint32_t lane = 0; lane < numbers.count(); ++lane) {
    const float length = std::hypot(parts[2 * lane], parts[2 * lane + 1]);
    narrow(type, &length, result.data() + lane * size_of(type), 1);
    result.set_origin(lane, whole(numbers.origin(lane)));
    if (lanes.on.at(lane * step_of(from))) packed.on.set(lane * size_of(type));
    if (lanes.undefined.at(lane * step_of(from))) packed.undefined.set(lane * size_of(type));
  }
  call.write(*target, result, packed, merge);
}

void multiply_wide(const char* api, DType type, Register* low, Register* high, const Register* a, const Register* b,
                   const Mask& mask) {
  Call call(api);
  if (!takes(call, kIntegers32, {type})) return;
  const Values left = call.read(*a, 4);
  const Values right = call.read(*b, 4);
  const Predicate lanes = call.read(mask);
  const auto widened = [=](const Values& values, uint32_t lane) {
    return type == DType::I32 ? values.data<int32_t>()[lane] : int64_t{values.data<uint32_t>()[lane]};
  };
  Result lows(4);
  Result highs(4);
  for (uint32_t lane = 0; lane < lows.count(); ++lane) {
    const uint64_t product = static_cast<uint64_t>(widened(left, lane)) * widened(right, lane);
    lows.data<uint32_t>()[lane] = product;
    highs.data<uint32_t>()[lane] = product >> 32;
  }
  if (!call.all_defined()) inherit(call.site(), lows, {&left, &right});
  highs.origins = lows.origins;
  call.write(*low, lows, lanes, Merge::Zeroing);
  call.write(*high, highs, lanes, Merge::Zeroing);
}

void add_with_carry(const char* api, Op op, DType type, Mask& carry, Register* target, const Register* a,
                    const Register* b, const Mask* carry_in, const Mask& mask) {
  Call call(api);
  if (!takes(call, kIntegers32, {type})) return;
  const Values left = call.read(*a, 4);
  const Values right = call.read(*b, 4);
  const Predicate lanes = call.read(mask);
  const Predicate incoming = carry_in ? call.read(*carry_in) : Predicate{};
  const bool subtracts = op == Op::Sub;
  Result result(4);
  if (!call.all_defined()) inherit(call.site(), result, {&left, &right});
  uint8_t carries[kRegisterBytes / 4];
  for (uint32_t lane = 0; lane < result.count(); ++lane) {
    const uint32_t term = subtracts ? ~right.data<uint32_t>()[lane] : right.data<uint32_t>()[lane];
    const bool one = carry_in ? incoming.on.at(4 * lane) : subtracts;
    const uint64_t sum = uint64_t{left.data<uint32_t>()[lane]} + term + one;
    result.data<uint32_t>()[lane] = sum;
    carries[lane] = sum >> 32;
    if (incoming.undefined.at(4 * lane))
      result.set_origin(lane, combine(call.site(), result.origin(lane), incoming.origin));
  }
  call.write(carry, predicate_of(carries, result, lanes));
  call.write(*target, result, lanes, Merge::Zeroing);
}

void compare(const char* api, Comparison relation, Shape shape, Mask& target, const Register* a, const Register* b,
             Scalar scalar, const Mask& mask) {
  Call call(api);
  if (!takes(call, kOrdered, shape)) return;
  const Predicate lanes = call.read(mask);
  const Values left = read(call, shape, a, lanes);
  Elements room(shape);
  if (!b) fill(room, scalar);
  const Values right = b ? read(call, shape, b, lanes) : viewed_as(room, room.element());
  uint8_t holds[kRegisterBytes];
  with_type(shape.type, [&]<class T>() {
    if constexpr (std::is_arithmetic_v<T>) {
      compare_lanes(relation, left.data<T>(), right.data<T>(), left.count(), holds);
    } else {
      float wide[2][kRegisterBytes / sizeof(T)];
      widen(shape.type, left.data(), wide[0], left.count());
      widen(shape.type, right.data(), wide[1], left.count());
      compare_lanes(relation, wide[0], wide[1], left.count(), holds);
    }
  });
  if (!left.all_defined() || !right.all_defined()) inherit(call.site(), room, {&left, b ? &right : &left});
  call.write(target, predicate_of(holds, room, lanes));
}

}  // namespace kernscope::reg
