// Scaffolding for tests/formulas.py: `a`, `b`, `z` and `tmp` are 16 x 128 tiles; `column` and `row` lie over `b`, and
// `z_column` and `z_row` over `z`.
#pragma once

#include "kernel_operator.h"
#include "pto/pto-inst.hpp"

using namespace pto;

#define KERNEL __global__ __vector__

template <class T, int kRows = 16, int kCols = 128, BLayout kLayout = BLayout::RowMajor>
using Vec = Tile<TileType::Vec, T, kRows, kCols, kLayout>;
template <class T>
using Whole = GlobalTensor<T, Shape<1, 1, 1, 16, 128>, Stride<1, 1, 1, 128, 1>>;

template <class T>
T at(int address) {
  T tile;
  TASSIGN(tile, address);
  return tile;
}

template <class T, class R>
struct Tiles {
  Vec<T> a = at<Vec<T>>(0), b = at<Vec<T>>(0x4000), tmp = at<Vec<T>>(0xc000);
  Vec<R> z = at<Vec<R>>(0x8000);
  Vec<T, 16, 1, BLayout::ColMajor> column = at<decltype(column)>(0x4000);
  Vec<T, 1> row = at<decltype(row)>(0x4000);
  Vec<R, 16, 1, BLayout::ColMajor> z_column = at<decltype(z_column)>(0x8000);
  Vec<R, 1> z_row = at<decltype(z_row)>(0x8000);
  Whole<R> result;

  Tiles(GM_ADDR first, GM_ADDR second, GM_ADDR out) : result((R*)out) {
    Whole<T> from_a((T*)first), from_b((T*)second);
    TLOAD(a, from_a);
    TLOAD(b, from_b);
    TLOAD(z, result);
    pipe_barrier(PIPE_ALL);
  }
  ~Tiles() {
    pipe_barrier(PIPE_ALL);
    TSTORE(result, z);
  }
};

#define ON_CHIP(From, To, ...)                                         \
  {                                                                    \
    using T = From;                                                    \
    using R = To;                                                      \
    Tiles<T, R> tiles(first, second, result);                          \
    auto& [a, b, tmp, z, column, row, z_column, z_row, whole] = tiles; \
    __VA_ARGS__                                                        \
  }
