#include "frontends/high_level/composite/real.h"

#include "compute/numbers.h"
#include "compute/reduce.h"
#include "compute/undefined.h"
#include "machine/core.h"

namespace kernscope::composite {

Origin merge_undefined(Origin a, Origin b) { return combine(this_core().executing, a, b); }

Values values_of(const Reals& reals, DType type) {
  Values values(reals.size(), size_of(type));
  std::vector<float> floats(reals.size());
  for (size_t index = 0; index < reals.size(); ++index) {
    floats[index] = reals[index].value;
    if (reals[index].origin) values.set_origin(index, reals[index].origin);
  }
  narrow(type, floats.data(), values.data(), floats.size());
  return values;
}

Reals reals_of(const Values& values, DType type) {
  const std::vector<float> floats = floats_of(values, type);
  Reals reals(floats.size());
  for (size_t index = 0; index < reals.size(); ++index) reals[index].value = floats[index];
  for (size_t index = 0; index < reals.size() && !values.all_defined(); ++index) {
    if (const Origin origin = values.origin(index)) reals[index].origin = whole(origin);
  }
  return reals;
}

Real fold(Op op, const Reals& terms, DType type) {
  const Values result = reduce(this_core().executing, {op}, type, values_of(terms, type), terms.size());
  return reals_of(result, type).front();
}

Reals row_of(const Reals& matrix, size_t row, size_t columns) {
  return {matrix.begin() + row * columns, matrix.begin() + (row + 1) * columns};
}

Reals column_of(const Reals& matrix, size_t column, size_t columns) {
  Reals found(matrix.size() / columns);
  for (size_t row = 0; row < found.size(); ++row) found[row] = matrix[row * columns + column];
  return found;
}

}  // namespace kernscope::composite
