// Scaffolding for tests/formulas.py with PTO's cube tiles. `a`, `b` and `z` are 32 x 32 matrices in GM. A cube core has
// the first two in `a1` and `b1`, and in `left` and `right`. A vector core runs only what follows `ON_VECTOR`.
#pragma once

#include "kernel_operator.h"
#include "pto/pto-inst.hpp"

using namespace pto;

#define KERNEL __global__ __mix__(1, 1)

template <class T, int kRows = 32, int kCols = 32>
using Whole = GlobalTensor<T, Shape<1, 1, 1, kRows, kCols>, Stride<1, 1, 1, kCols, 1>>;
template <class T, int kRows = 32, int kCols = 32>
using Staged = Tile<TileType::Mat, T, kRows, kCols, BLayout::ColMajor, kRows, kCols, SLayout::RowMajor>;
template <TileType kType, class T, int kCols = 32>
using Line = Tile<kType, T, 1, kCols>;

template <class T>
T at(int address) {
  T tile;
  TASSIGN(tile, address);
  return tile;
}

template <class T, class R>
struct Tiles {
  using Sum = std::conditional_t<std::is_integral_v<T>, int32_t, float>;

  Whole<T> a, b;
  Whole<R> z;
  Staged<T> a1 = at<Staged<T>>(0), b1 = at<Staged<T>>(0x2000);
  TileLeft<T, 32, 32> left = at<decltype(left)>(0);
  TileRight<T, 32, 32> right = at<decltype(right)>(0);
  TileAcc<Sum, 32, 32> sums = at<decltype(sums)>(0);

  Tiles(GM_ADDR first, GM_ADDR second, GM_ADDR result) : a((T*)first), b((T*)second), z((R*)result) {
    TLOAD(a1, a);
    TLOAD(b1, b);
    pipe_barrier(PIPE_ALL);
    TMOV(left, a1);
    TMOV(right, b1);
    pipe_barrier(PIPE_ALL);
  }

  // The same scale for each column.
  Line<TileType::Scaling, uint64_t> scales(float factor) {
    auto words = at<Line<TileType::Mat, uint32_t, 64>>(0x8000);
    TEXPANDS(words, std::bit_cast<uint32_t>(factor));
    pipe_barrier(PIPE_ALL);
    auto staged = at<Line<TileType::Mat, uint64_t>>(0x8000);
    auto table = at<Line<TileType::Scaling, uint64_t>>(0);
    TMOV(table, staged);
    pipe_barrier(PIPE_ALL);
    return table;
  }
};

#define ON_VECTOR \
  }               \
  else {

#define ON_CHIP(From, To, ...)                            \
  {                                                       \
    using T = From;                                       \
    using R = To;                                         \
    if ASCEND_IS_AIC {                                    \
      Tiles<T, R> tiles(first, second, result);           \
      auto& [a, b, z, a1, b1, left, right, sums] = tiles; \
      __VA_ARGS__                                         \
    }                                                     \
  }
