// The calls of the lower runtime that kernels' hosts make.
#pragma once

#include "abi/ffts.h"
#include "acl/acl.h"

using rtError_t = int32_t;
constexpr rtError_t RT_ERROR_NONE = 0;

using rtStream_t = void*;

inline rtError_t rtSetDevice(int32_t devId) { return aclrtSetDevice(devId); }
inline rtError_t rtStreamCreate(rtStream_t* stm, int32_t priority) {
  return aclrtCreateStreamWithConfig(stm, priority, 0);
}
inline rtError_t rtStreamSynchronize(rtStream_t stm) { return aclrtSynchronizeStream(stm); }
inline rtError_t rtStreamDestroy(rtStream_t stm) { return aclrtDestroyStream(stm); }

// Cross-core flags need no memory here, so the address is only for `set_ffts_base_addr` and `st_dev`.
inline rtError_t rtGetC2cCtrlAddr(uint64_t* address, uint32_t* length) {
  *address = kernscope::kFftsAddress;
  *length = 0;
  return RT_ERROR_NONE;
}
