// The threads' named constants of 32 bits.
#pragma once

#include <cfloat>
#include <cmath>

#define ASCRT_ZERO_F 0.0f
#define ASCRT_NEG_ZERO_F (-0.0f)
#define ASCRT_ONE_F 1.0f
#define ASCRT_THIRD_F (1.0f / 3)
#define ASCRT_INF_F INFINITY
#define ASCRT_NAN_F __builtin_bit_cast(float, 0x7fffffff)
#define ASCRT_MIN_DENORM_F FLT_TRUE_MIN
#define ASCRT_MAX_NORMAL_F FLT_MAX
#define ASCRT_NORM_HUGE_F FLT_MAX

#define ASCRT_TWO_TO_M126_F 0x1p-126f
#define ASCRT_TWO_TO_23_F 0x1p23f
#define ASCRT_TWO_TO_24_F 0x1p24f
#define ASCRT_TWO_TO_31_F 0x1p31f
#define ASCRT_TWO_TO_32_F 0x1p32f
#define ASCRT_TWO_TO_126_F 0x1p126f

#define ASCRT_PI_F static_cast<float>(M_PI)
#define ASCRT_PIO2_F (ASCRT_PI_F / 2)
#define ASCRT_PIO4_F (ASCRT_PI_F / 4)
#define ASCRT_PIO8_F (ASCRT_PI_F / 8)
#define ASCRT_3PIO4_F static_cast<float>(3 * M_PI_4)
#define ASCRT_2_OVER_PI_F static_cast<float>(M_2_PI)
#define ASCRT_2OPI_F ASCRT_2_OVER_PI_F
#define ASCRT_SQRT_2_OVER_PI_F static_cast<float>(M_2_SQRTPI * M_SQRT1_2)
#define ASCRT_SQRT_TWO_F static_cast<float>(M_SQRT2)
#define ASCRT_SQRT_HALF_F static_cast<float>(M_SQRT1_2)
#define ASCRT_TRIG_PLOSS_F 105615.0f

// The nearest float, and what it leaves over.
#define ASCRT_SQRT_HALF_HI_F ASCRT_SQRT_HALF_F
#define ASCRT_SQRT_HALF_LO_F static_cast<float>(M_SQRT1_2 - ASCRT_SQRT_HALF_F)
#define ASCRT_MINUS_PIO2_HI_F (-ASCRT_PIO2_F)
#define ASCRT_MINUS_PIO2_LO_F static_cast<float>(ASCRT_PIO2_F - M_PI_2)

#define ASCRT_L2E_F static_cast<float>(M_LOG2E)
#define ASCRT_L2T_F static_cast<float>(M_LN10 / M_LN2)
#define ASCRT_LG2_F static_cast<float>(M_LN2 / M_LN10)
#define ASCRT_LGE_F static_cast<float>(M_LOG10E)
#define ASCRT_LN2_F static_cast<float>(M_LN2)
#define ASCRT_SCALAR_LN2_F ASCRT_LN2_F
#define ASCRT_LNT_F static_cast<float>(M_LN10)
#define ASCRT_LNPI_F 1.14472989f

#define ASCRT_NEG_SIGN_BIT_U 0x80000000u
#define ASCRT_EXP_BIT_FLOAT_U 0x7f800000u
#define ASCRT_MAN_BIT_FLOAT_U 0x007fffffu
#define ASCRT_INF_U ASCRT_EXP_BIT_FLOAT_U
#define ASCRT_INT32_INF_S 0x7f800000
#define ASCRT_MIN_VAL_S 0x80000000
#define ASCRT_MAX_VAL_S 0x7fffffff
#define ASCRT_REMQUO_BITS_F 3u
#define ASCRT_REMQUO_MASK_F 7u
