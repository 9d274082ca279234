// The 950's number types.
#pragma once

#include "isa/numbers.h"

using fp8_e4m3fn_t = kernscope::fp8_e4m3fn_t;
using fp8_e5m2_t = kernscope::fp8_e5m2_t;
using fp8_e8m0_t = kernscope::fp8_e8m0_t;
using hifloat8_t = kernscope::hifloat8_t;
using fp4x2_e2m1_t = kernscope::fp4x2_e2m1_t;
using fp4x2_e1m2_t = kernscope::fp4x2_e1m2_t;
using complex32 = kernscope::complex32;
using complex64 = kernscope::complex64;

namespace AscendC {
using kernscope::numbers::Complex;
}
