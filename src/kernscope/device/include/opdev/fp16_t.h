// The operator framework's half, for host code.
#pragma once

#include "isa/numbers.h"

namespace op {
using fp16_t = half;
}
