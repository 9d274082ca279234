// The framework's own view of the chip.
#pragma once

#include "tiling/platform/platform_ascendc.h"

namespace fe {

class PlatFormInfos {
 public:
  uint32_t GetCoreNum() const { return kernscope::platform::cores(kernscope::CoreKind::Vector); }
};

}  // namespace fe

namespace kernscope::framework {
inline fe::PlatFormInfos the_platform;
}
