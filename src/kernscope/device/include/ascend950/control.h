// What overflow does, by the bits of the control register.
#pragma once

#include "ascendc/vector_cast.h"

namespace kernscope::control {

// By SaturationMode. Only the one for integers turns saturation on when it is set.
inline constexpr int kSaturationBits[] = {48, 50, 53, 59};
inline constexpr int kStrategyBit = 60;

}  // namespace kernscope::control

namespace AscendC {

template <SaturationMode mode>
void SetSaturationFlag(bool enableSat) {
  constexpr int kBit = kernscope::control::kSaturationBits[static_cast<int>(mode)];
  kernscope::control::write_bits("SetSaturationFlag", kBit, kBit, enableSat == (mode == SaturationMode::INT));
}

template <SaturationMode mode>
bool GetSaturationFlag() {
  constexpr int kBit = kernscope::control::kSaturationBits[static_cast<int>(mode)];
  return GetCtrlSpr<kBit, kBit>() == (mode == SaturationMode::INT);
}

enum class OverrideStrategy : uint8_t { USE_API, USE_GLOBAL };

template <OverrideStrategy strategy>
void SetSaturationStrategy() {
  using namespace kernscope::control;
  write_bits("SetSaturationStrategy", kStrategyBit, kStrategyBit, strategy == OverrideStrategy::USE_GLOBAL);
}

inline OverrideStrategy GetSaturationStrategy() {
  using kernscope::control::kStrategyBit;
  return static_cast<OverrideStrategy>(GetCtrlSpr<kStrategyBit, kStrategyBit>());
}

}  // namespace AscendC
