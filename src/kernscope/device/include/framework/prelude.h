// Included before every file of an operator's host code, precompiled. The toolkit's headers bring these in too.
// The templates that an inline function here uses are instantiated again for every file, so keep those few.
#ifndef KERNSCOPE_FRAMEWORK_PRELUDE_H
#define KERNSCOPE_FRAMEWORK_PRELUDE_H

#include <algorithm>
#include <array>
#include <atomic>
#include <cfloat>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <deque>
#include <functional>
#include <iostream>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

// A toolkit gives host code no `half` and no `bfloat16_t`, and atvoss declares its own.
#ifdef KERNSCOPE_ROOM_FOR_ATVOSS
#define half kernscope_half
#define bfloat16_t kernscope_bfloat16
#include "isa/numbers.h"
#undef half
#undef bfloat16_t
#endif

#include "framework/bounded_strings.h"
#include "framework/inference.h"
#include "framework/logging.h"
#include "framework/registration.h"
#include "register/tilingdata_base.h"
#include "securec.h"
#include "tiling/tiling_api.h"

#define KERNSCOPE_AFTER_FRAMEWORK_PRELUDE

#endif
