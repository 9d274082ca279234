// PTO: reductions and broadcasts along rows and columns.
#pragma once

#include "pto/instructions/elementwise.hpp"

// clang-format off
#define KERNSCOPE_BY_ROW(NAME, ...)                  \
  KERNSCOPE_TWO_SOURCES(NAME, by_row, __VA_ARGS__)   \
  KERNSCOPE_TWO_SOURCES_AND_TMP(NAME, by_row, __VA_ARGS__)

#define KERNSCOPE_ROW_REDUCTION(NAME, math)                         \
  template <class Dst, class Src, class Tmp>                        \
  RecordEvent NAME(Dst& dst, Src& src, Tmp& tmp, detail::Awaitable auto&... events)  \
  KERNSCOPE_AFTER(events, reduce_rows(#NAME, kernscope::Op::math, dst.view(), {}, src.view(), tmp.view()))

#define KERNSCOPE_COLUMN_REDUCTION(NAME, math)            \
  template <class Dst, class Src>                         \
  RecordEvent NAME(Dst& dst, Src& src, detail::Awaitable auto&... events)  \
  KERNSCOPE_AFTER(events, reduce_columns(#NAME, kernscope::Op::math, dst.view(), {}, src.view()))

#define KERNSCOPE_INDEX_REDUCTION(NAME, operation, math)                                                         \
  template <class Indices, class Src, class Tmp>                                                                 \
  RecordEvent NAME(Indices& indices, Src& src, Tmp& tmp, detail::Awaitable auto&... events)                                       \
  KERNSCOPE_AFTER(events, operation(#NAME, kernscope::Op::math, {}, indices.view(), src.view(), tmp.view())) \
  template <class Dst, class Indices, class Src, kernscope::tile::AnyTile Tmp>                                   \
  RecordEvent NAME(Dst& dst, Indices& indices, Src& src, Tmp& tmp, detail::Awaitable auto&... events)                             \
  KERNSCOPE_AFTER(events, operation(#NAME, kernscope::Op::math, dst.view(), indices.view(), src.view(), tmp.view()))

namespace pto {

KERNSCOPE_BY_ROW(TROWEXPANDADD, Add)
KERNSCOPE_BY_ROW(TROWEXPANDDIV, Div, DivAlgorithm)
KERNSCOPE_BY_ROW(TROWEXPANDEXPDIF, ExpDif)
KERNSCOPE_BY_ROW(TROWEXPANDMAX, Max)
KERNSCOPE_BY_ROW(TROWEXPANDMIN, Min)
KERNSCOPE_BY_ROW(TROWEXPANDMUL, Mul)
KERNSCOPE_BY_ROW(TROWEXPANDSUB, Sub)

KERNSCOPE_TWO_SOURCES(TCOLEXPANDADD, by_column, Add)
KERNSCOPE_TWO_SOURCES(TCOLEXPANDDIV, by_column, Div, DivAlgorithm)
KERNSCOPE_TWO_SOURCES(TCOLEXPANDEXPDIF, by_column, ExpDif)
KERNSCOPE_TWO_SOURCES(TCOLEXPANDMAX, by_column, Max)
KERNSCOPE_TWO_SOURCES(TCOLEXPANDMIN, by_column, Min)
KERNSCOPE_TWO_SOURCES(TCOLEXPANDMUL, by_column, Mul)
KERNSCOPE_TWO_SOURCES(TCOLEXPANDSUB, by_column, Sub)

KERNSCOPE_ROW_REDUCTION(TROWMAX, Max)
KERNSCOPE_ROW_REDUCTION(TROWMIN, Min)
KERNSCOPE_ROW_REDUCTION(TROWPROD, Mul)
KERNSCOPE_ROW_REDUCTION(TROWSUM, Add)
KERNSCOPE_COLUMN_REDUCTION(TCOLMAX, Max)
KERNSCOPE_COLUMN_REDUCTION(TCOLMIN, Min)
KERNSCOPE_COLUMN_REDUCTION(TCOLPROD, Mul)
KERNSCOPE_COLUMN_REDUCTION(TCOLSUM, Add)
KERNSCOPE_INDEX_REDUCTION(TROWARGMAX, reduce_rows, Max)
KERNSCOPE_INDEX_REDUCTION(TROWARGMIN, reduce_rows, Min)
KERNSCOPE_INDEX_REDUCTION(TCOLARGMAX, reduce_columns, Max)
KERNSCOPE_INDEX_REDUCTION(TCOLARGMIN, reduce_columns, Min)

template <class Dst, class Src, kernscope::tile::AnyTile Tmp>
RecordEvent TCOLSUM(Dst& dst, Src& src, Tmp& tmp, bool pairwise, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, reduce_columns("TCOLSUM", kernscope::Op::Add, dst.view(), {}, src.view(),
                                      pairwise ? tmp.view() : kernscope::tile::View{}))

template <class Dst, class Src>
RecordEvent TROWEXPAND(Dst& dst, Src& src, detail::Awaitable auto&... events) KERNSCOPE_AFTER(events, expand_rows(dst.view(), src.view()))

template <class Dst, class Src>
RecordEvent TCOLEXPAND(Dst& dst, Src& src, detail::Awaitable auto&... events) KERNSCOPE_AFTER(events, expand_columns(dst.view(), src.view()))
// clang-format on

}  // namespace pto
