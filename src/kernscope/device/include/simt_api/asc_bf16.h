// The threads' functions of bfloat16.
#pragma once

#if __NPU_ARCH__ == 3510
#include "ascend950/simt/bfloat_conversions.h"
#include "simt_api/asc_fp16.h"
#endif
