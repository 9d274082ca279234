// Sizes of the core, under the names that the operator libraries use.
#pragma once

#include "isa/place.h"

namespace Ops::Base {

constexpr uint32_t GetUbBlockSize() { return kernscope::kBlockBytes; }
constexpr uint32_t GetVRegSize() { return kernscope::kRepeatBytes; }

}  // namespace Ops::Base
