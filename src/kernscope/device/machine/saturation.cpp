#include "abi/saturation.h"

#include "machine/core.h"

namespace kernscope {

SaturationControl& saturation_control() { return this_core().local<SaturationControl>(); }

Overflow overflow_of_cast(DType target, bool asks_to_saturate) {
  const SaturationControl& control = saturation_control();
  const bool by_register = is_float(target) ? control.floats : !registers().casts_wrap;
  if (!(control.rules_casts ? by_register : asks_to_saturate)) return Overflow::Passes;
  return control.keeps_nan ? Overflow::SaturatesKeepsNan : Overflow::Saturates;
}

bool arithmetic_saturates(DType type) {
  if (type == DType::F16) return saturation_control().floats;
  return about(type).number_class <= NumberClass::Unsigned && saturation_control().integers;
}

}  // namespace kernscope
