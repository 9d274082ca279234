// Bits, bytes and fast division.
#include <bit>

#include "abi/core.h"
#include "abi/thread_maths.h"

namespace kernscope::thread_maths {
namespace {

using Wide = unsigned __int128;

// No word can be shifted this far, so a later division is refused.
constexpr uint64_t kShiftOfZero = 255;

uint64_t ones(int width) { return UINT64_MAX >> (64 - width); }

}  // namespace

uint64_t reversed_bits(uint64_t value, int width) {
  uint64_t result = 0;
  for (int bit = 0; bit < width; ++bit) result = result << 1 | (value >> bit & 1);
  return result;
}

uint32_t permuted_bytes(uint32_t low, uint32_t high, uint32_t selectors) {
  const uint64_t bytes = uint64_t{high} << 32 | low;
  uint32_t result = 0;
  for (int byte = 0; byte < 4; ++byte) result |= (bytes >> (selectors >> 4 * byte & 7) * 8 & 0xff) << 8 * byte;
  return result;
}

// Granlund and Montgomery, "Division by invariant integers using multiplication", section 4.
Reciprocal reciprocal_of(uint64_t divisor, int width) {
  if (divisor == 0 || divisor > ones(width - 1)) {
    undocumented_use("GetUintDivMagicAndShift", "the divisor must be positive and fit the signed type of its width");
  }
  if (divisor == 0) return {0, kShiftOfZero};
  const uint64_t shift = std::bit_width(divisor - 1);
  return {static_cast<uint64_t>((((Wide{1} << shift) - divisor) << width) / divisor + 1), shift};
}

uint64_t divide(uint64_t dividend, Reciprocal reciprocal, int width) {
  if (reciprocal.shift >= static_cast<uint64_t>(width)) {
    bad_argument("Simt::UintDiv", "the shift is not below %d, as happens when the divisor is 0 or too large", width);
    return 0;
  }
  const Wide sum = (Wide{dividend} * reciprocal.magic >> width) + dividend;
  if (sum > ones(width)) {
    undocumented_use("Simt::UintDiv",
                     "the dividend does not fit the signed type of its width, so the quotient is wrong");
  }
  return (static_cast<uint64_t>(sum) & ones(width)) >> reciprocal.shift;
}

}  // namespace kernscope::thread_maths
