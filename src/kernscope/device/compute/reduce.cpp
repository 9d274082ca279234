#include "compute/reduce.h"

#include "compute/elementwise.h"
#include "compute/undefined.h"

namespace kernscope {
namespace {

// Leaves each line's result in the first `lines` elements of `level`.
template <class Word>
void fold(const Formula& formula, DType type, std::vector<Word>& level, uint64_t lines, uint64_t length) {
  std::vector<Word> halves(lines * length);
  for (; length > 1; length = divide_up(length, 2)) {
    const uint64_t pairs = length / 2;
    Word* const left = halves.data();
    Word* const right = left + lines * pairs;
    // Lines of an even length can be taken as one.
    const bool odd = length % 2;
    const uint64_t runs = odd ? lines : 1;
    const uint64_t run_pairs = odd ? pairs : lines * pairs;
    for (uint64_t run = 0; run < runs; ++run) {
      for (uint64_t pair = 0; pair < run_pairs; ++pair) {
        left[run * pairs + pair] = level[run * length + 2 * pair];
        right[run * pairs + pair] = level[run * length + 2 * pair + 1];
      }
    }
    evaluate(formula, type, odd ? left : level.data(), type, left, right, lines * pairs);
    for (uint64_t line = 0; odd && line < lines; ++line) {
      const Word unpaired = level[line * length + length - 1];
      std::copy_n(left + line * pairs, pairs, &level[line * (pairs + 1)]);
      level[line * (pairs + 1) + pairs] = unpaired;
    }
  }
}

}  // namespace

Values reduce(Site site, const Formula& formula, DType type, const Values& values, uint64_t length) {
  Values results(values.count() / length, values.element());
  with_type(unsigned_of_size(values.element()), [&]<class Word>() {
    if constexpr (std::is_unsigned_v<Word>) {
      std::vector<Word> level(values.data<Word>(), values.data<Word>() + values.count());
      fold(formula, type, level, results.count(), length);
      std::copy_n(level.begin(), results.count(), results.data<Word>());
    }
  });
  const bool picks_one = formula.op == Op::Max || formula.op == Op::Min;
  for (uint64_t line = 0; line < results.count() && !values.all_defined(); ++line) {
    const std::byte* result = results.data() + line * results.element();
    results.set_origin(line, picks_one ? combine_for_extreme(site, values, line * length, length, result)
                                       : combine_all(site, values, line * length, length));
  }
  return results;
}

Values reduce_in_order(Site site, const Formula& formula, DType type, const Values& values) {
  Values result(1, values.element());
  result.assign(0, values, 0);
  for (uint64_t index = 1; index < values.count(); ++index) {
    evaluate(formula, type, result.data(), type, result.data(), values.data() + index * values.element(), 1);
  }
  result.set_origin(0, combine_all(site, values, 0, values.count()));
  return result;
}

}  // namespace kernscope
