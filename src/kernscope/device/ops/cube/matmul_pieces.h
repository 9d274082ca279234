// One piece of a Matmul object's work: reading its factors, and writing its result.
#pragma once

#include "kernscope/matmul.h"
#include "ops/cube/product.h"

namespace kernscope::cube {

// A matrix as it lies in memory. Rows of strips are padded to `height`; `pitch` is the length of a plain row.
struct Stored {
  Place place;
  DType type;
  Format format;
  bool transposed;
  uint64_t height;
  uint64_t pitch;
};

struct Piece {
  uint32_t row, column, depth;  // where it starts
  uint32_t m, n, k;
};

struct Inputs {
  Stored a, b, bias;
  Place indices;
  Hf32 hf32;
};

inline uint64_t padded_sums(const Piece& piece) {
  return round_up(piece.m, kFractalRows) * round_up(piece.n, kFractalRows);
}

// Adds to strips of 16 sums. Every matrix starts at the piece's corner, and `first` starts from the bias.
void multiply_piece(Operation& op, const Inputs& inputs, const Piece& piece, bool first, Values& sums);
void write_piece(Operation& op, const Stored& c, const Piece& piece, const Values& sums, const Conversion& conversion,
                 bool split_channels, Atomic atomic);
// The matrix from one element on.
Stored from_corner(Stored matrix, uint64_t row, uint64_t column, uint32_t strip_columns);

}  // namespace kernscope::cube
