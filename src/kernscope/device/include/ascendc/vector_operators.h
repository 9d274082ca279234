// Operators on whole tensors: `dst = a + b`.
#pragma once

#include "ascendc/vector_arithmetic.h"
#include "ascendc/vector_compare.h"

namespace kernscope::vector {

template <class T>
struct PendingArithmetic {
  const char* api;
  Op op;
  Strided a, b;

  void assign_to(const AscendC::LocalTensor<T>& dst) const {
    // Logic is done on 16-bit lanes, whatever the type.
    const bool doubled = (op == Op::And || op == Op::Or) && sizeof(T) == 4 && !kOnRegisters;
    binary(api, op, first(dst.GetSize() * (doubled ? 2 : 1)), strided(dst), a, b);
  }
};

struct PendingComparison {
  const char* api;
  Comparison comparison;
  Strided a, b;
  uint32_t count;

  template <class U>
  void assign_to(const AscendC::LocalTensor<U>& dst) const {
    compare(api, comparison, whole_repeats(api, count, a.type), dst.place, a, b);
  }
};

}  // namespace kernscope::vector

namespace AscendC {

#define KERNSCOPE_ARITHMETIC_OPERATOR(name, Rule)                                                  \
  template <class T>                                                                               \
  kernscope::vector::PendingArithmetic<T> name(const LocalTensor<T>& a, const LocalTensor<T>& b) { \
    using namespace kernscope::vector;                                                             \
    return {#name, Op::Rule, strided(a), strided(b)};                                              \
  }
KERNSCOPE_ARITHMETIC_OPERATOR(operator+, Add)
KERNSCOPE_ARITHMETIC_OPERATOR(operator-, Sub)
KERNSCOPE_ARITHMETIC_OPERATOR(operator*, Mul)
KERNSCOPE_ARITHMETIC_OPERATOR(operator/, Div)
KERNSCOPE_ARITHMETIC_OPERATOR(operator&, And)
KERNSCOPE_ARITHMETIC_OPERATOR(operator|, Or)

#define KERNSCOPE_COMPARISON_OPERATOR(name, Rule)                                                 \
  template <class T>                                                                              \
  kernscope::vector::PendingComparison name(const LocalTensor<T>& a, const LocalTensor<T>& b) {   \
    using namespace kernscope::vector;                                                            \
    return {#name, Comparison::Rule, strided(a), strided(b), std::min(a.GetSize(), b.GetSize())}; \
  }
KERNSCOPE_COMPARISON_OPERATOR(operator<, Less)
KERNSCOPE_COMPARISON_OPERATOR(operator>, Greater)
KERNSCOPE_COMPARISON_OPERATOR(operator==, Equal)
KERNSCOPE_COMPARISON_OPERATOR(operator<=, LessEqual)
KERNSCOPE_COMPARISON_OPERATOR(operator>=, GreaterEqual)
KERNSCOPE_COMPARISON_OPERATOR(operator!=, NotEqual)

}  // namespace AscendC
