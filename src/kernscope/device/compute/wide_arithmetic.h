// Arithmetic whose numbers fit neither a float nor an int64_t: 64-bit integers and complex numbers.
#pragma once

#include "isa/formula.h"

namespace kernscope {

constexpr bool is_complex(DType type) { return about(type).number_class == NumberClass::Complex; }
constexpr DType part_type(DType complex) { return complex == DType::C32 ? DType::F16 : DType::F32; }

// As `evaluate` does. `b` is null where the formula's scalar stands in for it.
void evaluate_long_integers(const Formula& formula, DType target, void* out, DType source, const void* a, const void* b,
                            uint64_t count);
void evaluate_complex(const Formula& formula, DType target, void* out, DType source, const void* a, const void* b,
                      uint64_t count);

}  // namespace kernscope
