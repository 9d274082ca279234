// Tile instructions on a cube core: a library of their own, so that a vector kernel never waits for it to build.
#pragma once

#include "abi/tiles.h"

namespace kernscope::cube_tile {

using tile::Drain, tile::Global, tile::View;

struct Moves {
  static void load(const char* api, const View& dst, const Global& src);
  static void store(const char* api, const Global& dst, const View& src, pto::AtomicType atomic, const Drain& drain);
  static void move(const View& dst, const View& src, const Drain& drain);
  static void extract(const View& dst, const View& src, uint32_t row, uint32_t col, const Drain& drain);
  static void insert(const View& dst, const View& src, uint32_t row, uint32_t col, const Drain& drain);
  static void fill(const View& dst, Scalar value);
  static void fill_padding(const char* api, const View& dst, const View& src, pto::TFillPadMode mode);
};

struct Product {
  pto::AccPhase phase;
  bool by_vector;
  bool accumulate = false;
  View bias = {};
};
void multiply(const char* api, const View& c, const View& a, const View& b, const Product& product);

}  // namespace kernscope::cube_tile

namespace kernscope::tile {

template <class Tile>
using MovesOf = std::conditional_t<Tile::kSpace == Space::UB, Moves, cube_tile::Moves>;
using cube_tile::multiply;

}  // namespace kernscope::tile
