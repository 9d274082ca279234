#include "ops/composite/real.h"

namespace kernscope::composite {

Real sum_of(Reals terms) {
  return fold(std::move(terms), [](Real a, Real b) { return a + b; });
}

Real largest_of(Reals terms) { return fold(std::move(terms), larger); }

Reals row_of(const Reals& matrix, size_t row, size_t columns) {
  return {matrix.begin() + row * columns, matrix.begin() + (row + 1) * columns};
}

Reals column_of(const Reals& matrix, size_t column, size_t columns) {
  Reals found(matrix.size() / columns);
  for (size_t row = 0; row < found.size(); ++row) found[row] = matrix[row * columns + column];
  return found;
}

}  // namespace kernscope::composite
