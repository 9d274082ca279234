// The register through which cores set cross-core flags.
#pragma once

#include <cstdint>

namespace kernscope {

// What the host is given as its address: a device address that is in no allocation.
inline constexpr uint64_t kFftsAddress = 0x1240'0000'0000;

}  // namespace kernscope
