#include "compute/wide_arithmetic.h"

#include <cmath>
#include <limits>

#include "compute/numbers.h"

namespace kernscope {
namespace {

// The low bits of the result, or with `saturating` the nearest number that T holds.
template <class T>
T carrying(Op op, T a, T b, bool saturating) {
  T result = 0;
  bool overflowed = false;
  bool upwards = true;
  if (op == Op::Add) {
    overflowed = __builtin_add_overflow(a, b, &result);
    upwards = b > 0;
  } else if (op == Op::Sub) {
    overflowed = __builtin_sub_overflow(a, b, &result);
    upwards = a > b;
  } else {
    overflowed = __builtin_mul_overflow(a, b, &result);
    upwards = (a > 0) == (b > 0);
  }
  if (!overflowed || !saturating) return result;
  return upwards ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
}

template <class T>
T quotient(T a, T b) {
  if (b == 0) return ~T{0};
  return std::is_signed_v<T> && b == static_cast<T>(-1) ? -a : a / b;
}

template <class T>
T floored_remainder(T a, T b) {
  const T rest = a - quotient(a, b) * b;
  return rest != 0 && (rest > 0) != (b > 0) ? rest + b : rest;
}

template <class T>
T integer_result(const Formula& formula, T a, T b, T d) {
  constexpr uint64_t kBits = 64;
  constexpr T kSign = std::numeric_limits<T>::min();
  const auto distance = static_cast<uint64_t>(b);
  const auto relu = [](T value) { return std::max<T>(value, 0); };
  switch (formula.op) {
    case Op::Add:
    case Op::Sub:
    case Op::Mul: return carrying(formula.op, a, b, formula.saturate);
    case Op::Abs: return a > 0 || std::is_unsigned_v<T> ? a : -a;
    case Op::Neg: return -a;
    case Op::Relu: return relu(a);
    case Op::Not: return ~a;
    case Op::Reciprocal: return quotient<T>(1, a);
    case Op::Div: return quotient(a, b);
    case Op::Fmod: return b ? a - quotient(a, b) * b : 0;
    case Op::Rem: return b ? floored_remainder(a, b) : 0;
    case Op::Pow: return static_cast<T>(std::pow(static_cast<double>(a), static_cast<double>(b)));
    case Op::Max: return std::max(a, b);
    case Op::Min: return std::min(a, b);
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::AbsDif: return integer_result<T>({Op::Abs}, a - b, 0, 0);
    case Op::AddRelu: return relu(a + b);
    case Op::SubRelu: return relu(a - b);
    case Op::ShiftLeft: return distance < kBits ? (a & kSign) | (a << distance & ~kSign) : 0;
    case Op::ShiftLeftIntoSign: return distance < kBits ? a << distance : 0;
    case Op::ShiftRight: return distance < kBits ? a >> distance : a >> (kBits - 1) >> 1;
    case Op::MulAddDst: return a * b + d;
    case Op::FusedMulAdd: return a * d + b;
    case Op::MulAddRelu: return relu(a * d + b);
    default: return a;  // not of this type, which has been reported
  }
}

template <class T>
void map_integers(const Formula& formula, DType target, void* out, const T* a, const T* b, uint64_t count) {
  const T scalar = formula.scalar.as<T>();
  for (uint64_t i = 0; i < count; ++i) {
    std::byte* const to = static_cast<std::byte*>(out) + i * size_of(target);
    T result = 0;
    if (reads_target(formula.op)) memcpy(&result, to, sizeof(T));
    result = integer_result(formula, a[i], b ? b[i] : scalar, result);
    if (target == dtype_of<T>) {
      memcpy(to, &result, sizeof(T));
    } else {
      convert(Rounding::Even, target, to, dtype_of<T>, &result, 1);
    }
  }
}

struct Parts {
  float real;
  float imag;
};

Parts complex_result(Op op, Parts a, Parts b) {
  switch (op) {
    case Op::Add: return {a.real + b.real, a.imag + b.imag};
    case Op::Sub: return {a.real - b.real, a.imag - b.imag};
    case Op::Mul: return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
    case Op::Abs: return {std::hypot(a.real, a.imag), 0};
    case Op::Div: {
      const double real = b.real;
      const double imag = b.imag;
      const double norm = real * real + imag * imag;
      return {static_cast<float>((a.real * real + a.imag * imag) / norm),
              static_cast<float>((a.imag * real - a.real * imag) / norm)};
    }
    default: return a;  // not of this type, which has been reported
  }
}

}  // namespace

void evaluate_long_integers(const Formula& formula, DType target, void* out, DType source, const void* a, const void* b,
                            uint64_t count) {
  const auto map = [&]<class T>(T) {
    map_integers(formula, target, out, static_cast<const T*>(a), static_cast<const T*>(b), count);
  };
  source == DType::I64 ? map(int64_t{}) : map(uint64_t{});
}

void evaluate_complex(const Formula& formula, DType target, void* out, DType source, const void* a, const void* b,
                      uint64_t count) {
  const auto read = [=](const void* array, uint64_t index) {
    float parts[2];
    widen(part_type(source), static_cast<const std::byte*>(array) + index * size_of(source), parts, 2);
    return Parts{parts[0], parts[1]};
  };
  for (uint64_t i = 0; i < count; ++i) {
    const Parts result = complex_result(formula.op, read(a, i), b ? read(b, i) : read(&formula.scalar.bits, 0));
    const float parts[] = {result.real, result.imag};
    std::byte* const to = static_cast<std::byte*>(out) + i * size_of(target);
    is_complex(target) ? narrow(part_type(target), parts, to, 2) : narrow(target, parts, to, 1);
  }
}

}  // namespace kernscope
