// The threads' functions of 8-bit floats.
#pragma once

#if __NPU_ARCH__ == 3510
#include "ascend950/simt/fp8_conversions.h"
#include "simt_api/asc_bf16.h"
#endif
