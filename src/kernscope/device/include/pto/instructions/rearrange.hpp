// PTO: sequences, transposes, gathers, scatters and sorts.
#pragma once

#include "pto/common/event.hpp"
#include "pto/common/pto_tile.hpp"

namespace pto {

// clang-format off
template <class Dst, class T, int kDescending>
RecordEvent TCI(Dst& dst, T start, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, sequence(dst.view(), kernscope::Scalar::of<typename Dst::DType>(start), kDescending))

template <class Dst, class Tmp, class T, int kDescending>
RecordEvent TCI(Dst& dst, T start, Tmp& tmp, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, sequence(dst.view(), kernscope::Scalar::of<typename Dst::DType>(start), kDescending, tmp.view()))

template <class Dst, int kUpper>
RecordEvent TTRI(Dst& dst, int diagonal, detail::Awaitable auto&... events) KERNSCOPE_AFTER(events, triangle(dst.view(), kUpper, diagonal))

template <class Dst, class Src, class Tmp>
RecordEvent TTRANS(Dst& dst, Src& src, Tmp& tmp, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, transpose(dst.view(), src.view(), tmp.view()))

template <class Dst, class Src0, class Src1>
RecordEvent TCONCAT(Dst& dst, Src0& src0, Src1& src1, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, concatenate(dst.view(), src0.view(), src1.view()))

template <class Dst, class Src, kernscope::tile::AnyTile Indices, class Tmp>
RecordEvent TGATHER(Dst& dst, Src& src, Indices& indices, Tmp& tmp, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, gather(dst.view(), src.view(), indices.view(), tmp.view()))

template <class Dst, class Src, MaskPattern kPattern = MaskPattern::P1111, GatherAxis kAxis = GatherAxis::GATHER_ROW>
RecordEvent TGATHER(Dst& dst, Src& src, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, gather_pattern(dst.view(), src.view(), kPattern, kAxis == GatherAxis::GATHER_COL))

template <class Dst, class Src, kernscope::tile::AnyTile Indices>
RecordEvent TSCATTER(Dst& dst, Src& src, Indices& indices, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, scatter(dst.view(), src.view(), indices.view()))

template <class Dst, class Src, class Indices>
RecordEvent TSORT32(Dst& dst, Src& src, Indices& indices, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, sort32(dst.view(), src.view(), indices.view()))

template <class Dst, class Src, class Indices, kernscope::tile::AnyTile Tmp>
RecordEvent TSORT32(Dst& dst, Src& src, Indices& indices, Tmp& tmp, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, sort32(dst.view(), src.view(), indices.view(), tmp.view()))

template <class Dst, class Src>
RecordEvent TMRGSORT(Dst& dst, Src& src, uint32_t block, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, merge_blocks(dst.view(), src.view(), block))

template <class Dst, class Tmp, class A, class B, bool kUntilExhausted>
RecordEvent TMRGSORT(Dst& dst, MrgSortExecutedNumList& taken, Tmp& tmp, A& a, B& b, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, merge_lists(dst.view(), tmp.view(), {a.view(), b.view()}, kUntilExhausted, taken))

template <class Dst, class Tmp, class A, class B, class C, bool kUntilExhausted>
RecordEvent TMRGSORT(Dst& dst, MrgSortExecutedNumList& taken, Tmp& tmp, A& a, B& b, C& c, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, merge_lists(dst.view(), tmp.view(), {a.view(), b.view(), c.view()}, kUntilExhausted, taken))

template <class Dst, class Tmp, class A, class B, class C, class D, bool kUntilExhausted>
RecordEvent TMRGSORT(Dst& dst, MrgSortExecutedNumList& taken, Tmp& tmp, A& a, B& b, C& c, D& d, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, merge_lists(dst.view(), tmp.view(), {a.view(), b.view(), c.view(), d.view()}, kUntilExhausted, taken))
    // clang-format on

    template <class... Lists>
    constexpr int GETMRGSORTTMPSIZE() {
  return (Lists::Cols + ...);
}

}  // namespace pto
