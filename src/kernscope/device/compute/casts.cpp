#include "compute/casts.h"

#include <cmath>

#include "compute/numbers.h"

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

void cast_piece(Rounding rounding, Overflow overflow, DType target, std::byte* out, DType source, const std::byte* in,
                uint64_t count) {
  if (!is_float(target) && overflow == Overflow::Passes && (is_float(source) || bits_in(target) <= bits_in(source))) {
    return to_low_bits(rounding, target, out, source, in, count);
  }
  if (is_small_float(target) || is_small_float(source) || (source == target && is_float(source))) {
    float values[kChunk];
    to_floats(source, in, values, count);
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
  for (uint64_t done = 0; done < count; done += kChunk) {
    cast_piece(rounding, overflow, target, static_cast<std::byte*>(out) + done * bits_in(target) / 8, source,
               static_cast<const std::byte*>(in) + done * bits_in(source) / 8, std::min(kChunk, count - done));
  }
}

}  // namespace kernscope
