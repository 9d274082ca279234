// The one call of the lower runtime that hosts of mixed kernels make. Cross-core flags need no memory here, so the
// address is only for passing to `set_ffts_base_addr`.
#pragma once

#include "acl/acl.h"

using rtError_t = int32_t;
constexpr rtError_t RT_ERROR_NONE = 0;

inline rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* length) {
  *address = *length = 0;
  return RT_ERROR_NONE;
}
