// Parameters that are narrower than what callers tend to pass: repeat counts and strides.
#pragma once

#include <cstdint>
#include <type_traits>

#include "support/attributes.h"

namespace kernscope {

void report_narrowed_argument(int64_t passed, int bits);

// Takes any number, as a `Small` parameter does, and reports one that does not fit.
template <class Small>
struct CheckedNarrow {
  KERNSCOPE_THIN constexpr CheckedNarrow() = default;
  KERNSCOPE_THIN constexpr CheckedNarrow(Small fitting) : value(fitting) {}
  template <class Wide>
    requires std::is_convertible_v<Wide, Small>
  KERNSCOPE_THIN constexpr CheckedNarrow(Wide passed) : value(static_cast<Small>(passed)) {
    if constexpr (std::is_integral_v<Wide>) {
      if (!std::is_constant_evaluated() && value != passed) report_narrowed_argument(passed, sizeof(Small) * 8);
    }
  }
  KERNSCOPE_THIN constexpr operator Small() const { return value; }

  Small value = 0;
};

// clang watches every implicit conversion by itself, so there the parameter keeps its documented type.
template <class Small>
#ifdef __clang__
using Narrow = Small;
#else
using Narrow = CheckedNarrow<Small>;
#endif

}  // namespace kernscope
