// What a toolkit's PTO headers need of the compiler, where the kernel places its tiles by itself.
#pragma once

#include "abi/buffers.h"
#include "intrinsics/not_modelled.h"

using kernscope::cube::inc;
namespace __cce_scalar {
using ::addr_cal_mode_t;
}

#define __tf__
#define __in__
#define __out__
#define __cce_get_tile_ptr(tile) (tile)

namespace kernscope::toolkit {

// For `assignData`: the offset that a tile is given, as a pointer that is bounded by the tile. `kind` is its TileType.
template <class Pointer, class Kind>
Pointer tile_at(Pointer offset, Kind kind, uint64_t bytes) {
  constexpr Space kSpaces[] = {Space::UB, Space::L1, Space::L0A, Space::L0B, Space::L0C, Space::BT, Space::FB};
  if (static_cast<size_t>(kind) >= std::size(kSpaces)) unsupported("a tile of another chip's kind");
  const auto start = static_cast<uint32_t>(reinterpret_cast<uint64_t>(offset));
  Place place = fixed_buffer("TASSIGN", kSpaces[static_cast<int>(kind)], start, bytes);
  return reinterpret_cast<Pointer>(pointer_to(place));
}

}  // namespace kernscope::toolkit
