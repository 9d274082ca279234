#include "op_common/atvoss/elewise/elewise_tiling.h"

#ifdef STEP
#error "an operator's macros must not reach the library, which is compiled once for all"
#endif

int32_t Ops::Base::ElewiseBaseTiling::PerCore(int32_t total, int32_t cores) const {
  return (total + cores * 8 - 1) / (cores * 8) * 8;
}
