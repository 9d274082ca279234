// PTO: matrix products.
#pragma once

#include "abi/cube_tiles.h"
#include "pto/common/event.hpp"
#include "pto/common/pto_tile.hpp"

// clang-format off
// The cube unit accumulates in place, so it never reads the accumulator that is named as the input.
#define KERNSCOPE_PRODUCTS(NAME, NAME_ACC, NAME_BIAS, by_vector)                                                      \
  template <AccPhase kPhase = AccPhase::Unspecified, class C, class A, class B>                                       \
  RecordEvent NAME(C& c, A& a, B& b, detail::Awaitable auto&... events)                                                                \
  KERNSCOPE_AFTER(events, multiply(#NAME, c.view(), a.view(), b.view(), {kPhase, by_vector}))                          \
  template <AccPhase kPhase = AccPhase::Unspecified, class C, class A, class B>                                       \
  RecordEvent NAME_ACC(C& c, A& a, B& b, detail::Awaitable auto&... events)                                                            \
  KERNSCOPE_AFTER(events, multiply(#NAME_ACC, c.view(), a.view(), b.view(), {kPhase, by_vector, true}))                \
  template <AccPhase kPhase = AccPhase::Unspecified, class C, class A, kernscope::tile::AnyTile B>                    \
  RecordEvent NAME_ACC(C& c, C&, A& a, B& b, detail::Awaitable auto&... events)                                                        \
  KERNSCOPE_AFTER(events, multiply(#NAME_ACC, c.view(), a.view(), b.view(), {kPhase, by_vector, true}))                \
  template <AccPhase kPhase = AccPhase::Unspecified, class C, class A, class B, class Bias>                           \
  RecordEvent NAME_BIAS(C& c, A& a, B& b, Bias& bias, detail::Awaitable auto&... events)                                               \
  KERNSCOPE_AFTER(events, multiply(#NAME_BIAS, c.view(), a.view(), b.view(), {kPhase, by_vector, false, bias.view()}))

namespace pto {

KERNSCOPE_PRODUCTS(TMATMUL, TMATMUL_ACC, TMATMUL_BIAS, false)
KERNSCOPE_PRODUCTS(TGEMV, TGEMV_ACC, TGEMV_BIAS, true)
// clang-format on

}  // namespace pto
