// Conversions to and from pairs of 8-bit floats.
#pragma once

#include "ascend950/simt/conversions.h"

KERNSCOPE_CONVERSION(__float22hif82_rna, hifloat8x2_t, float2, Away, false)
KERNSCOPE_CONVERSION(__float22hif82_rna_sat, hifloat8x2_t, float2, Away, true)
KERNSCOPE_CONVERSION(__float22hif82_rh, hifloat8x2_t, float2, Hybrid, false)
KERNSCOPE_CONVERSION(__float22hif82_rh_sat, hifloat8x2_t, float2, Hybrid, true)
KERNSCOPE_CONVERSION(__half22hif82_rna, hifloat8x2_t, half2, Away, false)
KERNSCOPE_CONVERSION(__half22hif82_rna_sat, hifloat8x2_t, half2, Away, true)
KERNSCOPE_CONVERSION(__half22hif82_rh, hifloat8x2_t, half2, Hybrid, false)
KERNSCOPE_CONVERSION(__half22hif82_rh_sat, hifloat8x2_t, half2, Hybrid, true)

KERNSCOPE_CONVERSION(__hif822float2, float2, hifloat8x2_t, Even, false)
KERNSCOPE_CONVERSION(__hif822half2, half2, hifloat8x2_t, Even, false)
KERNSCOPE_CONVERSION(__e4m3x22float2, float2, float8_e4m3x2_t, Even, false)
KERNSCOPE_CONVERSION(__e5m2x22float2, float2, float8_e5m2x2_t, Even, false)

enum __asc_fp8_interpretation_t { __ASC_E4M3, __ASC_E5M2 };
enum __asc_saturation_t { __ASC_NOSAT, __ASC_SATFINITE };
using __asc_fp8x2_storage_t = unsigned short;

KERNSCOPE_THIN inline __asc_fp8x2_storage_t __asc_cvt_float2_to_fp8x2(float2 x, __asc_saturation_t saturate,
                                                                      __asc_fp8_interpretation_t format) {
  using kernscope::thread_maths::converted;
  constexpr kernscope::Rounding kEven = kernscope::Rounding::Even;
  const bool saturating = saturate == __ASC_SATFINITE;
  if (format == __ASC_E4M3) return std::bit_cast<uint16_t>(converted<float8_e4m3x2_t>(x, kEven, saturating));
  return std::bit_cast<uint16_t>(converted<float8_e5m2x2_t>(x, kEven, saturating));
}
