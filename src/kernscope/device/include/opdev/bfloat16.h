// The operator framework's bfloat16, for host code.
#pragma once

#include "isa/numbers.h"

namespace op {
using bfloat16 = bfloat16_t;
}
