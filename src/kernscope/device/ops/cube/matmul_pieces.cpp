#include "ops/cube/matmul_pieces.h"

#include <optional>

namespace kernscope::cube {
namespace {

constexpr uint32_t kIndexStripBytes = 8;

// Row by row as it is stored, an int4b_t to a byte.
std::optional<Values> fetch(Operation& op, const char* role, const Stored& matrix, uint64_t height, uint64_t width,
                            uint32_t strip_bytes = kBlockBytes) {
  const uint32_t bits = bits_in(matrix.type), element = size_of(matrix.type);
  const uint64_t row_bytes = divide_up(width * bits, 8), strips = divide_up(row_bytes, strip_bytes);
  const bool plain = matrix.format != Format::Strips;
  const Region region = plain ? rows(height, row_bytes / element, matrix.pitch * bits / 8, element)
                              : rows(strips, height * strip_bytes / element, matrix.height * strip_bytes, element);
  const Access& access = op.read(role, matrix.place, region, element);
  if (!op.admit()) return {};
  Values values = op.snapshot(access);
  if (!plain) values = resized(transposed(values, strips, height, strip_bytes), strips * strip_bytes, row_bytes);
  if (matrix.type == DType::I4) values = resized(unpacked(values), 2 * row_bytes, width);
  return values;
}

// `height` rows of `width`, whichever way it is stored.
std::optional<Values> factor(Operation& op, const char* role, const Stored& matrix, uint64_t height, uint64_t width) {
  if (!matrix.transposed) return fetch(op, role, matrix, height, width);
  const std::optional<Values> stored = fetch(op, role, matrix, width, height);
  if (!stored) return {};
  return transposed(*stored, width, height, stored->element());
}

// Its rows hold two of every four elements, and the indices say which.
std::optional<Values> sparse_factor(Operation& op, const Inputs& inputs, const Piece& piece) {
  const uint64_t groups = divide_up(piece.k, 8);
  const Stored indices{inputs.indices, DType::U8, Format::Strips, true, inputs.b.height, 0};
  const std::optional<Values> kept = fetch(op, "B", inputs.b, piece.n, piece.k / 2);
  const std::optional<Values> places = fetch(op, "index", indices, piece.n, groups, kIndexStripBytes);
  if (!kept || !places) return {};
  const Values full = expanded(resized(*kept, piece.k / 2, 4 * groups), *places);
  return transposed(resized(full, 8 * groups, piece.k), piece.n, piece.k, 1);
}

void start_from_bias(Operation& op, const Stored& bias, const Piece& piece, Values& sums) {
  std::optional<Values> row = fetch(op, "bias", bias, 1, piece.n);
  if (!row) return;
  if (row->element() != sums.element()) {
    Values wide(piece.n, sums.element());
    widen(bias.type, row->data(), wide.data<float>(), piece.n);
    op.inherit(wide, {&*row});
    row = std::move(wide);
  }
  spread_bias(sums, resized(*row, row->bytes(), round_up(piece.n, kFractalRows) * sums.element()));
}

}  // namespace

Stored from_corner(Stored matrix, uint64_t row, uint64_t column, uint32_t strip_columns) {
  if (matrix.transposed) std::swap(row, column);
  const uint64_t elements =
      matrix.format == Format::Strips ? column * matrix.height + row * strip_columns : row * matrix.pitch + column;
  matrix.place = matrix.place + elements * bits_in(matrix.type) / 8;
  return matrix;
}

void multiply_piece(Operation& op, const Inputs& inputs, const Piece& piece, bool first, Values& sums) {
  if (first && inputs.bias.place.space != Space::None) start_from_bias(op, inputs.bias, piece, sums);
  const bool sparse = inputs.indices.space != Space::None;
  const std::optional<Values> a = factor(op, "A", inputs.a, piece.m, piece.k);
  const std::optional<Values> b =
      sparse ? sparse_factor(op, inputs, piece) : factor(op, "B", inputs.b, piece.k, piece.n);
  if (!a || !b) return;
  const uint64_t element = a->element(), width = round_up(piece.n, kFractalRows);
  accumulate(op, sums,
             {inputs.a.type == DType::I4 ? DType::I8 : inputs.a.type, piece.m, piece.n, piece.k,
              resized(*a, a->bytes(), round_up(piece.m, kFractalRows) * piece.k * element),
              transposed(resized(*b, piece.n * element, width * element), piece.k, width / kFractalRows,
                         kFractalRows * element),
              inputs.hf32});
}

void write_piece(Operation& op, const Stored& c, const Piece& piece, const Values& sums, const Conversion& conversion,
                 bool split_channels, Atomic atomic) {
  const uint32_t element = size_of(c.type);
  const uint64_t height = round_up(piece.m, kFractalRows), width = round_up(piece.n, kFractalRows);
  const uint64_t strip = element == 1 ? kBlockBytes : split_channels ? kBlockBytes / element : kFractalRows;
  const uint64_t unit = c.format == Format::Strips        ? strip
                        : c.format == Format::AlignedRows ? kBlockBytes / element
                                                          : 1;
  const uint64_t columns = round_up(piece.n, unit);
  const Region region = c.format == Format::Strips
                            ? rows(columns / strip, piece.m * strip, c.height * strip * element, element)
                            : rows(piece.m, columns, c.pitch * element, element);
  const bool by_column = scaling_of(conversion.mode) == Scaling::Vector;
  const Access& scales = op.read("quantTensor", conversion.scales, span(by_column ? piece.n : 0, sizeof(uint64_t)), 1);
  const Access& target = op.add("C", atomic == Atomic::None ? Mode::Write : Mode::Atomic, c.place, region, element);
  if (!check_conversion(op, conversion) || !op.admit()) return;
  const Values plain = transposed(sums, width / kFractalRows, height, kFractalRows * sums.element());
  Values out = converted(op, resized(plain, plain.bytes(), piece.m * width * sums.element()), width, conversion,
                         op.load(scales));
  out = resized(out, width * element, columns * element);
  if (c.format == Format::Strips) out = transposed(out, piece.m, columns / strip, strip * element);
  atomic == Atomic::None ? op.store(target, out) : store_atomically(op, target, out, atomic, c.type);
}

}  // namespace kernscope::cube
