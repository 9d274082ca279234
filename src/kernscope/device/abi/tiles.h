// Tile instructions, on descriptions of their operands that need no templates.
#pragma once

#include <initializer_list>

#include "abi/buffers.h"
#include "abi/vendor/pto_types.h"
#include "arch/operations.h"

namespace kernscope::tile {

// What a tile's type says.
struct Format {
  Space space;
  DType type;
  uint32_t element;  // bytes
  uint32_t rows, cols;
  uint32_t box_rows, box_cols;  // of a fractal; 1 by 1 without
  pto::BLayout outer;
  pto::SLayout inner;
  pto::PadValue pad;
  pto::CompactMode compact;
  int32_t valid_rows, valid_cols;  // negative when given at run time
};

// The stretch of on-chip memory that a tile was bound to, and where.
struct Bounds {
  uint32_t begin = 0;
  uint32_t end = 0;
  Site owner = 0;
};

struct Storage {
  uint64_t pointer = 0;  // its low 32 bits are the offset
  Bounds bounds;
};

inline constexpr uint32_t kNoExtent = UINT32_MAX;  // a run-time valid shape that was never given

// A tile as an instruction finds it. Without a format, it is an optional operand that was left out.
struct View {
  const Format* format = nullptr;
  Storage storage;
  uint32_t rows = 0, cols = 0;  // the valid shape, which nothing clamps
  bool k_aligned = false;
};

struct Global {
  uint64_t address;
  DType type;
  uint32_t element;
  pto::Layout layout;
  int64_t shape[5];
  int64_t stride[5];  // elements

  Place place() const { return {.address = address, .space = Space::GM, .viewed_as = type}; }
};

Storage assign(const char* api, Space space, uint64_t address, uint64_t bytes, Where where);

#ifdef KERNSCOPE_FOOTPRINT
uint32_t valid_extent(uint32_t extent, uint32_t most, Where where);
#else
KERNSCOPE_FAST uint32_t valid_extent(uint32_t extent, uint32_t /* most */, Where) { return extent; }
#endif
uint64_t get_value(const View& tile, uint32_t index);
void set_value(const View& tile, uint32_t index, Scalar value);

// What happens to an accumulator on its way out.
struct Drain {
  pto::STPhase phase = pto::STPhase::Unspecified;
  pto::ReluPreMode relu = pto::ReluPreMode::NoRelu;
  bool scaled = false;  // by `scale`, or column by column by `scales`
  uint64_t scale = 0;
  View scales = {};
};

// Moves to and from Vec tiles. Their `load` and `store` also serve a Mat tile that is laid out as its GM tensor is.
struct Moves {
  static void load(const char* api, const View& dst, const Global& src);
  static void store(const char* api, const Global& dst, const View& src, pto::AtomicType atomic, const Drain& drain);
  static void move(const View& dst, const View& src, const Drain& drain);
  static void extract(const View& dst, const View& src, uint32_t row, uint32_t col, const Drain& drain);
  static void insert(const View& dst, const View& src, uint32_t row, uint32_t col, const Drain& drain);
  static void fill(const View& dst, Scalar value);
  static void fill_padding(const char* api, const View& dst, const View& src, pto::TFillPadMode mode);
};

void unary(const char* api, Op op, const View& dst, const View& src, const View& tmp = {});
void binary(const char* api, Op op, const View& dst, const View& src0, const View& src1, const View& tmp = {});
void with_scalar(const char* api, Op op, const View& dst, const View& src, Scalar scalar, const View& tmp = {});
void divide_scalar(const char* api, const View& dst, Scalar scalar, const View& src);
// Where only one source is valid, it is the result.
void partial(const char* api, Op op, const View& dst, const View& src0, const View& src1);
enum class Saturation : uint8_t { On, Off, ByTypes };
void convert(const View& dst, const View& src, pto::RoundMode mode, Saturation saturation, const View& tmp = {});
void compare(const View& dst, const View& src0, const View& src1, pto::CmpMode mode);
void compare_scalar(const View& dst, const View& src, Scalar scalar, pto::CmpMode mode);
void select(const View& dst, const View& mask, const View& src0, const View& src1, const View& tmp);
void select_scalar(const View& dst, const View& mask, const View& src, Scalar scalar, const View& tmp);

// One source has a value for each row, or for each column.
void by_row(const char* api, Op op, const View& dst, const View& src0, const View& src1, const View& tmp = {});
void by_column(const char* api, Op op, const View& dst, const View& src0, const View& src1);
void expand_rows(const View& dst, const View& src);
void expand_columns(const View& dst, const View& src);
// Either of `values` and `indices` may be left out.
void reduce_rows(const char* api, Op op, const View& values, const View& indices, const View& src, const View& tmp);
void reduce_columns(const char* api, Op op, const View& values, const View& indices, const View& src,
                    const View& tmp = {});

void sequence(const View& dst, Scalar start, bool descending, const View& tmp = {});
void triangle(const View& dst, bool upper, int diagonal);
void transpose(const View& dst, const View& src, const View& tmp);
void concatenate(const View& dst, const View& left, const View& right);
void gather(const View& dst, const View& src, const View& indices, const View& tmp);
void gather_pattern(const View& dst, const View& src, pto::MaskPattern pattern, bool whole_rows);
void scatter(const View& dst, const View& src, const View& indices);
void sort32(const View& dst, const View& src, const View& indices, const View& tmp = {});
void merge_blocks(const View& dst, const View& src, uint32_t block);
void merge_lists(const View& dst, const View& tmp, std::initializer_list<View> lists, bool until_exhausted,
                 pto::MrgSortExecutedNumList& taken);

// The ids that events take in turn, for each pair of pipes.
int next_event_id(Event event);
uint64_t needs_another_device(const char* api);

}  // namespace kernscope::tile
