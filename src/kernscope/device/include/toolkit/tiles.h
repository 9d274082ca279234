// What a toolkit's PTO headers need of the compiler, where the kernel places its tiles by itself.
#pragma once

#include <algorithm>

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

// A compact tile packs the fractals of its valid part, so it may declare more than its memory holds.
template <class Tile>
constexpr uint64_t elements_held(int rows, int columns) {
  constexpr int kWidestFractal = 32;
  if constexpr (requires { requires Tile::Compact == decltype(Tile::Compact)::Normal; }) {
    const auto held = [](int declared, int valid) {
      return valid > 0 ? std::min(declared, (valid + kWidestFractal - 1) / kWidestFractal * kWidestFractal) : declared;
    };
    return held(rows, Tile::ValidRow) * held(columns, Tile::ValidCol);
  }
  return rows * columns;
}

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
