// The C API, on raw pointers. Each `_sync` form then waits for all pipes.
#pragma once

#include "c_api/system.h"
#if __NPU_ARCH__ == 3510
#include "c_api/ascend950/arithmetic.h"
#include "c_api/ascend950/conversions.h"
#include "c_api/ascend950/copies.h"
#include "c_api/ascend950/masks.h"
#include "c_api/ascend950/system.h"
#include "c_api/ascend950/transfers.h"
#include "c_api/ascend950/unaligned.h"
#else
#include "c_api/copies.h"
#include "c_api/cube.h"
#include "c_api/vector.h"
#endif
