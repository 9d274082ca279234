// PTO: sequences, transposes, gathers, scatters and sorts.
#pragma once

#include "pto/common/event.hpp"
#include "pto/common/pto_tile.hpp"

namespace pto {

// clang-format off
template <class Dst, class T, int kDescending>
RecordEvent TCI(Dst& dst, T start, KERNSCOPE_AWAITS)
KERNSCOPE_AFTER_EVENTS(sequence(dst.view(), kernscope::Scalar::of<typename Dst::DType>(start), kDescending))

template <class Dst, class Tmp, class T, int kDescending>
RecordEvent TCI(Dst& dst, T start, Tmp& tmp, KERNSCOPE_AWAITS)
KERNSCOPE_AFTER_EVENTS(sequence(dst.view(), kernscope::Scalar::of<typename Dst::DType>(start), kDescending, tmp.view()))

template <class Dst, int kUpper>
RecordEvent TTRI(Dst& dst, int diagonal, KERNSCOPE_AWAITS) KERNSCOPE_AFTER_EVENTS(triangle(dst.view(), kUpper, diagonal))

template <class Dst, class Src, class Tmp>
RecordEvent TTRANS(Dst& dst, Src& src, Tmp& tmp, KERNSCOPE_AWAITS)
KERNSCOPE_AFTER_EVENTS(transpose(dst.view(), src.view(), tmp.view()))

template <class Dst, class Src0, class Src1>
RecordEvent TCONCAT(Dst& dst, Src0& src0, Src1& src1, KERNSCOPE_AWAITS)
KERNSCOPE_AFTER_EVENTS(concatenate(dst.view(), src0.view(), src1.view()))

template <class Dst, class Src, kernscope::tile::AnyTile Indices, class Tmp>
RecordEvent TGATHER(Dst& dst, Src& src, Indices& indices, Tmp& tmp, KERNSCOPE_AWAITS)
KERNSCOPE_AFTER_EVENTS(gather(dst.view(), src.view(), indices.view(), tmp.view()))

template <class Dst, class Src, MaskPattern kPattern = MaskPattern::P1111, GatherAxis kAxis = GatherAxis::GATHER_ROW>
RecordEvent TGATHER(Dst& dst, Src& src, KERNSCOPE_AWAITS)
KERNSCOPE_AFTER_EVENTS(gather_pattern(dst.view(), src.view(), kPattern, kAxis == GatherAxis::GATHER_COL))

template <class Dst, class Src, kernscope::tile::AnyTile Indices>
RecordEvent TSCATTER(Dst& dst, Src& src, Indices& indices, KERNSCOPE_AWAITS)
KERNSCOPE_AFTER_EVENTS(scatter(dst.view(), src.view(), indices.view()))

template <class Dst, class Src, class Indices>
RecordEvent TSORT32(Dst& dst, Src& src, Indices& indices, KERNSCOPE_AWAITS)
KERNSCOPE_AFTER_EVENTS(sort32(dst.view(), src.view(), indices.view()))

template <class Dst, class Src, class Indices, kernscope::tile::AnyTile Tmp>
RecordEvent TSORT32(Dst& dst, Src& src, Indices& indices, Tmp& tmp, KERNSCOPE_AWAITS)
KERNSCOPE_AFTER_EVENTS(sort32(dst.view(), src.view(), indices.view(), tmp.view()))

template <class Dst, class Src>
RecordEvent TMRGSORT(Dst& dst, Src& src, uint32_t block, KERNSCOPE_AWAITS)
KERNSCOPE_AFTER_EVENTS(merge_blocks(dst.view(), src.view(), block))

template <class Dst, class Tmp, class A, class B, bool kUntilExhausted>
RecordEvent TMRGSORT(Dst& dst, MrgSortExecutedNumList& taken, Tmp& tmp, A& a, B& b, KERNSCOPE_AWAITS)
KERNSCOPE_AFTER_EVENTS(merge_lists(dst.view(), tmp.view(), {a.view(), b.view()}, kUntilExhausted, taken))

template <class Dst, class Tmp, class A, class B, class C, bool kUntilExhausted>
RecordEvent TMRGSORT(Dst& dst, MrgSortExecutedNumList& taken, Tmp& tmp, A& a, B& b, C& c, KERNSCOPE_AWAITS)
KERNSCOPE_AFTER_EVENTS(merge_lists(dst.view(), tmp.view(), {a.view(), b.view(), c.view()}, kUntilExhausted, taken))

template <class Dst, class Tmp, class A, class B, class C, class D, bool kUntilExhausted>
RecordEvent TMRGSORT(Dst& dst, MrgSortExecutedNumList& taken, Tmp& tmp, A& a, B& b, C& c, D& d, KERNSCOPE_AWAITS)
KERNSCOPE_AFTER_EVENTS(merge_lists(dst.view(), tmp.view(), {a.view(), b.view(), c.view(), d.view()}, kUntilExhausted, taken))
    // clang-format on

    template <class... Lists>
    constexpr int GETMRGSORTTMPSIZE() {
  return (Lists::Cols + ...);
}

}  // namespace pto
