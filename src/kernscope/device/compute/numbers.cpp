#include "compute/numbers.h"

#include <cmath>
#include <limits>

#ifdef __F16C__
#include <immintrin.h>
#endif

namespace kernscope {
namespace {

// Each converts as many elements as the host has instructions for, and returns that count.
uint64_t widen_halves([[maybe_unused]] const void* from, [[maybe_unused]] float* to, [[maybe_unused]] uint64_t count) {
  uint64_t done = 0;
#if defined(__F16C__)
  for (; done + 8 <= count; done += 8) {
    _mm256_storeu_ps(to + done, _mm256_cvtph_ps(_mm_loadu_si128(static_cast<const __m128i*>(from) + done / 8)));
  }
#elif defined(__aarch64__)
  for (; done < count; ++done) to[done] = static_cast<const __fp16*>(from)[done];
#endif
  return done;
}

uint64_t narrow_halves([[maybe_unused]] const float* from, [[maybe_unused]] void* to, [[maybe_unused]] uint64_t count) {
  uint64_t done = 0;
#if defined(__F16C__)
  for (; done + 8 <= count; done += 8) {
    _mm_storeu_si128(static_cast<__m128i*>(to) + done / 8,
                     _mm256_cvtps_ph(_mm256_loadu_ps(from + done), _MM_FROUND_TO_NEAREST_INT));
  }
#elif defined(__aarch64__)
  for (; done < count; ++done) static_cast<__fp16*>(to)[done] = from[done];
#endif
  return done;
}

template <class T>
T narrowed(float value) {
  if constexpr (std::is_same_v<T, bfloat16_t>) {
    const uint32_t bits = std::bit_cast<uint32_t>(value);
    return T::from_bits(value != value ? bits >> 16 | 0x40 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  } else if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<T>;
    const float rounded = std::nearbyint(value);
    if (rounded >= static_cast<float>(Limits::max())) return Limits::max();
    return rounded <= static_cast<float>(Limits::min()) ? Limits::min() : value != value ? 0 : static_cast<T>(rounded);
  } else {
    return value;
  }
}

}  // namespace

void widen(DType type, const void* from, float* to, uint64_t count) {
  const uint64_t done = type == DType::F16 ? widen_halves(from, to, count) : 0;
  with_type(type, [&]<class T>() {
    for (uint64_t index = done; index < count; ++index) {
      const T value = static_cast<const T*>(from)[index];
      if constexpr (std::is_same_v<T, bfloat16_t>) {
        to[index] = std::bit_cast<float>(uint32_t{value.bits} << 16);
      } else {
        to[index] = value;
      }
    }
  });
}

void narrow(DType type, const float* from, void* to, uint64_t count) {
  const uint64_t done = type == DType::F16 ? narrow_halves(from, to, count) : 0;
  with_type(type, [&]<class T>() {
    for (uint64_t index = done; index < count; ++index) static_cast<T*>(to)[index] = narrowed<T>(from[index]);
  });
}

std::vector<float> floats_of(const Values& values, DType type) {
  std::vector<float> floats(values.bytes() / size_of(type));
  widen(type, values.data(), floats.data(), floats.size());
  return floats;
}

}  // namespace kernscope
