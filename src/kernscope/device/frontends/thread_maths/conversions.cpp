// A thread's conversions of single numbers.
#include <algorithm>
#include <cmath>
#include <limits>

#include "abi/saturation.h"
#include "abi/thread_maths.h"
#include "compute/numbers.h"

namespace kernscope::thread_maths {
namespace {

using Exact = long double;  // it holds every 64-bit integer

Exact decoded(DType type, Scalar number) {
  if (is_small_float(type)) return decode_small_float(type, number.bits);
  Exact value = 0;
  with_type(type, [&]<class T>() { value = number.as<T>(); });
  return value;
}

Exact whole(Exact value, Rounding rounding) {
  switch (rounding) {
    case Rounding::Floor: return std::floor(value);
    case Rounding::Ceil: return std::ceil(value);
    case Rounding::Trunc: return std::trunc(value);
    case Rounding::Away: return std::round(value);
    case Rounding::Odd: return std::fmod(std::floor(value), 2) != 0 ? std::floor(value) : std::ceil(value);
    default: return std::rint(value);
  }
}

// The exponent has no upper limit here, so what is still too large becomes infinity in every mode.
template <class T>
T to_float(Exact value, Rounding rounding, int fraction_bits, int least_exponent) {
  if (rounding > Rounding::Even && std::isfinite(value) && value != 0) {
    const int last_place = std::max(std::ilogb(value), least_exponent) - fraction_bits;
    value = std::scalbn(whole(std::scalbn(value, -last_place), rounding), last_place);
  }
  return T(value);
}

template <class T>
T to_integer(Exact value, Rounding rounding) {
  using Limits = std::numeric_limits<T>;
  return std::isnan(value) ? 0
                           : static_cast<T>(std::clamp<Exact>(whole(value, rounding), Limits::min(), Limits::max()));
}

uint64_t encoded(DType type, Exact value, Rounding rounding) {
  if (type == DType::F32) return Scalar::of(to_float<float>(value, rounding, 23, -126)).bits;
  if (type == DType::F16) return to_float<half>(value, rounding, 10, -14).bits;
  if (type == DType::BF16) return to_float<bfloat16_t>(value, rounding, 7, -126).bits;
  Scalar result;
  with_type(type, [&]<class T>() {
    if constexpr (std::is_integral_v<T>) result = Scalar::of(to_integer<T>(value, rounding));
  });
  return result.bits;
}

bool saturates_to_16_bits(DType target, DType source, bool asks_to_saturate) {
  const bool narrows = bits_in(source) > 16 || (source == DType::BF16 && target == DType::F16);
  return narrows ? overflow_of_cast(target, asks_to_saturate) != Overflow::Passes : saturation_control().floats;
}

}  // namespace

uint64_t convert_bits(DType target, DType source, uint64_t bits, Rounding rounding, bool asks_to_saturate) {
  Exact value = decoded(source, {bits});
  if (is_small_float(target)) {
    return encode_small_float(target, value, rounding, overflow_of_cast(target, asks_to_saturate), source);
  }
  if (target == source) value = whole(value, rounding);
  if (target != DType::F16 && target != DType::BF16) return encoded(target, value, rounding);
  // The vendor's headers take these through float, so they are rounded twice.
  if (bits_in(source) == 64) value = decoded(DType::F32, {encoded(DType::F32, value, rounding)});
  uint16_t result = encoded(target, value, rounding);
  if (saturates_to_16_bits(target, source, asks_to_saturate)) saturate(target, &result, 1);
  return result;
}

uint16_t narrow_result(DType type, double value) {
  uint16_t result = type == DType::F16 ? half::encode(value) : bfloat16_t::encode(value);
  if (arithmetic_saturates(type)) saturate(type, &result, 1);
  return result;
}

}  // namespace kernscope::thread_maths
