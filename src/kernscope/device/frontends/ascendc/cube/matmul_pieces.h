// One piece of a Matmul object's work: reading its factors, and writing its result.
#pragma once

#include "abi/matmul.h"
#include "compute/matrix/product.h"
#include "machine/execution.h"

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
void multiply_piece(Execution& run, const Inputs& inputs, const Piece& piece, bool first, Values& sums);
// The instruction that takes a piece's sums to `c`.
Instruction piece_writer(Pipe pipe, const Stored& c, const Piece& piece, std::shared_ptr<const Values> sums,
                         const Conversion& conversion, bool split_channels, Atomic atomic, bool saturating);
// The matrix from one element on.
Stored from_corner(Stored matrix, uint64_t row, uint64_t column, uint32_t strip_columns);

}  // namespace kernscope::cube
