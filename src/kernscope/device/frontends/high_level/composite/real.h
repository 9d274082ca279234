// A number that knows whether it is defined, so that a formula written once also says where undefined lanes spread.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "arch/element_types.h"
#include "arch/operations.h"
#include "compute/values.h"

namespace kernscope::composite {

// The origin of a result of both, at the call that is being computed.
Origin merge_undefined(Origin a, Origin b);
inline Origin merge(Origin a, Origin b) { return (a | b) == kDefined ? kDefined : merge_undefined(a, b); }

struct Real {
  float value = 0;
  Origin origin = kDefined;
};
using Reals = std::vector<Real>;

Reals reals_of(const Values& values, DType type);
Values values_of(const Reals& reals, DType type);

// A plain float is a constant of the formula: it does not count as defined data that an undefined lane spoils.
#define KERNSCOPE_REAL_OPERATOR(op)                                                                   \
  inline Real operator op(Real a, Real b) { return {a.value op b.value, merge(a.origin, b.origin)}; } \
  inline Real operator op(Real a, float b) { return {a.value op b, a.origin}; }                       \
  inline Real operator op(float a, Real b) { return {a op b.value, b.origin}; }
KERNSCOPE_REAL_OPERATOR(+)
KERNSCOPE_REAL_OPERATOR(-)
KERNSCOPE_REAL_OPERATOR(*)
KERNSCOPE_REAL_OPERATOR(/)

inline Real exp(Real a) { return {std::exp(a.value), a.origin}; }
inline Real log10(Real a) { return {std::log10(a.value), a.origin}; }
inline Real rsqrt(Real a) { return {1 / std::sqrt(a.value), a.origin}; }
// NaN wins, as on the vector unit.
inline Real larger(Real a, Real b) {
  return {a.value > b.value || std::isnan(a.value) ? a.value : b.value, merge(a.origin, b.origin)};
}

// Reduces them as the vector unit does, and rounds each step to `type`. There must be at least one.
Real fold(Op op, const Reals& terms, DType type = DType::F32);
inline Real sum_of(const Reals& terms) { return fold(Op::Add, terms); }
inline Real largest_of(const Reals& terms) { return fold(Op::Max, terms); }
Reals row_of(const Reals& matrix, size_t row, size_t columns);
Reals column_of(const Reals& matrix, size_t column, size_t columns);

}  // namespace kernscope::composite
