#include "abi/small_floats.h"

#include <algorithm>
#include <cmath>

#include "isa/numbers.h"

namespace kernscope {
namespace {

// A sign, an exponent and a fraction, as in IEEE 754. Codes are without the sign.
struct Format {
  int fraction_bits;
  int least_exponent;
  uint8_t sign;
  uint8_t largest;
};

constexpr uint8_t kFp8Nan = 0x7f;
constexpr uint8_t kE5m2Infinity = 0x7c;
constexpr uint8_t kE8m0Nan = 0xff;

Format format_of(DType type) {
  if (type == DType::F8E4M3) return {3, -6, 0x80, 0x7e};
  if (type == DType::F8E5M2) return {2, -14, 0x80, 0x7b};
  return {type == DType::F4E2M1 ? 1 : 2, 0, 0x8, 0x7};
}

float decode_plain(DType type, uint8_t bits) {
  const Format format = format_of(type);
  const int code = bits & (format.sign - 1);
  const int field = std::max(code >> format.fraction_bits, 1) - 1;
  float size = std::ldexp(static_cast<float>(code - (field << format.fraction_bits)),
                          format.least_exponent + field - format.fraction_bits);
  if (code > format.largest) size = code == kE5m2Infinity ? INFINITY : NAN;
  return bits & format.sign ? -size : size;
}

float whole_size(float size, Rounding rounding, bool negative) {
  switch (rounding) {
    case Rounding::Floor: return negative ? std::ceil(size) : std::floor(size);
    case Rounding::Ceil: return negative ? std::floor(size) : std::ceil(size);
    case Rounding::Trunc: return std::floor(size);
    case Rounding::Away: return std::round(size);
    default: return std::nearbyint(size);
  }
}

uint8_t encode_plain(DType type, float value, Rounding rounding, Overflow overflow) {
  const Format format = format_of(type);
  if (bits_in(type) == 4) overflow = Overflow::Saturates;
  const uint8_t sign = std::signbit(value) ? format.sign : 0;
  if (std::isnan(value)) return overflow == Overflow::Saturates ? 0 : sign | kFp8Nan;
  const float size = std::min(std::abs(value), 0x1p20f);  // past every format's largest
  const int exponent = std::max(std::ilogb(size), format.least_exponent);
  const float steps = whole_size(std::ldexp(size, format.fraction_bits - exponent), rounding, sign != 0);
  const int code = ((exponent - format.least_exponent) << format.fraction_bits) + static_cast<int>(steps);
  // The code after the largest is infinity in e5m2, and NaN in e4m3fn.
  return sign | std::min(code, format.largest + (overflow == Overflow::Passes));
}

// hifloat8 has a sign, a prefix that gives the exponent's width, the exponent as a sign and a size without its leading
// one, and the fraction. Under 2^-15 it has only powers of two.
constexpr uint8_t kHifNan = 0x80;
constexpr uint8_t kHifInfinity = 0x6f;
constexpr int kHifLeastNormal = -15;
constexpr int kHifUnderflow = -23;
constexpr uint8_t kHifPrefixes[] = {0x08, 0x10, 0x20, 0x40, 0x60};  // for each width

int hif_width(int exponent) { return static_cast<int>(std::bit_width(static_cast<unsigned>(std::abs(exponent)))); }
int hif_fraction_bits(int width) { return std::min(3, 5 - width); }

float decode_hifloat(uint8_t bits) {
  if (bits == 0) return 0;
  if (bits == kHifNan) return NAN;
  const float sign = bits & 0x80 ? -1 : 1;
  const int code = bits & 0x7f;
  if (code == kHifInfinity) return sign * INFINITY;
  if (code < kHifPrefixes[0]) return std::ldexp(sign, code + kHifUnderflow);
  const int width = static_cast<int>(std::ranges::upper_bound(kHifPrefixes, code) - kHifPrefixes) - 1;
  const int fraction_bits = hif_fraction_bits(width);
  const int field = (code - kHifPrefixes[width]) >> fraction_bits;
  const int top = 1 << width >> 1;
  const int exponent = field & top ? -field : field + top;
  const int one = 1 << fraction_bits;
  return std::ldexp(sign * static_cast<float>(one + code % one), exponent - fraction_bits);
}

// Whether hybrid rounding goes outwards, given the part of a step that is left over.
bool passes_threshold(float rest, float value, DType source) {
  if (source == DType::F16) return rest * 4 >= static_cast<float>((half(value).bits & 1) << 1 | 1);
  return rest * 0x4000 >= static_cast<float>(std::bit_cast<uint32_t>(value) & 0x3fff);
}

uint8_t encode_hifloat(float value, Rounding rounding, Overflow overflow, DType source) {
  if (std::isnan(value)) return overflow == Overflow::Passes ? kHifNan : 0;
  const float size = std::min(std::abs(value), 0x1p16f);
  int exponent = std::ilogb(size);
  if (exponent < kHifUnderflow) return 0;
  const int fraction_bits = exponent < kHifLeastNormal ? 0 : std::max(hif_fraction_bits(hif_width(exponent)), 0);
  // Just under the least number, a step is that number.
  if (exponent == kHifUnderflow) ++exponent;
  const float steps = std::ldexp(size, fraction_bits - exponent);
  const float rest = steps - std::floor(steps);
  const bool hybrid = rounding == Rounding::Hybrid && std::abs(exponent) > 3;
  const bool out = hybrid ? passes_threshold(rest, value, source) : rest >= 0.5f;
  const float rounded = std::ldexp(std::floor(steps) + static_cast<float>(out), exponent - fraction_bits);
  if (rounded == 0) return 0;

  const uint8_t sign = value < 0 ? 0x80 : 0;
  if (rounded > 0x1p15f) return sign | (overflow == Overflow::Passes ? kHifInfinity : kHifInfinity - 1);
  exponent = std::ilogb(rounded);
  if (exponent < kHifLeastNormal) return sign | (exponent - kHifUnderflow);
  const int width = hif_width(exponent);
  const int kept = hif_fraction_bits(width);
  const int field = exponent < 0 ? -exponent : exponent - (1 << width >> 1);
  const int fraction = static_cast<int>(std::ldexp(rounded, kept - exponent)) - (1 << kept);
  return sign | kHifPrefixes[width] | field << kept | fraction;
}

}  // namespace

float decode_small_float(DType type, uint8_t bits) {
  if (type == DType::F8E8M0) return bits == kE8m0Nan ? NAN : std::ldexp(1.f, bits - 127);
  return type == DType::HiF8 ? decode_hifloat(bits) : decode_plain(type, bits);
}

uint8_t encode_small_float(DType type, float value, Rounding rounding, Overflow overflow, DType source) {
  if (type == DType::F8E8M0) return std::isinf(value) ? kE8m0Nan - 1 : std::bit_cast<uint32_t>(value) >> 23;
  if (type == DType::HiF8) return encode_hifloat(value, rounding, overflow, source);
  return encode_plain(type, value, rounding, overflow);
}

}  // namespace kernscope
