// What every family of operations needs to compute on elements.
#pragma once

#include <vector>

#include "machine/operation.h"

namespace kernscope {

// In bytes; 1 for int4b_t, of which a byte holds two.
uint32_t size_of(DType type);
constexpr bool is_float(DType type) { return type >= DType::F16; }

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

// Combines `values`, taken as `type`, with what the operand holds.
void store_atomically(Operation& op, const Access& target, const Values& values, Atomic atomic, DType type);

}  // namespace kernscope
