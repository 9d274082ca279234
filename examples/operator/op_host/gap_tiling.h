// The tiling struct, declared as an operator project declares it. The kernel never includes this file.
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(GapTilingData)
TILING_DATA_FIELD_DEF(uint32_t, total);
TILING_DATA_FIELD_DEF(uint32_t, perCore);
TILING_DATA_FIELD_DEF(float, limit);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(Gap, GapTilingData)

}  // namespace optiling
