// High-level functions of single elements, and reductions.
#pragma once

#include "abi/high_level/composite.h"

namespace kernscope::math {

// A tensor, or one number for every lane.
struct Source {
  Tensor tensor;
  bool uniform = false;
  double number = 0;
};

struct Mapping {
  Tensor dst;
  Source first;
  Source second;
  Scratch scratch;
  uint32_t count;
  bool reuse_source = false;
  double parameter = 0;
  bool high_precision = false;
};
// `api` selects the function.
void map(const char* api, const Mapping& mapping);

void arange(const char* api, const Tensor& dst, double first, double step, int32_t count);

struct Reduction {
  Tensor dst;
  Tensor src;
  Scratch scratch;
  uint32_t rows;
  uint32_t columns;
  bool reuse_source = false;
};
// Sum and Mean: the rows lie `pitch` elements apart, and are added up in `accumulator`.
void sum_rows(const char* api, const Reduction& reduction, uint32_t pitch, DType accumulator, bool mean);

enum class Fold : uint8_t { Sum, Mean, Product, Max, Min, Any, All };
enum class Along : uint8_t { Rows, Columns, OtherAxes };
void reduce(const char* api, Fold fold, Along along, const Reduction& reduction, bool rows_padded);

void xor_sum(const Reduction& reduction, const Tensor& second);
// `last_row` may be left out.
void cumulative_sum(const Reduction& reduction, Along along, const Tensor& last_row);

}  // namespace kernscope::math
