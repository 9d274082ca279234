// The instructions of a cube core. A fractal is 16 rows of 32 bytes; a strip is a matrix's columns of one such width,
// with all their rows. L1 usually holds strips (Nz). L0A holds rows of fractals (Zz), L0B the strips of the transposed
// right factor (Zn), and L0C strips of 16 sums, which are float or int32_t.
#pragma once

#include "abi/core.h"

enum QuantMode_t {
  NoQuant = 0,
  F322F16 = 1,
  VREQ8 = 8,
  REQ8 = 9,
  VDEQF16 = 10,
  DEQF16 = 11,
  VSHIFTS322S16 = 12,
  SHIFTS322S16 = 13,
  F322BF16 = 16,
  VQF322B8_PRE = 23,
  QF322B8_PRE = 24,
  VQF322F16_PRE = 31,
  QF322F16_PRE = 32,
  VQF322BF16_PRE = 33,
  QF322BF16_PRE = 34,
  // Libraries name these in branches for later chips. The numbers are ours, and no instruction here takes them.
  QS322BF16_PRE = 64,
  VQS322BF16_PRE,
  QF322FP8_PRE,
  QF322HIF8_PRE
};

namespace kernscope::cube {

inline constexpr uint32_t kFractalRows = 16;
inline constexpr uint32_t kFractalBytes = kFractalRows * kBlockBytes;

// `repeats` runs of `blocks`, with `gap` between them: 32-byte blocks in L1, fractals in L0A and L0B.
void fill(const char* api, const Place& dst, uint32_t element, Scalar value, uint32_t repeats, uint32_t blocks,
          uint32_t gap);

// Whole fractals from GM or L1. Transposing works on squares: one fractal of 16-bit elements, two of 8 or 32 bits, four
// of 4.
struct FractalLoad {
  uint32_t first = 0;  // this and the source stride are in squares when transposing, else in fractals
  uint32_t count;
  int32_t source_stride = 1;
  uint32_t target_gap = 0;  // fractals between the first fractals of two steps
  uint32_t square_gap = 0;  // fractals between those that one square gives
  bool transpose = false;
};
void load_fractals(const char* api, const Place& dst, const Place& src, DType type, const FractalLoad& load);
// To L0B, each fractal with its 128 bytes of 2-bit indices.
void load_sparse(const char* api, const Place& dst, const Place& src, const Place& indices, uint32_t first,
                 uint32_t count);

struct FeatureMap {
  uint16_t height = 0;
  uint16_t width = 0;
  uint8_t left = 0;  // padding
  uint8_t right = 0;
  uint8_t top = 0;
  uint8_t bottom = 0;
};

struct WindowRepeat {
  uint32_t stride = 0;  // fractals
  uint32_t count = 1;
  bool along_columns = false;
};

// Image to column: a row for each position of the filter on a C1HWC0 image, a column for each element under it.
// This loads part of that matrix. To L0B its rows are the k of the product, whatever `transpose` says.
struct WindowLoad {
  FeatureMap map;
  uint32_t channels;
  uint32_t first_row = 0;
  uint32_t rows;
  uint32_t first_column = 0;
  uint32_t columns;
  uint32_t stride_w = 1;
  uint32_t stride_h = 1;
  uint32_t filter_w = 1;
  uint32_t filter_h = 1;
  uint32_t dilation_w = 1;
  uint32_t dilation_h = 1;
  bool transpose = false;
  Scalar padding = {};
  WindowRepeat repeat = {};
  uint32_t boundary = 0;  // an L1 address at which reading wraps to 0, if not 0
};
void load_windows(const char* api, const Place& dst, const Place& src, DType type, const WindowLoad& load);

// How float factors are rounded to 11 fraction bits before they are multiplied.
enum class Hf32 : uint8_t { Off, TiesToEven, TiesAway };

// dst = a * b + addend. With m = 1, `a` is k adjacent elements.
struct Product {
  DType type;  // of both factors
  uint32_t m;
  uint32_t n;
  uint32_t k;
  Place addend = {};  // nothing, a row in the bias table, or a matrix in L0C such as `dst` itself
  uint8_t unit_flag = 0;
  bool align_k = false;  // the rows of a float `a` are padded to 16 elements, not 8
  bool sparse = false;
  Hf32 hf32 = Hf32::Off;
};
void multiply(const char* api, const Place& dst, const Place& a, const Place& b, const Product& product);

enum class Scaling : uint8_t { None, Scalar, Vector };

// What happens to sums on their way out of L0C.
struct Conversion {
  DType source;
  DType target;
  QuantMode_t mode = NoQuant;
  bool relu = false;
  uint64_t scale = 0;  // the packed scale, shift, offset and sign of the scalar modes
  Place scales = {};   // one of those for each column, for the vector modes
};
// The mode for a pair of types, or NoQuant if there is none.
QuantMode_t quant_mode_for(DType source, DType target, Scaling scaling);

// L0C to GM or L1, as strips or row by row. To GM it is atomic if the core's registers say so.
struct Unload {
  Conversion conversion;
  uint32_t m;
  uint32_t n;
  uint32_t source_stride;  // rows from strip to strip
  uint32_t target_stride;  // elements from row to row, or 32-byte blocks from strip to strip
  bool row_major = true;
  bool split_channels = false;        // float strips of 8 columns
  uint32_t matrices = 1;              // row-major only
  uint32_t source_matrix_stride = 0;  // 1024 bytes
  uint32_t target_matrix_stride = 0;  // elements
  uint8_t unit_flag = 0;
};
void unload(const char* api, const Place& dst, const Place& src, const Unload& unload);
void clear_unit_flags(const char* api);

// What the set-register calls leave for later instructions. Front ends copy it into the structs above.
struct CubeRegisters {
  FeatureMap maps[2];
  Scalar padding;
  WindowRepeat repeat;
  uint32_t boundary = 0;
  bool hf32 = false;
  bool hf32_ties_away = false;
  uint64_t scale = 0;
  Place scales;
  uint64_t fixpipe_word = 0;
  uint32_t matrices = 1;
  uint32_t source_matrix_stride = 0;
  uint32_t target_matrix_stride = 0;
  bool matrices_set = false;

  Hf32 rounding() const { return !hf32 ? Hf32::Off : hf32_ties_away ? Hf32::TiesAway : Hf32::TiesToEven; }
};
CubeRegisters& cube_registers();

}  // namespace kernscope::cube
