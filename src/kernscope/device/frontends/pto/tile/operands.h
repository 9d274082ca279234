// From a tile to the bytes that an instruction touches.
#pragma once

#include "abi/tiles.h"
#include "isa/access.h"

namespace kernscope::tile {

struct Named {
  const char* role;
  const View& tile;
};

// Whether there is work to do: every tile has an address, and the first a valid shape that is not empty.
bool ready(const char* api, std::initializer_list<Named> tiles);

Place place_of(const View& tile);
// In an unboxed tile, whatever its layout.
Place place_of(const View& tile, uint64_t row, uint64_t col);

inline bool row_major(const View& tile) { return tile.format->outer == pto::BLayout::RowMajor; }
inline bool boxed(const View& tile) { return tile.format->inner != pto::SLayout::NoneBox; }
// Strips of columns, 32 bytes wide, or the same of the transposed matrix.
inline bool is_nz(const View& tile) { return !row_major(tile) && tile.format->inner == pto::SLayout::RowMajor; }
inline bool is_zn(const View& tile) { return row_major(tile) && tile.format->inner == pto::SLayout::ColMajor; }
inline uint32_t per_block(const View& tile) { return kBlockBytes / tile.format->element; }
inline uint32_t per_repeat(const View& tile) { return kRepeatBytes / tile.format->element; }
// In bytes.
int64_t row_pitch(const View& tile);

// A rectangle of an unboxed tile, row by row. A plan decides whether it is read or written.
Access rectangle(const char* role, const View& tile, uint64_t rows, uint64_t cols, uint64_t first_row = 0,
                 uint64_t first_col = 0);
// As much of the tile as is valid in `shape`.
inline Access valid_part(const char* role, const View& tile, const View& shape) {
  return rectangle(role, tile, shape.rows, shape.cols);
}
// The first elements of a tile, as they lie.
Access leading(const char* role, const View& tile, uint64_t count);

// Whether the two tiles have elements of one size; reports it if not.
bool same_width(const char* api, const View& dst, uint32_t source_element);
// Whether a window lies inside a tile's rows and columns; reports it if not.
bool window_fits(const char* api, const View& tile, uint64_t row, uint64_t col, uint64_t rows, uint64_t cols);

// Sets the atomic mode for the copies that are issued while it lives.
class AtomicScope {
 public:
  AtomicScope(pto::AtomicType atomic, DType type);
  ~AtomicScope();

 private:
  bool active_;
};

}  // namespace kernscope::tile
