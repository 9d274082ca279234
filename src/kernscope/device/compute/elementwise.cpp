#include "compute/elementwise.h"

#include <cmath>

#include "arch/tensor_calls.h"
#include "compute/undefined.h"
#include "compute/wide_arithmetic.h"
#include "support/unchecked.h"

namespace kernscope {
namespace {

// NaN goes through all three.
template <class T>
T greater(T a, T b) {
  return a > b || std::isnan(a) ? a : b;
}
template <class T>
T lesser(T a, T b) {
  return a < b || std::isnan(a) ? a : b;
}
template <class T>
T relu(T a) {
  return a <= 0 ? 0 : a;
}

int64_t quotient(int64_t a, int64_t b) {
  if (b == 0) return calls_use_registers() ? -1 : 0;
  return b == -1 ? -a : a / b;
}

float truncated_remainder(float a, float b) { return std::fmod(a, b); }
int64_t truncated_remainder(int64_t a, int64_t b) { return b == 0 || b == -1 ? 0 : a % b; }

template <class T>
T floored_remainder(T a, T b) {
  const T rest = truncated_remainder(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

template <class T>
struct Piece {
  T* out;
  const T* a;
  const T* b;
  const T* d;
  uint64_t count;

  template <class Rule>
  void map(Rule rule) const {
#pragma GCC ivdep  // operands coincide or are apart
    for (uint64_t i = 0; i < count; ++i) out[i] = rule(a[i], b[i], d[i]);
  }
};

template <class T>
void apply_shared(Op op, const Piece<T> piece) {
  switch (op) {
    case Op::Abs: return piece.map([](T a, T, T) { return std::abs(a); });
    case Op::Neg: return piece.map([](T a, T, T) { return -a; });
    case Op::Fmod: return piece.map([](T a, T b, T) { return truncated_remainder(a, b); });
    case Op::Rem: return piece.map([](T a, T b, T) { return floored_remainder(a, b); });
    case Op::Pow: return piece.map([](T a, T b, T) { return static_cast<T>(std::pow(double(a), double(b))); });
    case Op::Relu: return piece.map([](T a, T, T) { return relu(a); });
    case Op::Add: return piece.map([](T a, T b, T) { return a + b; });
    case Op::Sub: return piece.map([](T a, T b, T) { return a - b; });
    case Op::Mul: return piece.map([](T a, T b, T) { return a * b; });
    case Op::Max: return piece.map([](T a, T b, T) { return greater(a, b); });
    case Op::Min: return piece.map([](T a, T b, T) { return lesser(a, b); });
    case Op::AbsDif: return piece.map([](T a, T b, T) { return std::abs(a - b); });
    case Op::AddRelu: return piece.map([](T a, T b, T) { return relu(a + b); });
    case Op::SubRelu: return piece.map([](T a, T b, T) { return relu(a - b); });
    case Op::MulAddDst: return piece.map([](T a, T b, T d) { return a * b + d; });
    case Op::FusedMulAdd: return piece.map([](T a, T b, T d) { return a * d + b; });
    default: return piece.map([](T a, T, T) { return a; });  // not of this type, which has been reported
  }
}

void apply_op(Op op, const Piece<float> piece) {
  using T = float;
  switch (op) {
    case Op::Exp: return piece.map([](T a, T, T) { return std::exp(a); });
    case Op::Ln: return piece.map([](T a, T, T) { return std::log(a); });
    case Op::Sqrt: return piece.map([](T a, T, T) { return std::sqrt(a); });
    case Op::Rsqrt: return piece.map([](T a, T, T) { return 1 / std::sqrt(a); });
    case Op::Reciprocal: return piece.map([](T a, T, T) { return 1 / a; });
    case Op::Div: return piece.map([](T a, T b, T) { return a / b; });
    case Op::LeakyRelu: return piece.map([](T a, T b, T) { return a < 0 ? a * b : a; });
    case Op::MulAddRelu: return piece.map([](T a, T b, T d) { return relu(a * d + b); });
    default: return apply_shared(op, piece);
  }
}

// Any longer shift gives the same.
uint64_t distance(int64_t b) { return std::min<uint64_t>(b, 63); }

void apply_op(Op op, DType type, const Piece<int64_t> piece) {
  using T = int64_t;
  // A signed left shift keeps the sign, and drops the bits below it.
  const bool is_signed = type == DType::I8 || type == DType::I16 || type == DType::I32;
  const T sign = is_signed ? -(T{1} << (8 * size_of(type) - 1)) : 0;
  switch (op) {
    case Op::Not: return piece.map([](T a, T, T) { return ~a; });
    case Op::And: return piece.map([](T a, T b, T) { return a & b; });
    case Op::Or: return piece.map([](T a, T b, T) { return a | b; });
    case Op::Xor: return piece.map([](T a, T b, T) { return a ^ b; });
    case Op::Div: return piece.map([](T a, T b, T) { return quotient(a, b); });
    case Op::ShiftLeftIntoSign: return piece.map([](T a, T b, T) { return a << distance(b); });
    case Op::ShiftLeft: return piece.map([sign](T a, T b, T) { return (a & sign) | (a << distance(b) & ~sign); });
    case Op::ShiftRight: return piece.map([](T a, T b, T) { return a >> distance(b); });
    case Op::ShiftRightRounded: return piece.map([](T a, T b, T) { return ((2 * a >> distance(b)) + 1) >> 1; });
    default: return apply_shared(op, piece);
  }
}

// The arrays of one evaluation, and the piece of them that is being worked on.
struct Arrays {
  DType target;
  std::byte* out;
  DType source;
  const std::byte* a;
  const std::byte* b;

  void advance(uint64_t count) {
    out += count * size_of(target);
    a += count * size_of(source);
    if (b) b += count * size_of(source);
  }
};

const float* as_floats(DType type, const void* from, float* room, uint64_t count) {
  if (type == DType::F32) return static_cast<const float*>(from);
  widen(type, from, room, count);
  return room;
}

// The product is rounded to half before the sum, as the vendor's tests of a device expect.
void multiply_add_halves(Op op, const Piece<float> piece) {
  alignas(64) half rounded[kChunk];
  const bool onto_target = op == Op::MulAddDst;
  apply_op(Op::Mul, {piece.out, piece.a, onto_target ? piece.b : piece.d, piece.a, piece.count});
  narrow(DType::F16, piece.out, rounded, piece.count);
  widen(DType::F16, rounded, piece.out, piece.count);
  apply_op(op == Op::MulAddRelu ? Op::AddRelu : Op::Add,
           {piece.out, piece.out, onto_target ? piece.d : piece.b, piece.a, piece.count});
}

void multiply_add_fused(Op op, const Piece<float> piece) {
  using T = float;
  if (op == Op::MulAddDst) return piece.map([](T a, T b, T d) { return std::fma(a, b, d); });
  piece.map([op](T a, T b, T d) { return op == Op::MulAddRelu ? relu(std::fma(a, d, b)) : std::fma(a, d, b); });
}

void evaluate_floats(const Formula& formula, Arrays at, uint64_t total) {
  alignas(64) float a[kChunk];
  alignas(64) float b[kChunk];
  alignas(64) float d[kChunk];
  alignas(64) float result[kChunk];
  if (!at.b) {
    widen(at.source, &formula.scalar.bits, b, 1);
    std::fill_n(b, std::min(total, kChunk), b[0]);
  }
  for (uint64_t done = 0; done < total; done += kChunk, at.advance(kChunk)) {
    const uint64_t count = std::min(total - done, kChunk);
    float* out = at.target == DType::F32 ? reinterpret_cast<float*>(at.out) : result;
    const float* left = as_floats(at.source, at.a, a, count);
    const float* right = at.b ? as_floats(at.source, at.b, b, count) : b;
    const float* old = reads_target(formula.op) ? as_floats(at.target, at.out, d, count) : left;
    if (reads_target(formula.op) && calls_use_registers()) {
      multiply_add_fused(formula.op, {out, left, right, old, count});
    } else if (reads_target(formula.op) && at.target == DType::F16) {
      multiply_add_halves(formula.op, {out, left, right, old, count});
    } else {
      apply_op(formula.op, {out, left, right, old, count});
    }
    if (out == result) narrow(at.target, result, at.out, count);
  }
}

void evaluate_integers(const Formula& formula, Arrays at, uint64_t total) {
  alignas(64) int64_t a[kChunk];
  alignas(64) int64_t b[kChunk];
  alignas(64) int64_t d[kChunk];
  if (!at.b) {
    widen_integers(at.source, &formula.scalar.bits, b, 1);
    std::fill_n(b, std::min(total, kChunk), b[0]);
  }
  for (uint64_t done = 0; done < total; done += kChunk, at.advance(kChunk)) {
    const uint64_t count = std::min(total - done, kChunk);
    widen_integers(at.source, at.a, a, count);
    if (at.b) widen_integers(at.source, at.b, b, count);
    if (formula.op == Op::Dequantize || formula.op == Op::AddDeqRelu) {
      for (uint64_t i = 0; i < count; ++i) {
        const double scaled = static_cast<double>(at.b ? a[i] + b[i] : a[i]) * formula.scale;
        reinterpret_cast<half*>(at.out)[i] = at.b ? relu(scaled) : scaled;
      }
    } else if (is_float(at.target)) {
      apply_op(formula.op, at.source, {a, a, b, a, count});
      convert(Rounding::Even, at.target, at.out, DType::I64, a, count);
    } else {
      if (reads_target(formula.op)) widen_integers(at.target, at.out, d, count);
      apply_op(formula.op, at.source, {a, a, b, reads_target(formula.op) ? d : a, count});
      // Only a product of two uint32_t can pass the sign.
      for (uint64_t i = 0; formula.saturate && at.source == DType::U32 && formula.op == Op::Mul && i < count; ++i) {
        if (a[i] < 0) a[i] = INT64_MAX;
      }
      narrow_integers(at.target, a, at.out, count, formula.saturate || at.target != at.source);
    }
  }
}

void fill_with(Scalar value, uint32_t element, std::byte* out, uint64_t count) {
  for (uint32_t filled = element; filled < sizeof(value.bits); filled *= 2) {
    value.bits = (value.bits & ((uint64_t{1} << 8 * filled) - 1)) * ((uint64_t{1} << 8 * filled) + 1);
  }
  const uint64_t words = count * element / sizeof(value.bits);
  for (uint64_t word = 0; word < words; ++word)
    memcpy(out + word * sizeof(value.bits), &value.bits, sizeof(value.bits));
  memcpy(out + words * sizeof(value.bits), &value.bits, count * element % sizeof(value.bits));
}

// One byte holds two lanes of int4b_t.
void inherit_nibbles(Site site, Values& result, const Values& source) {
  const bool packs = result.count() < source.count();
  for (uint64_t index = 0; index < result.count(); ++index) {
    result.set_origin(index, packs ? combine_all(site, source, 2 * index, 2) : whole(source.origin(index / 2)));
  }
}

// A shift moves undefined bits as it moves any others, so the spare lanes of a comparison's result spoil no neighbour.
void inherit_shifted(const Formula& formula, DType type, Values& result, const Values& source) {
  Values bits(source.count(), source.element());
  std::ranges::transform(source.origins, bits.data<uint8_t>(), undefined_bits);
  evaluate({formula.op, formula.scalar}, type, bits.data(), type, bits.data(), nullptr, bits.count());
  std::vector<Origin> origins(bits.bytes());
  for (uint64_t byte = 0; byte < origins.size(); ++byte)
    origins[byte] = in_bits(source.origin(byte / source.element()), bits.data<uint8_t>()[byte]);
  result.origins = std::move(origins);
}

// In integers that wrap, a carry only moves up, so the bytes below the lowest undefined one stay defined.
void inherit_upwards(Site site, Values& result, const Values& a, const Values& b) {
  std::vector<Origin> origins(result.bytes());
  for (uint64_t first = 0; first < origins.size(); first += result.element()) {
    Origin left = kDefined;
    Origin right = kDefined;
    for (uint64_t byte = first; byte < first + result.element(); ++byte) {
      left = left ?: a.byte_origin(byte);
      right = right ?: b.byte_origin(byte);
      origins[byte] = combine(site, left, right);
    }
  }
  result.origins = std::move(origins);
}

void follow_undefined(Site site, const Formula& formula, Values& result, const Sources& sources) {
  const Op op = formula.op;
  const Values& a = *sources.a;
  const Values* b = sources.b;
  const bool held_counts = reads_target(op);
  if (a.all_defined() && (!b || b->all_defined()) && !held_counts) return result.origins.clear();
  if (is_bitwise(op) && op != Op::Xor) return inherit_bits(site, op, result, a, b);
  const bool shifts = op == Op::ShiftLeft || op == Op::ShiftLeftIntoSign || op == Op::ShiftRight;
  if (shifts && !b && result.element() == a.element()) return inherit_shifted(formula, sources.type, result, a);
  if (result.count() != a.count()) return inherit_nibbles(site, result, a);
  const bool carries = op == Op::Add || op == Op::Sub || op == Op::Mul;
  const bool wraps =
      !is_float(sources.type) && !is_complex(sources.type) && !formula.saturate && result.element() == a.element();
  // A source that is named twice adds nothing.
  if (carries && wraps) return inherit_upwards(site, result, a, b ? *b : a);
  inherit(site, result, {&a, b ? b : &a, held_counts ? &result : &a});
}

}  // namespace

void evaluate(const Formula& formula, DType target, void* out, DType source, const void* a, const void* b,
              uint64_t count) {
  if (is_bitwise(formula.op) && is_float(source)) source = target = unsigned_of_size(size_of(source));
  const Arrays arrays{target, static_cast<std::byte*>(out), source, static_cast<const std::byte*>(a),
                      static_cast<const std::byte*>(b)};
  if (formula.op == Op::Fill) return fill_with(formula.scalar, size_of(target), arrays.out, count);
  if (formula.op == Op::ExpDif) {
    evaluate({Op::Sub, formula.scalar}, target, out, source, a, b, count);
    evaluate({Op::Exp}, target, out, target, out, nullptr, count);
  } else if (formula.op == Op::Convert && formula.wraps) {
    std::vector<int64_t> wide(count);
    convert(formula.rounding, DType::I64, wide.data(), source, a, count);
    narrow_integers(target, wide.data(), out, count, false);
  } else if (formula.op == Op::Convert) {
    convert(formula.rounding, target, out, source, a, count);
  } else if (is_complex(source)) {
    evaluate_complex(formula, target, out, source, a, b, count);
  } else if (source == DType::I64 || source == DType::U64) {
    evaluate_long_integers(formula, target, out, source, a, b, count);
  } else if (is_float(source)) {
    evaluate_floats(formula, arrays, count);
  } else {
    evaluate_integers(formula, arrays, count);
  }
  if (formula.saturate) saturate(target, out, count);
}

void apply(Site site, const Formula& formula, DType type, Values& result, const Sources& sources) {
  if (formula.op == Op::Fill) return fill(result, formula.scalar);
  if ((formula.op == Op::Rsqrt || formula.op == Op::Reciprocal) && !calls_use_registers())
    leave_unchecked("the precision of `Rsqrt` and `Reciprocal`: they are exact here, and on a device miss 1e-4");
  const auto [source_type, a, b] = sources;
  follow_undefined(site, formula, result, sources);
  const uint64_t lanes = type == DType::I4 ? a->count() : result.count();
  evaluate(formula, type, result.data(), source_type, a->data(), b ? b->data() : nullptr, lanes);
}

void fill(Values& values, Scalar value) {
  fill_with(value, values.element(), values.data(), values.count());
  values.origins.clear();
}

void apply_atomically(Site site, Atomic atomic, DType type, Values& held, const Values& given) {
  Op op = Op::Add;
  if (atomic == Atomic::Max) op = Op::Max;
  if (atomic == Atomic::Min) op = Op::Min;
  evaluate({op}, type, held.data(), type, held.data(), given.data(), given.bytes() / size_of(type));
  inherit(site, held, {&held, &given});
}

}  // namespace kernscope
