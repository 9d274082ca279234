// The high-level functions that only the 950 has, or that work quite otherwise there, on registers.
#pragma once

#include "abi/high_level/math.h"

namespace kernscope::regbase {

struct Input {
  enum class Form : uint8_t { Absent, Elements, FirstElement, Number };

  Form form = Form::Absent;
  Tensor tensor = {};  // of a number, only the type
  Scalar number = {};
};

// `api` selects the function, which takes one to three inputs.
void map(const char* api, const Tensor& dst, uint32_t count, const Input& a, const Input& b = {}, const Input& c = {});
void sine_and_cosine(const Tensor& sines, const Tensor& cosines, const Tensor& src, const Scratch& scratch,
                     uint32_t count);
void choose(const Tensor& dst, const Tensor& condition, const Input& if_true, const Input& if_false, uint32_t count);
void arange(const char* api, const Tensor& dst, Scalar first, Scalar step, int32_t count);

// The rows follow each other with no padding.
void reduce(const char* api, math::Fold fold, math::Along along, const math::Reduction& reduction);

inline constexpr uint32_t kMostAxes = 9;
void broadcast(const char* api, const Tensor& dst, const Tensor& src, uint32_t rank, const uint32_t* to,
               const uint32_t* from);

// Row `r` holds the numbers of the stream from `r * stride` on.
struct RandomRows {
  const uint32_t* key;
  const uint32_t* counter;
  uint32_t rounds, rows, columns, stride;
};
void philox(const Tensor& dst, const RandomRows& stream);

// Tensors whose type is opaque were left out.
struct Sorting {
  Tensor values, indices, src, given_indices;
  Scratch scratch;
  uint32_t count;
  bool descending, by_merging, reuses_source;
};
void sort(const Sorting& sorting);

struct Selection {
  Tensor values, indices, src, given_indices;
  Scratch scratch;
  uint32_t rows, columns, pitch, k;
  bool largest, sorted, reuses_source;
  bool packed;  // the results' rows are not padded to whole blocks, and each row has indices of its own
};
void select_top(const Selection& selection);

}  // namespace kernscope::regbase
