// What threads have beyond the prelude, for numbers of 32 and 64 bits.
#pragma once

#if __NPU_ARCH__ == 3510
#include "ascend950/simt/constants.h"
#include "ascend950/simt/conversions.h"
#include "ascend950/simt/make_vectors.h"
#include "ascend950/simt/maths.h"
#endif
