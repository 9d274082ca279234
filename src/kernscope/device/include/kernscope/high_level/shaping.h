// High-level functions that move elements without computing on them.
#pragma once

#include "kernscope/high_level/composite.h"

namespace kernscope::shaping {

struct Broadcasting {
  int32_t rank;
  int32_t axis;
  const uint32_t* to;
  const uint32_t* from;
};
void broadcast(const char* api, const Tensor& dst, const Tensor& src, const Scratch& scratch, Broadcasting shapes);

// A score and its index, as Sort leaves them.
inline constexpr uint32_t kSortedPairBytes = 8;
void sort(const Tensor& dst, const Tensor& scores, const Tensor& indices, const Tensor& tmp, int32_t repeats,
          bool full);
void extract(const Tensor& scores, const Tensor& indices, const Tensor& sorted, int32_t repeats);

}  // namespace kernscope::shaping
