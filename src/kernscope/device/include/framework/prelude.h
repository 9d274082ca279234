// Included before every file of an operator's host code, precompiled. The toolkit's headers bring these in too.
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

#include "framework/definition.h"
#include "framework/inference.h"
#include "framework/logging.h"
#include "framework/registration.h"
#include "register/tilingdata_base.h"
#include "securec.h"
#include "tiling/tiling_api.h"

#endif
