// A number that knows whether it is defined, so that a formula written once also says where undefined lanes spread.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "machine/memory.h"

namespace kernscope::composite {

// The origin of a result of both, at the call that is being computed.
Origin merge_undefined(Origin a, Origin b);
inline Origin merge(Origin a, Origin b) { return (a | b) == kDefined ? kDefined : merge_undefined(a, b); }

struct Real {
  float value = 0;
  Origin origin = kDefined;
};
using Reals = std::vector<Real>;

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
inline Real smaller(Real a, Real b) {
  return {a.value < b.value || std::isnan(a.value) ? a.value : b.value, merge(a.origin, b.origin)};
}

// Combines neighbours in pairs until one is left, as the vector unit does. There must be at least one.
template <class Combine>
Real fold(Reals terms, Combine combine) {
  for (size_t count = terms.size(); count > 1; count = (count + 1) / 2) {
    for (size_t pair = 0; pair < count / 2; ++pair) terms[pair] = combine(terms[2 * pair], terms[2 * pair + 1]);
    if (count % 2) terms[count / 2] = terms[count - 1];
  }
  return terms[0];
}

Real sum_of(Reals terms);
Real largest_of(Reals terms);
Reals row_of(const Reals& matrix, size_t row, size_t columns);
Reals column_of(const Reals& matrix, size_t column, size_t columns);

}  // namespace kernscope::composite
