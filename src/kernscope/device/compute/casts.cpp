#include "compute/casts.h"

#include <cmath>

#include "compute/numbers.h"
#include "compute/wide_arithmetic.h"

namespace kernscope {
namespace {

uint8_t small_at(DType type, const std::byte* in, uint64_t index) {
  return static_cast<uint8_t>(bits_in(type) == 4 ? in[index / 2] >> index % 2 * 4 & std::byte{0xf} : in[index]);
}

// In rising order of `index`.
void set_small(DType type, std::byte* out, uint64_t index, uint8_t bits) {
  if (bits_in(type) != 4) {
    out[index] = std::byte{bits};
  } else if (index % 2 == 0) {
    out[index / 2] = std::byte{bits} & std::byte{0xf};
  } else {
    out[index / 2] |= std::byte{bits} << 4;
  }
}

void to_floats(DType source, const std::byte* in, float* values, uint64_t count) {
  if (!is_small_float(source)) return convert(Rounding::None, DType::F32, values, source, in, count);
  for (uint64_t i = 0; i < count; ++i) values[i] = decode_small_float(source, small_at(source, in, i));
}

void to_low_bits(Rounding rounding, DType target, std::byte* out, DType source, const std::byte* in, uint64_t count) {
  int64_t whole[kChunk];
  if (is_float(source)) {
    float values[kChunk];
    to_floats(source, in, values, count);
    convert(rounding, DType::I64, whole, DType::F32, values, count);
    const uint64_t ones = UINT64_MAX >> (64 - bits_in(target));
    const bool is_signed = about(target).number_class == NumberClass::Signed;
    const uint64_t most = ones >> is_signed;
    for (uint64_t i = 0; i < count; ++i) {
      if (std::isinf(values[i])) {
        whole[i] = static_cast<int64_t>(values[i] > 0 ? most : ~most);
      } else if (std::abs(values[i]) >= 0x1p63f) {
        const auto low = static_cast<uint64_t>(std::fmod(std::abs(values[i]), 0x1p64f));
        whole[i] = static_cast<int64_t>(values[i] < 0 ? -low : low);
      }
    }
  } else {
    widen_integers(source, in, whole, count);
  }
  if (target != DType::I4) return narrow_integers(target, whole, out, count, false);
  for (uint64_t i = 0; i < count; ++i) set_small(target, out, i, whole[i]);
}

// Cut towards zero, and with the lowest bit set if that changed it, so that a second rounding is like the only one.
float rounded_to_odd(double value) {
  const auto nearest = static_cast<float>(value);
  if (nearest == value || std::isnan(value)) return nearest;
  return std::bit_cast<float>((std::bit_cast<uint32_t>(nearest) - (std::abs(nearest) > std::abs(value))) | 1);
}

// `Wide` holds every number of both types.
template <class Narrow, class Wide>
Narrow rounded(Rounding rounding, Wide value) {
  const auto nearest = static_cast<Narrow>(value);
  const auto back = static_cast<Wide>(nearest);
  if (rounding <= Rounding::Even || back == value || std::isnan(value)) return nearest;
  const Narrow other = std::nextafter(nearest, static_cast<Narrow>(back < value ? INFINITY : -INFINITY));
  const auto [low, high] = std::minmax(nearest, other);
  if (rounding == Rounding::Floor) return low;
  if (rounding == Rounding::Ceil) return high;
  if (rounding == Rounding::Trunc) return value < 0 ? high : low;
  if (value - static_cast<Wide>(low) != static_cast<Wide>(high) - value) return nearest;
  return value < 0 ? low : high;
}

int64_t truncated(double value) {
  if (std::isnan(value)) return 0;
  if (std::abs(value) < 0x1p63) return static_cast<int64_t>(value);
  return value < 0 ? INT64_MIN : INT64_MAX;
}

void from_doubles(Rounding rounding, DType target, std::byte* out, const double* in, uint64_t count) {
  if (!is_float(target)) {
    int64_t whole[kChunk];
    std::transform(in, in + count, whole, truncated);
    return narrow_integers(target, whole, out, count, true);
  }
  float values[kChunk];
  const bool once = target == DType::F32;
  for (uint64_t i = 0; i < count; ++i) values[i] = once ? rounded<float>(rounding, in[i]) : rounded_to_odd(in[i]);
  convert(once ? Rounding::None : rounding, target, out, DType::F32, values, count);
}

void to_doubles(Rounding rounding, double* out, DType source, const std::byte* in, uint64_t count) {
  if (is_float(source)) unsupported("a conversion from a float to double");
  int64_t whole[kChunk];
  widen_integers(source, in, whole, count);
  for (uint64_t i = 0; i < count; ++i) out[i] = rounded<double, long double>(rounding, whole[i]);
}

void cast_piece(Rounding rounding, Overflow overflow, DType target, std::byte* out, DType source, const std::byte* in,
                uint64_t count) {
  if (source == DType::F64) return from_doubles(rounding, target, out, reinterpret_cast<const double*>(in), count);
  if (target == DType::F64) return to_doubles(rounding, reinterpret_cast<double*>(out), source, in, count);
  if (!is_float(target) && overflow == Overflow::Passes && (is_float(source) || bits_in(target) <= bits_in(source))) {
    return to_low_bits(rounding, target, out, source, in, count);
  }
  if (is_small_float(target) || is_small_float(source) || (source == target && is_float(source))) {
    float values[kChunk];
    to_floats(source, in, values, count);
    // The vendor's library moves an e8m0 into the exponent's bits, so the least one gives 0.
    if (source == DType::F8E8M0) std::replace(values, values + count, 0x1p-127f, 0.f);
    if (source == target) convert(rounding, DType::F32, values, DType::F32, values, count);
    if (is_small_float(target)) {
      for (uint64_t i = 0; i < count; ++i) {
        set_small(target, out, i, encode_small_float(target, values[i], rounding, overflow, source));
      }
    } else {
      convert(target == DType::F32 ? Rounding::None : rounding, target, out, DType::F32, values, count);
    }
    return;
  }
  convert(rounding, target, out, source, in, count);
  const bool can_overflow = source != DType::F16;
  if (!is_float(source) || (overflow != Overflow::Passes && can_overflow)) saturate(target, out, count);
}

}  // namespace

void cast_numbers(Rounding rounding, Overflow overflow, DType target, void* out, DType source, const void* in,
                  uint64_t count) {
  if (is_complex(source) && is_complex(target)) {
    return cast_numbers(rounding, overflow, part_type(target), out, part_type(source), in, 2 * count);
  }
  for (uint64_t done = 0; done < count; done += kChunk) {
    cast_piece(rounding, overflow, target, static_cast<std::byte*>(out) + done * bits_in(target) / 8, source,
               static_cast<const std::byte*>(in) + done * bits_in(source) / 8, std::min(kChunk, count - done));
  }
}

}  // namespace kernscope
