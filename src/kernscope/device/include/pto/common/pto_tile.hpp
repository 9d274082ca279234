// PTO's tiles: on-chip matrices of a fixed capacity, of which a top-left part is valid.
#pragma once

#include "abi/tiles.h"
#include "pto/common/global_tensor.hpp"

namespace kernscope::tile {

inline constexpr Space kSpaceOfTileType[] = {Space::UB,  Space::L1, Space::L0A, Space::L0B,
                                             Space::L0C, Space::BT, Space::FB};

// One side of a fractal: 32 bytes along its contiguous direction, and 16 elements otherwise.
constexpr int box_side(pto::SLayout layout, pto::SLayout contiguous_in, int box_bytes, int element) {
  if (layout == pto::SLayout::NoneBox) return 1;
  return layout == contiguous_in && box_bytes == pto::TileConfig::fractalABSize ? kBlockBytes / element : 16;
}

}  // namespace kernscope::tile

namespace pto {

template <TileType kLoc, class Element, int kRows, int kCols, BLayout kOuter = BLayout::RowMajor,
          int kValidRows = kRows, int kValidCols = kCols, SLayout kInner = SLayout::NoneBox,
          int kBoxBytes = TileConfig::fractalABSize, PadValue kPad = PadValue::Null,
          CompactMode kCompact = CompactMode::Null>
struct Tile {
  using DType = Element;
  using TileDType = Element*;
  static constexpr TileType Loc = kLoc;
  static constexpr int Rows = kRows, Cols = kCols, Numel = kRows * kCols, ValidRow = kValidRows, ValidCol = kValidCols;
  static constexpr BLayout BFractal = kOuter;
  static constexpr SLayout SFractal = kInner;
  static constexpr int SFractalSize = kBoxBytes;
  static constexpr PadValue PadVal = kPad;
  static constexpr CompactMode Compact = kCompact;
  static constexpr bool isRowMajor = kOuter == BLayout::RowMajor, isBoxedLayout = kInner != SLayout::NoneBox;
  static constexpr bool isInnerRowMajor = kInner == SLayout::RowMajor, isInnerColMajor = kInner == SLayout::ColMajor;
  static constexpr int RowStride = isRowMajor ? kCols : 1, ColStride = isRowMajor ? 1 : kRows;
  static constexpr int InnerRows = kernscope::tile::box_side(kInner, SLayout::ColMajor, kBoxBytes, sizeof(Element));
  static constexpr int InnerCols = kernscope::tile::box_side(kInner, SLayout::RowMajor, kBoxBytes, sizeof(Element));
  static constexpr int InnerNumel = InnerRows * InnerCols;

  static constexpr kernscope::Space kSpace = kernscope::tile::kSpaceOfTileType[static_cast<int>(kLoc)];
  static constexpr uint64_t kBytes = uint64_t{sizeof(Element)} * kRows * kCols;

  static_assert(kRows > 0 && kCols > 0 && kValidRows <= kRows && kValidCols <= kCols,
                "a tile's valid shape must lie inside its rows and columns");
  static_assert(isBoxedLayout || (isRowMajor ? kCols : kRows) * sizeof(Element) % kernscope::kBlockBytes == 0,
                "a tile's rows (its columns, if it is column-major) must be a multiple of 32 bytes long");
  static_assert(kCols % InnerCols == 0 && (kRows % InnerRows == 0 || kRows == 1 || kLoc == TileType::Vec),
                "a boxed tile must be made of whole fractals");

  Tile() = default;
  Tile(unsigned rows, unsigned cols, kernscope::Where where = {}) { SetValidShape(rows, cols, where); }
  Tile(unsigned extent, kernscope::Where where = {})
    requires((kValidRows == DYNAMIC) != (kValidCols == DYNAMIC))
  {
    if constexpr (kValidRows == DYNAMIC) {
      SetValidRow(extent, where);
    } else {
      SetValidCol(extent, where);
    }
  }

  static constexpr unsigned GetValidRow()
    requires(kValidRows != DYNAMIC)
  {
    return kValidRows;
  }
  static constexpr unsigned GetValidCol()
    requires(kValidCols != DYNAMIC)
  {
    return kValidCols;
  }
  unsigned GetValidRow() const
    requires(kValidRows == DYNAMIC)
  {
    return RowMaskInternal;
  }
  unsigned GetValidCol() const
    requires(kValidCols == DYNAMIC)
  {
    return ColMaskInternal;
  }

  void SetValidRow(unsigned rows, kernscope::Where where = {}) {
    static_assert(kValidRows == DYNAMIC, "only a dynamic count of valid rows can be set");
    RowMaskInternal = kernscope::tile::valid_extent(rows, kRows, where);
  }
  void SetValidCol(unsigned cols, kernscope::Where where = {}) {
    static_assert(kValidCols == DYNAMIC, "only a dynamic count of valid columns can be set");
    ColMaskInternal = kernscope::tile::valid_extent(cols, kCols, where);
  }
  void SetValidShape(unsigned rows, unsigned cols, kernscope::Where where = {}) {
    SetValidRow(rows, where);
    SetValidCol(cols, where);
  }

  bool GetKAligned() const { return k_aligned_; }
  void SetKAligned(bool aligned) { k_aligned_ = aligned; }

  Element GetValue(uint32_t index) const {
    static_assert(kLoc == TileType::Vec, "the scalar unit reaches only Vec tiles");
    return kernscope::Scalar{kernscope::tile::get_value(view(), index)}.as<Element>();
  }
  void SetValue(uint32_t index, Element value) {
    static_assert(kLoc == TileType::Vec, "the scalar unit reaches only Vec tiles");
    kernscope::tile::set_value(view(), index, kernscope::Scalar::of(value));
  }

  TileDType& data() { return data_; }
  const TileDType& data() const { return data_; }

  void bind(const char* api, uint64_t address, kernscope::Where where) {
    kernscope::uses_core_with<kSpace>();
    const kernscope::tile::Storage storage = kernscope::tile::assign(api, kSpace, address, kBytes, where);
    data_ = reinterpret_cast<Element*>(storage.pointer);
    bounds_ = storage.bounds;
  }

  // A reshape or a subview lies in the tile that it was taken from.
  void bind_within(const kernscope::tile::Storage& whole, uint64_t offset) {
    data_ = reinterpret_cast<Element*>(whole.pointer + offset);
    bounds_ = whole.bounds;
  }

  // A copy, so that the tile's own address never escapes and an optimiser can follow its fields.
  KERNSCOPE_FAST kernscope::tile::View view() const {
    return {&kFormat,
            {reinterpret_cast<uint64_t>(data_), bounds_},
            kValidRows == DYNAMIC ? RowMaskInternal : kValidRows,
            kValidCols == DYNAMIC ? ColMaskInternal : kValidCols,
            k_aligned_};
  }

  unsigned RowMaskInternal = kernscope::tile::kNoExtent;
  unsigned ColMaskInternal = kernscope::tile::kNoExtent;

 private:
  static constexpr kernscope::tile::Format kFormat = {kSpace,          kernscope::dtype_of<Element>,
                                                      sizeof(Element), kRows,
                                                      kCols,           InnerRows,
                                                      InnerCols,       kOuter,
                                                      kInner,          kPad,
                                                      kCompact,        kValidRows,
                                                      kValidCols};

  Element* data_ = nullptr;
  kernscope::tile::Bounds bounds_;
  bool k_aligned_ = false;
};

#define KERNSCOPE_CUBE_TILE(Name, loc, outer, inner, box_bytes, compact)                                    \
  template <class T, int kRows, int kCols, int kValidRows = kRows, int kValidCols = kCols>                  \
  using Name = Tile<TileType::loc, T, kRows, kCols, BLayout::outer, kValidRows, kValidCols, SLayout::inner, \
                    TileConfig::box_bytes, PadValue::Null, CompactMode::compact>

KERNSCOPE_CUBE_TILE(TileLeft, Left, RowMajor, RowMajor, fractalABSize, Null);
KERNSCOPE_CUBE_TILE(TileLeftCompact, Left, RowMajor, RowMajor, fractalABSize, Normal);
KERNSCOPE_CUBE_TILE(TileRight, Right, RowMajor, ColMajor, fractalABSize, Null);
KERNSCOPE_CUBE_TILE(TileRightCompact, Right, RowMajor, ColMajor, fractalABSize, Normal);
KERNSCOPE_CUBE_TILE(TileAcc, Acc, ColMajor, RowMajor, fractalCSize, Null);
KERNSCOPE_CUBE_TILE(TileAccCompact, Acc, ColMajor, RowMajor, fractalCSize, Normal);
#undef KERNSCOPE_CUBE_TILE

template <class T>
inline constexpr bool is_tile_data_v = requires { T::Loc, T::SFractal; };

}  // namespace pto

namespace kernscope::tile {

template <class T>
concept AnyTile = pto::is_tile_data_v<T>;
template <class T>
concept AnyGlobal = pto::is_global_data_v<T>;

}  // namespace kernscope::tile
