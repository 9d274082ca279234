// The arguments that all high-level functions share.
#pragma once

#include "isa/numbers.h"
#include "isa/place.h"

namespace kernscope {

struct Tensor {
  Place place;
  DType type = DType::Opaque;
  uint32_t size = 0;  // elements, as GetSize reports them

  constexpr bool given() const { return place.space != Space::None; }
};

// Temporary space: the caller's `sharedTmpBuffer`, or else all that the TPipe has not handed out.
struct Scratch {
  enum class Source : uint8_t { Argument, Stack, NoPipe };

  Source source = Source::Argument;
  Place place;
  uint32_t bytes = 0;
};

// The events that a function sets and waits for on its way.
enum class Events : uint8_t {
  None,
  ToScalar,      // V_S
  ToVector,      // S_V
  ThereAndBack,  // both
  OfReduceSum,   // both, and S_MTE3
};

}  // namespace kernscope
