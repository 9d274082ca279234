// Every binding of a tile, and every valid extent that is given at run time, passes through one function here.
// An analysis replaces the two by defining KERNSCOPE_TILE_HOOKS as the name of a header of its own.
#pragma once

#include "kernscope/tiles.h"

namespace kernscope::tile {

// A reshape or a subview lies in the tile that it was taken from.
enum class Binding : uint8_t { Assign, Pop, Reshape, Subview };
enum class Dimension : uint8_t { Rows, Cols };

}  // namespace kernscope::tile

#ifdef KERNSCOPE_TILE_HOOKS
#include KERNSCOPE_TILE_HOOKS
#else
namespace kernscope::tile {

template <Binding kHow, Space kSpace, uint64_t kBytes, int kRows, int kCols>
Storage bind(uint64_t address) {
  return assign(kHow == Binding::Pop ? "TPOP" : "TASSIGN", kSpace, address, kHow <= Binding::Pop ? kBytes : 0);
}

template <Dimension kDimension, Space kSpace, uint64_t kBytes, int kRows, int kCols>
KERNSCOPE_FAST uint32_t valid_extent(uint32_t extent) {
  return extent;
}

}  // namespace kernscope::tile
#endif
