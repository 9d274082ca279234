#pragma once

#include <cstdint>

namespace kernscope {

// Why a byte is undefined; see undefined.h.
using Origin = uint16_t;
inline constexpr Origin kDefined = 0;
inline constexpr Origin kUnwritten = 1;

}  // namespace kernscope
