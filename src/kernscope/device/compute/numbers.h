// Arrays of any element type, and conversions between them.
#pragma once

#include <vector>

#include "abi/core.h"
#include "compute/values.h"

namespace kernscope {

// Work is done in pieces of this many elements, which stay in the host's first cache.
inline constexpr uint64_t kChunk = 512;

// Calls `body.template operator()<T>()` with the C++ type of `type`. bool counts as uint8_t.
template <class Body>
void with_type(DType type, Body&& body) {
  switch (type) {
    case DType::I8: return body.template operator()<int8_t>();
    case DType::Bool:
    case DType::U8: return body.template operator()<uint8_t>();
    case DType::I16: return body.template operator()<int16_t>();
    case DType::U16: return body.template operator()<uint16_t>();
    case DType::I32: return body.template operator()<int32_t>();
    case DType::U32: return body.template operator()<uint32_t>();
    case DType::I64: return body.template operator()<int64_t>();
    case DType::U64: return body.template operator()<uint64_t>();
    case DType::F16: return body.template operator()<half>();
    case DType::BF16: return body.template operator()<bfloat16_t>();
    case DType::F32: return body.template operator()<float>();
    default: unsupported("arithmetic on this element type");
  }
}

// Whole arrays to and from float, through the host's vector instructions. Floats round to nearest even; integers round
// likewise and saturate.
void widen(DType type, const void* from, float* to, uint64_t count);
void narrow(DType type, const float* from, void* to, uint64_t count);
std::vector<float> floats_of(const Values& values, DType type);

void widen_integers(DType type, const void* from, int64_t* to, uint64_t count);
void narrow_integers(DType type, const int64_t* from, void* to, uint64_t count, bool saturating);

// Results that do not fit an integer type saturate, and NaN gives 0. float to float rounds to whole numbers.
void convert(Rounding rounding, DType target, void* out, DType source, const void* in, uint64_t count);
// Clamps 16-bit floats to their finite range, and makes NaN 0.
void saturate(DType type, void* data, uint64_t count);

}  // namespace kernscope
