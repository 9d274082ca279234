// From a tile to the bytes that an instruction touches.
#pragma once

#include "kernscope/tiles.h"
#include "machine/arithmetic.h"

namespace kernscope::tile {

struct Operand {
  const char* role = "";
  Place place;
  Region region;
  uint32_t alignment = 0;  // 0 is that of the memory
  bool in_order = false;

  bool empty() const { return region.run == 0; }
};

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

// A rectangle of an unboxed tile, row by row.
Operand rectangle(const char* role, const View& tile, uint64_t rows, uint64_t cols, uint64_t first_row = 0,
                  uint64_t first_col = 0);
// The first elements of a tile, as they lie.
Operand leading(const char* role, const View& tile, uint64_t count);

// Whether the two tiles have elements of one size; reports it if not.
bool same_width(const char* api, const View& dst, uint32_t source_element);
// Whether a window lies inside a tile's rows and columns; reports it if not.
bool window_fits(const char* api, const View& tile, uint64_t row, uint64_t col, uint64_t rows, uint64_t cols);

void fill_values(Values& values, Scalar value);
// Sets the atomic mode for the copies that are issued while it lives.
class AtomicScope {
 public:
  AtomicScope(pto::AtomicType atomic, DType type);
  ~AtomicScope();

 private:
  bool active_;
};

}  // namespace kernscope::tile
