// Copies between memories. The two memories decide the pipe.
#pragma once

#include "isa/numbers.h"
#include "isa/place.h"

namespace kernscope::vector {

// `count` bursts of `length`; a gap runs from the end of one burst to the start of the next.
struct Bursts {
  uint32_t count;
  uint32_t length;
  int64_t source_gap;
  int64_t target_gap;
  bool compact = false;  // in UB each burst follows the last at once, and only the end is padded
};

void copy_elements(const char* api, const Place& dst, const Place& src, uint64_t count, uint32_t element_bits);
// Lengths and gaps are in 32-byte blocks, but in 64 for the bias table and 128 for the Fixpipe buffer.
void copy_blocks(const char* api, const Place& dst, const Place& src, uint32_t element, Bursts bursts);
// From L1 to the bias table. The length is that of the halves.
void copy_halves_to_floats(const char* api, const Place& dst, const Place& src, Bursts bursts);
// Any two regions of equal size. A copy to GM is atomic if the core's registers say so.
void copy_regions(const char* api, const Place& dst, const Region& to, const Place& src, const Region& from);

struct Padding {
  bool given;     // else the value is that of `SetPadValue`, or unspecified
  uint32_t left;  // elements
  uint32_t right;
  Scalar value;
};
// Lengths and the gap in GM are in bytes. In UB each burst starts a block, and the gap is in blocks.
void copy_padded(const char* api, const Place& dst, const Place& src, uint32_t element, Bursts bursts,
                 const Padding& padding = {});

struct Slice {
  uint32_t first;
  uint32_t last;
  uint32_t gap;
  uint32_t burst;
  uint32_t extent;
};
inline constexpr uint32_t kMostSliceDimensions = 8;
// The innermost dimension comes first.
void copy_slices(const char* api, const Place& dst, const Slice* to, const Place& src, const Slice* from,
                 uint32_t dimensions, uint32_t element);

// Matrices of `rows` by `columns` elements, row-major (ND) at one end and cut into tall strips (NZ) at the other.
// Strides are in elements, except that `copy_to_strips` takes `strip` and `strip_row` in blocks.
struct Matrices {
  uint32_t count;
  uint32_t rows;
  uint32_t columns;
  uint32_t plain_matrix;
  uint32_t plain_row;
  uint32_t strip;
  uint32_t strip_row;
  uint32_t strip_matrix;
};
void copy_to_strips(const char* api, const Place& dst, const Place& src, uint32_t element_bits, const Matrices& shape);
void copy_from_strips(const char* api, const Place& dst, const Place& src, uint32_t element, const Matrices& shape);

void set_atomic_type(const char* api, DType type);

}  // namespace kernscope::vector
