// What the Ascend 950 adds to Ascend C.
#pragma once

#include "ascend950/functions.h"
#include "ascend950/high_level/math.h"
#include "ascend950/high_level/shaping.h"
#include "ascend950/limits.h"
#include "ascend950/mutex.h"
#include "ascend950/numbers.h"
#include "ascend950/precision.h"
#include "ascend950/reg/types.h"
#include "ascend950/simt/memory.h"
#include "ascend950/simt/old_maths.h"
#include "ascend950/simt/old_threads.h"
#include "ascend950/simt/threads.h"
#include "ascend950/simt/warps.h"
