// The element-wise tiling library is for later chips, and is not modelled. Tiling that serves both names its types.
#pragma once

#include "framework/operator_log.h"

namespace Ops::Base {

struct EleBaseTilingData;
struct EleBaseTilingDataV2;
class ElewiseBaseTiling;

}  // namespace Ops::Base
