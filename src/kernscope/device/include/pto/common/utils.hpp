// PTO's rounding helpers.
#pragma once

#include "pto/common/constants.hpp"

namespace pto {

constexpr int32_t CeilDivision(int32_t value, int32_t unit) { return unit ? (value + unit - 1) / unit : 0; }
constexpr uint32_t CeilAlignment(uint32_t value, uint32_t unit) { return unit ? kernscope::round_up(value, unit) : 0; }

}  // namespace pto
