// A PTO of three instructions, with the names that kernscope looks for.
#pragma once

#include <cstdint>

namespace pto {

enum class TileType { Vec, Mat };
enum class CompactMode { Null, Normal };
struct int4b_t {};

template <TileType Loc, class Element, int Rows, int Cols, int ValidRows = Rows, CompactMode Mode = CompactMode::Null>
struct Tile {
  using DType = Element;
  using TileDType = __ubuf__ Element*;
  static constexpr int ValidRow = ValidRows, ValidCol = Cols;
  static constexpr CompactMode Compact = Mode;
  static constexpr int kBlocks = Rows * Cols * sizeof(Element) / 32;

  [aicore] void assignData(TileDType data) { data_ = data; }

  TileDType data_;
};

template <class T>
[aicore] void TASSIGN(T& tile, uint64_t offset) {
  tile.assignData(reinterpret_cast<typename T::TileDType>(offset));
}

template <class T>
__tf__ [aicore] void TLOAD(T& __out__ tile, __gm__ typename T::DType* from, int blocks = T::kBlocks) {
  copy_gm_to_ubuf(__cce_get_tile_ptr(tile.data_), from, 0, 1, blocks, 0, 0);
}

template <class T>
__tf__ [aicore] void TSTORE(__gm__ typename T::DType* to, T& __in__ tile) {
  copy_ubuf_to_gm(to, __cce_get_tile_ptr(tile.data_), 0, 1, T::kBlocks, 0, 0);
}

}  // namespace pto
