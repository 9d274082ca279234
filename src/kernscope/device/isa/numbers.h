// The device's element types. `half` is a class because g++ 11 has no _Float16 on x86-64.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "arch/element_types.h"
#include "support/attributes.h"

namespace kernscope::numbers {

// A 16-bit float. Conversions round to nearest, ties to even.
template <int kFraction>
struct Float16 {
  static constexpr int kBias = (1 << (14 - kFraction)) - 1;
  static constexpr uint16_t kInfinity = 0x7fff >> kFraction << kFraction;

  uint16_t bits;

  Float16() = default;
  template <class T>
    requires std::is_arithmetic_v<T> || std::is_enum_v<T>
  constexpr Float16(T value) : bits(encode(static_cast<double>(value))) {}
  template <int kOther>
  constexpr explicit Float16(Float16<kOther> value) : bits(encode(static_cast<float>(value))) {}

  // For volatile memory. They are templates, so that the type stays trivially copyable.
  template <class = void>
  Float16(const volatile Float16& other) : bits(other.bits) {}
  template <class = void>
  void operator=(const Float16& other) volatile {
    bits = other.bits;
  }
  template <class Other>
    requires std::is_same_v<const Other, const volatile Float16>
  void operator=(Other& other) volatile {
    bits = other.bits;
  }
  void operator+=(float other) volatile { bits = encode(decode(bits) + other); }

  static constexpr Float16 from_bits(uint16_t bits) { return std::bit_cast<Float16>(bits); }

  constexpr operator float() const { return decode(bits); }
  operator float() const volatile { return decode(bits); }

  constexpr Float16 operator-() const { return from_bits(bits ^ 0x8000); }
  constexpr Float16& operator+=(float other) { return *this = decode(bits) + other; }
  constexpr Float16& operator-=(float other) { return *this = decode(bits) - other; }
  constexpr Float16& operator*=(float other) { return *this = decode(bits) * other; }
  constexpr Float16& operator/=(float other) { return *this = decode(bits) / other; }

  KERNSCOPE_THIN static constexpr float decode(uint16_t bits) {
    const uint32_t sign = uint32_t{bits} >> 15 << 31;
    const uint32_t shifted = (bits & 0x7fffu) << (23 - kFraction);
    if ((bits & kInfinity) == kInfinity) return __builtin_bit_cast(float, sign | shifted | 0x7f800000);
    return __builtin_bit_cast(float, sign | shifted) * __builtin_bit_cast(float, uint32_t{254 - kBias} << 23);
  }

  KERNSCOPE_THIN static constexpr uint16_t encode(double value) {
    const uint64_t wide = __builtin_bit_cast(uint64_t, value);
    const uint16_t sign = wide >> 63 << 15;
    if (value != value) return sign | kInfinity | 1 << (kFraction - 1);
    const int exponent = static_cast<int>(wide >> 52 & 0x7ff) - 1023 + kBias;
    if (exponent > 2 * kBias) return sign | kInfinity;
    const int dropped = 52 - kFraction + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > 54) return sign;
    const uint64_t significand = wide << 12 >> 12 | uint64_t{1} << 52;
    const uint64_t rounded =
        (significand + (uint64_t{1} << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped;
    return sign | (rounded + (exponent < 1 ? 0 : (exponent - 1) << kFraction));
  }
};

// Two of a kind give that kind, as a built-in type would; any other pair computes in float.
template <int k>
constexpr Float16<k> operator+(Float16<k> a, Float16<k> b) {
  return a += b;
}
template <int k>
constexpr Float16<k> operator-(Float16<k> a, Float16<k> b) {
  return a -= b;
}
template <int k>
constexpr Float16<k> operator*(Float16<k> a, Float16<k> b) {
  return a *= b;
}
template <int k>
constexpr Float16<k> operator/(Float16<k> a, Float16<k> b) {
  return a /= b;
}

// Packed two to a byte in memory, low nibble first.
struct Int4 {
  int8_t storage;

  Int4() = default;
  constexpr Int4(int value) : storage(value & 0xf) {}
  constexpr operator int() const { return (storage & 7) - (storage & 8); }
};

// A float of 8 bits, or two of 4 with the first in the low nibble. Only casts compute with them.
template <DType kType>
struct SmallFloat {
  uint8_t bits;
};

template <class T>
struct Complex {
  using EleType = T;

  constexpr Complex() : real(0), imag(0) {}
  constexpr Complex(T real, T imag) : real(real), imag(imag) {}
  template <class Real>
    requires std::is_constructible_v<T, Real>
  constexpr Complex(Real real) : real(real), imag(0) {}

  constexpr bool operator==(const Complex& other) const { return real == other.real && imag == other.imag; }

  T real;
  T imag;
};

}  // namespace kernscope::numbers

using half = kernscope::numbers::Float16<10>;
using bfloat16_t = kernscope::numbers::Float16<7>;
#if !defined(KERNSCOPE_TOOLKIT) && !defined(KERNSCOPE_TOOLKIT_PTO)  // these libraries have types of their own
using int4b_t = kernscope::numbers::Int4;
#endif
using float16_t = half;
using float32_t = float;

namespace kernscope {

using int4b_t = numbers::Int4;
// Only the 950's headers show these to a kernel.
using fp8_e4m3fn_t = numbers::SmallFloat<DType::F8E4M3>;
using fp8_e5m2_t = numbers::SmallFloat<DType::F8E5M2>;
using fp8_e8m0_t = numbers::SmallFloat<DType::F8E8M0>;
using hifloat8_t = numbers::SmallFloat<DType::HiF8>;
using fp4x2_e2m1_t = numbers::SmallFloat<DType::F4E2M1>;
using fp4x2_e1m2_t = numbers::SmallFloat<DType::F4E1M2>;
using complex32 = numbers::Complex<half>;
using complex64 = numbers::Complex<float>;

template <class T>
consteval DType dtype_for() {
#define KERNSCOPE_ELEMENT_TYPE(name, cpp, numpy, framework, bits, number_class) \
  if (std::is_same_v<T, cpp>) return DType::name;
#include "arch/element_types.def"
#undef KERNSCOPE_ELEMENT_TYPE
  // `char` and `long long` are types of their own.
  if constexpr (requires { requires std::is_integral_v<T> && sizeof(T) <= 8; }) {
    constexpr DType kSigned[] = {DType::I8, DType::I16, DType::I32, DType::I64};
    return std::is_signed_v<T> ? kSigned[std::countr_zero(sizeof(T))] : unsigned_of_size(sizeof(T));
  }
  return DType::Opaque;
}

template <class T>
inline constexpr DType dtype_of = dtype_for<std::remove_cv_t<T>>();

template <class T>
inline constexpr uint32_t bits_of = bits_in(dtype_of<T>) == 4 ? 4 : 8 * sizeof(T);

// One element of any type, as it lies in memory.
struct Scalar {
  uint64_t bits = 0;

  template <class T>
  static Scalar of(T value) {
    static_assert(sizeof(T) <= sizeof(bits));
    Scalar scalar;
    __builtin_memcpy(&scalar.bits, &value, sizeof(T));
    return scalar;
  }

  template <class T>
  T as() const {
    T value;
    __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof(T));
    return value;
  }
};

}  // namespace kernscope
