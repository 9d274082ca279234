// Conversions between element types, in each rounding mode.
#include <cmath>
#include <limits>

#include "compute/numbers.h"

namespace kernscope {
namespace {

// Whether a value that has been cut towards zero, and so changed, must move one step out again.
bool steps_out(Rounding rounding, bool negative, bool odd) {
  if (rounding == Rounding::Floor) return negative;
  if (rounding == Rounding::Ceil) return !negative;
  return rounding == Rounding::Odd && !odd;
}

void round_to_whole(Rounding rounding, float* values, uint64_t count) {
  const auto map = [=](auto rule) {
    for (uint64_t i = 0; i < count; ++i) values[i] = rule(values[i]);
  };
  switch (rounding) {
    case Rounding::Floor: return map([](float x) { return std::floor(x); });
    case Rounding::Ceil: return map([](float x) { return std::ceil(x); });
    case Rounding::Trunc: return map([](float x) { return std::trunc(x); });
    // Adding the float just under a half is exact enough for every input, and vectorises as std::round does not.
    case Rounding::Away: return map([](float x) { return std::trunc(x + std::copysign(0x1.fffffep-2f, x)); });
    default: return map([](float x) { return std::nearbyint(x); });
  }
}

// The host rounds to nearest even; the other modes correct its result.
void round_to_16_bits(Rounding rounding, DType target, float* values, uint16_t* out, uint64_t count) {
  if (rounding == Rounding::Away) {
    // The lowest bit moves a tie outwards, and carries nothing else over a boundary.
    for (uint64_t i = 0; i < count; ++i) {
      values[i] = std::bit_cast<float>(std::bit_cast<uint32_t>(values[i]) | !std::isinf(values[i]));
    }
  }
  narrow(target, values, out, count);
  if (rounding <= Rounding::Even || rounding == Rounding::Away) return;
  float nearest[kChunk];
  widen(target, out, nearest, count);
  for (uint64_t i = 0; i < count; ++i) {
    const uint16_t cut = out[i] - (std::abs(nearest[i]) > std::abs(values[i]));
    const bool changed = nearest[i] != values[i] && values[i] == values[i];
    out[i] = cut + (changed && steps_out(rounding, values[i] < 0, cut & 1));
  }
}

float round_to_float(Rounding rounding, int64_t value) {
  const uint64_t size = value < 0 ? -static_cast<uint64_t>(value) : value;
  const int dropped = static_cast<int>(std::bit_width(size)) - std::numeric_limits<float>::digits;
  if (dropped <= 0 || rounding <= Rounding::Even) return value;
  const uint64_t kept = size >> dropped;
  const uint64_t rest = size - (kept << dropped);
  const bool out =
      rounding == Rounding::Away ? rest >> (dropped - 1) : rest && steps_out(rounding, value < 0, kept & 1);
  return std::copysign(static_cast<float>((kept + out) << dropped), static_cast<float>(value));
}

void unpack_nibbles(const std::byte* in, float* values, uint64_t count) {
  for (uint64_t i = 0; i < count; ++i) values[i] = static_cast<int>(int4b_t(static_cast<int>(in[i / 2]) >> i % 2 * 4));
}

void pack_nibbles(const float* values, std::byte* out, uint64_t count) {
  const auto nibble = [&](uint64_t i) {
    return i < count && values[i] == values[i] ? static_cast<int>(std::clamp(values[i], -8.f, 7.f)) & 0xf : 0;
  };
  for (uint64_t i = 0; i < count; i += 2) out[i / 2] = static_cast<std::byte>(nibble(i) | nibble(i + 1) << 4);
}

void convert_piece(Rounding rounding, DType target, std::byte* out, DType source, const std::byte* in, uint64_t count) {
  alignas(64) float values[kChunk];
  const bool to_16_bits = target == DType::F16 || target == DType::BF16;
  if (source == DType::F32 && to_16_bits && rounding <= Rounding::Even) {
    return narrow(target, reinterpret_cast<const float*>(in), out, count);
  }
  if (source == DType::I4) {
    unpack_nibbles(in, values, count);
  } else if (target == DType::F32 && source != DType::F32 && (size_of(source) < 4 || rounding <= Rounding::Even)) {
    return widen(source, in, reinterpret_cast<float*>(out), count);
  } else if (is_float(source) || size_of(source) < 4) {
    widen(source, in, values, count);
  } else {
    alignas(64) int64_t integers[kChunk];
    widen_integers(source, in, integers, count);
    if (!is_float(target) && target != DType::I4) return narrow_integers(target, integers, out, count, true);
    // Rounding to odd on the way leaves the second rounding as if it were the only one.
    for (uint64_t i = 0; i < count; ++i) values[i] = round_to_float(to_16_bits ? Rounding::Odd : rounding, integers[i]);
  }
  if (to_16_bits) return round_to_16_bits(rounding, target, values, reinterpret_cast<uint16_t*>(out), count);
  if (target != DType::F32 || rounding != Rounding::None) round_to_whole(rounding, values, count);
  if (target == DType::I4) return pack_nibbles(values, out, count);
  narrow(target, values, out, count);
}

template <class Body>
void with_integer(DType type, Body body) {
  with_type(type, [&]<class T>() {
    if constexpr (std::is_integral_v<T>) body(T{});
  });
}

}  // namespace

void convert(Rounding rounding, DType target, void* out, DType source, const void* in, uint64_t count) {
  const auto bytes = [](DType type, uint64_t elements) {
    return type == DType::I4 ? elements / 2 : elements * size_of(type);
  };
  for (uint64_t done = 0; done < count; done += kChunk) {
    convert_piece(rounding, target, static_cast<std::byte*>(out) + bytes(target, done), source,
                  static_cast<const std::byte*>(in) + bytes(source, done), std::min(kChunk, count - done));
  }
}

void saturate(DType type, void* data, uint64_t count) {
  if (type != DType::F16 && type != DType::BF16) return;
  const uint16_t infinity = type == DType::F16 ? half::kInfinity : bfloat16_t::kInfinity;
  for (uint64_t i = 0; i < count; ++i) {
    uint16_t& bits = static_cast<uint16_t*>(data)[i];
    const uint16_t magnitude = bits & 0x7fff;
    if (magnitude > infinity) bits = 0;
    if (magnitude == infinity) --bits;
  }
}

void widen_integers(DType type, const void* from, int64_t* to, uint64_t count) {
  with_integer(type, [=]<class T>(T) { std::copy_n(static_cast<const T*>(from), count, to); });
}

void narrow_integers(DType type, const int64_t* from, void* to, uint64_t count, bool saturating) {
  with_integer(type, [=]<class T>(T) {
    using Limits = std::numeric_limits<T>;
    const int64_t least = saturating ? static_cast<int64_t>(Limits::min()) : INT64_MIN;
    const int64_t most = saturating && sizeof(T) < 8 ? static_cast<int64_t>(Limits::max()) : INT64_MAX;
    for (uint64_t i = 0; i < count; ++i) static_cast<T*>(to)[i] = std::min(std::max(from[i], least), most);
  });
}

}  // namespace kernscope
