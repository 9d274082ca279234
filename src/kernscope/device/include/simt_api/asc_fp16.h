// The threads' functions of half.
#pragma once

#if __NPU_ARCH__ == 3510
#include "ascend950/simt/half_conversions.h"
#include "ascend950/simt/half_maths.h"
#include "simt_api/asc_simt.h"
#endif
