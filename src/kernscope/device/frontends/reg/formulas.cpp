#include "frontends/reg/formulas.h"

#include <cfloat>
#include <cmath>

#include "abi/saturation.h"
#include "compute/elementwise.h"

namespace kernscope::reg {
namespace {

constexpr uint32_t kMostFloats = kRegisterBytes / sizeof(half);
constexpr float kLeastNormalHalf = 0x1p-14f;

// A left shift reaches the sign, as PTO's tests for boards expect. A negative distance turns the shift round, which the
// vendor's own 64-bit shifts rely on.
template <class T>
T shifted(T value, bool left, int64_t distance) {
  constexpr uint64_t kBits = 8 * sizeof(T);
  const uint64_t size = distance < 0 ? -distance : distance;
  if (left == (distance < 0)) return size < kBits ? value >> size : value >> (kBits - 1) >> 1;
  return size < kBits ? static_cast<uint64_t>(value) << size : 0;
}

void shift(Op op, DType type, Values& result, const Values& a, const Values* b, int64_t distance) {
  const uint32_t count = result.count();
  const bool left = op == Op::ShiftLeftIntoSign;
  with_type(type, [&]<class T>() {
    if constexpr (std::is_integral_v<T>) {
      T* const out = result.data<T>();
      const T* const in = a.data<T>();
      const auto* const distances = b ? b->data<std::make_signed_t<T>>() : nullptr;
      for (uint32_t i = 0; i < count; ++i) out[i] = shifted(in[i], left, distances ? distances[i] : distance);
    }
  });
}

// A division by zero sets every bit, as the vendor's 64-bit division does.
void divide_integers(DType type, Values& result, const Values& a, const Values& b) {
  evaluate({Op::Div}, type, result.data(), type, a.data(), b.data(), result.count());
  with_word(result.element(), [&]<class Word>() {
    for (uint32_t i = 0; i < result.count(); ++i) {
      if (b.data<Word>()[i] == 0) result.data<Word>()[i] = std::numeric_limits<Word>::max();
    }
  });
}

// The lanes of one operand, in float.
struct Floats {
  Floats(DType type, const Values* values, Scalar scalar, uint32_t count) {
    widen(type, values ? static_cast<const void*>(values->data()) : &scalar.bits, at, values ? count : 1);
    if (!values) std::fill_n(at, count, at[0]);
  }

  alignas(32) float at[kMostFloats];
};

// The product is not rounded before the sum.
void multiply_add(Op op, DType type, Values& result, const Values& a, const Values* b, Scalar scalar) {
  const uint32_t count = result.count();
  const Floats left(type, &a, {}, count);
  const Floats right(type, b, scalar, count);
  const Floats held(type, &result, {}, count);
  const float* const factor = op == Op::MulAddDst ? right.at : held.at;
  const float* const term = op == Op::MulAddDst ? held.at : right.at;
  with_type(type, [&]<class T>() {
    T* const out = result.data<T>();
    for (uint32_t i = 0; i < count; ++i) {
      if constexpr (std::is_same_v<T, float>) {
        out[i] = std::fma(left.at[i], factor[i], term[i]);
      } else {
        out[i] = static_cast<double>(left.at[i]) * factor[i] + term[i];
      }
    }
  });
}

void choose_extremes(Op op, DType type, Values& result, const Values& a, const Values* b, Scalar scalar) {
  const uint32_t count = result.count();
  Floats left(type, &a, {}, count);
  const Floats right(type, b, scalar, count);
  for (uint32_t i = 0; i < count; ++i) left.at[i] = beats(op, right.at[i], left.at[i]) ? right.at[i] : left.at[i];
  narrow(type, left.at, result.data(), count);
}

void flush_below(float least, Floats& values, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i)
    values.at[i] = std::abs(values.at[i]) < least ? std::copysign(0.f, values.at[i]) : values.at[i];
}

// These instructions take a subnormal for zero, and give zero for one.
void evaluate_function(const Arithmetic& how, Values& result, const Values& a, const Values* b) {
  const DType type = how.shape.type;
  const uint32_t count = result.count();
  const bool in_half = type == DType::F16 && how.base == 0;  // the other logarithms are computed in float
  const float least = how.keeps_subnormals ? 0 : in_half ? kLeastNormalHalf : FLT_MIN;
  Floats left(type, &a, {}, count);
  Floats right(type, b, {}, count);
  flush_below(least, left, count);
  flush_below(least, right, count);
  if (how.base == 0) {
    evaluate({how.op}, DType::F32, left.at, DType::F32, left.at, right.at, count);
  } else {
    for (uint32_t i = 0; i < count; ++i) left.at[i] = how.base == 2 ? std::log2(left.at[i]) : std::log10(left.at[i]);
  }
  flush_below(least, left, count);
  narrow(type, left.at, result.data(), count);
}

// The commonest calls, which the general routine's set-up would make several times slower.
template <class T>
bool evaluate_plainly(Op op, Values& result, const Values& a, const Values* b, Scalar scalar) {
  const auto map = [out = result.data<T>(), left = a.data<T>(), right = b ? b->data<T>() : nullptr,
                    value = scalar.as<T>()](auto rule) {
    constexpr uint32_t kLanes = kRegisterBytes / sizeof(T);
    if (right) {
      std::transform(left, left + kLanes, right, out, rule);
    } else {
      std::transform(left, left + kLanes, out, [=](T each) { return rule(each, value); });
    }
    return true;
  };
  if (op == Op::Add) return map(std::plus<T>());
  if (op == Op::Sub) return map(std::minus<T>());
  return op == Op::Mul && map(std::multiplies<T>());
}

// Returns whether it has a rule for that operation.
bool evaluate_floats(const Arithmetic& how, Values& result, const Values& a, const Values* b, Scalar scalar) {
  switch (how.op) {
    case Op::MulAddDst:
    case Op::FusedMulAdd: multiply_add(how.op, how.shape.type, result, a, b, scalar); return true;
    case Op::Max:
    case Op::Min: choose_extremes(how.op, how.shape.type, result, a, b, scalar); return true;
    case Op::Div:
    case Op::Sqrt:
    case Op::Exp:
    case Op::Ln: evaluate_function(how, result, a, b); return true;
    default: return false;
  }
}

}  // namespace

void evaluate_lanes(const Arithmetic& how, Values& result, const Values& a, const Values* b, Scalar scalar) {
  const Op op = how.op;
  const DType type = is_bitwise(op) ? unsigned_of_size(result.element()) : how.shape.type;
  if (type == DType::F32 && evaluate_plainly<float>(op, result, a, b, scalar)) return;
  if (op == Op::ShiftLeftIntoSign || op == Op::ShiftRight) return shift(op, type, result, a, b, scalar.as<int64_t>());
  if (op == Op::Div && contains(kIntegers, type)) return divide_integers(type, result, a, *b);
  // 64-bit integers are computed in halves, with carries, and so always wrap.
  constexpr TypeSet kMaySaturate = kIntegers8 | kIntegers16 | kIntegers32 | type_set(DType::F16);
  const bool saturates = !is_bitwise(op) && contains(kMaySaturate, type) && arithmetic_saturates(type);
  if (contains(kIntegers32, type) && !saturates && evaluate_plainly<uint32_t>(op, result, a, b, scalar)) return;
  if (is_float(type) && evaluate_floats(how, result, a, b, scalar)) {
    if (saturates) saturate(type, result.data(), result.count());
    return;
  }
  evaluate({.op = op, .scalar = scalar, .saturate = saturates}, type, result.data(), type, a.data(),
           b ? b->data() : nullptr, result.count());
}

}  // namespace kernscope::reg
