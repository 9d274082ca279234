// The functions that build short vectors.
#pragma once

#include "ascend950/simt/short_vectors.h"

#define KERNSCOPE_MAKERS(stem, T)                                                   \
  KERNSCOPE_THIN inline stem##2 make_##stem##2(T x, T y) { return {x, y}; }         \
  KERNSCOPE_THIN inline stem##3 make_##stem##3(T x, T y, T z) { return {x, y, z}; } \
  KERNSCOPE_THIN inline stem##4 make_##stem##4(T x, T y, T z, T w) { return {x, y, z, w}; }
KERNSCOPE_SHORT_VECTOR_ELEMENTS(KERNSCOPE_MAKERS)
#undef KERNSCOPE_MAKERS
