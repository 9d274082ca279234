// The compiler's own names for loads and stores. An offset is in elements; with `POST_UPDATE` it moves the pointer on
// afterwards.
#pragma once

#include "ascend950/reg/aligned.h"
#include "ascend950/reg/indexed.h"
#include "ascend950/reg/raw_masks.h"
#include "ascend950/reg/unaligned.h"

#define KERNSCOPE_NAME(name, value) inline constexpr kernscope::reg::Choice<AscendC::Reg::value> name;
KERNSCOPE_NAME(NORM, LoadDist::DIST_NORM)
KERNSCOPE_NAME(BLK, LoadDist::DIST_BLK)
KERNSCOPE_NAME(UNPK4_B8, LoadDist::DIST_UNPACK4_B8)
KERNSCOPE_NAME(BRC_B8, LoadDist::DIST_BRC_B8)
KERNSCOPE_NAME(BRC_B16, LoadDist::DIST_BRC_B16)
KERNSCOPE_NAME(BRC_B32, LoadDist::DIST_BRC_B32)
KERNSCOPE_NAME(US_B8, LoadDist::DIST_US_B8)
KERNSCOPE_NAME(US_B16, LoadDist::DIST_US_B16)
KERNSCOPE_NAME(DS_B8, LoadDist::DIST_DS_B8)
KERNSCOPE_NAME(DS_B16, LoadDist::DIST_DS_B16)
KERNSCOPE_NAME(UNPK_B8, LoadDist::DIST_UNPACK_B8)
KERNSCOPE_NAME(UNPK_B16, LoadDist::DIST_UNPACK_B16)
KERNSCOPE_NAME(UNPK_B32, LoadDist::DIST_UNPACK_B32)
KERNSCOPE_NAME(E2B_B16, LoadDist::DIST_E2B_B16)
KERNSCOPE_NAME(E2B_B32, LoadDist::DIST_E2B_B32)
KERNSCOPE_NAME(DINTLV_B8, LoadDist::DIST_DINTLV_B8)
KERNSCOPE_NAME(DINTLV_B16, LoadDist::DIST_DINTLV_B16)
KERNSCOPE_NAME(DINTLV_B32, LoadDist::DIST_DINTLV_B32)
KERNSCOPE_NAME(NORM_B8, StoreDist::DIST_NORM_B8)
KERNSCOPE_NAME(NORM_B16, StoreDist::DIST_NORM_B16)
KERNSCOPE_NAME(NORM_B32, StoreDist::DIST_NORM_B32)
KERNSCOPE_NAME(ONEPT_B8, StoreDist::DIST_FIRST_ELEMENT_B8)
KERNSCOPE_NAME(ONEPT_B16, StoreDist::DIST_FIRST_ELEMENT_B16)
KERNSCOPE_NAME(ONEPT_B32, StoreDist::DIST_FIRST_ELEMENT_B32)
KERNSCOPE_NAME(PK_B16, StoreDist::DIST_PACK_B16)
KERNSCOPE_NAME(PK_B32, StoreDist::DIST_PACK_B32)
KERNSCOPE_NAME(PK_B64, StoreDist::DIST_PACK_B64)
KERNSCOPE_NAME(PK4_B32, StoreDist::DIST_PACK4_B32)
KERNSCOPE_NAME(INTLV_B8, StoreDist::DIST_INTLV_B8)
KERNSCOPE_NAME(INTLV_B16, StoreDist::DIST_INTLV_B16)
KERNSCOPE_NAME(INTLV_B32, StoreDist::DIST_INTLV_B32)
#undef KERNSCOPE_NAME

namespace kernscope::reg {

using PostUpdate = Choice<AscendC::Reg::PostLiteral::POST_MODE_UPDATE>;

template <class T>
KERNSCOPE_FAST Address then_advance(T*& pointer, int32_t elements) {
  return step<AscendC::Reg::PostLiteral::POST_MODE_UPDATE>(pointer, bytes_in<T>(elements));
}

}  // namespace kernscope::reg

template <class U, class T, AscendC::Reg::LoadDist kDist>
KERNSCOPE_THIN void vlds(U& dst, T* base, int32_t offset, kernscope::reg::Choice<kDist>) {
  kernscope::reg::load_one<kDist, T>("vlds", dst, base + offset);
}

template <class U, class T, AscendC::Reg::LoadDist kDist>
KERNSCOPE_THIN void vlds(U& dst, T*& base, int32_t offset, kernscope::reg::Choice<kDist>, kernscope::reg::PostUpdate) {
  kernscope::reg::load_one<kDist, T>("vlds", dst, kernscope::reg::then_advance(base, offset));
}

template <class U, class T, AscendC::Reg::LoadDist kDist>
KERNSCOPE_THIN void vlds(U& even, U& odd, T* base, int32_t offset, kernscope::reg::Choice<kDist>) {
  kernscope::reg::load_two<kDist, T>("vlds", even, odd, base + offset);
}

template <class U, class T, AscendC::Reg::LoadDist kDist>
KERNSCOPE_THIN void vlds(U& even, U& odd, T*& base, int32_t offset, kernscope::reg::Choice<kDist>,
                         kernscope::reg::PostUpdate) {
  kernscope::reg::load_two<kDist, T>("vlds", even, odd, kernscope::reg::then_advance(base, offset));
}

template <class U, class T, AscendC::Reg::StoreDist kDist>
KERNSCOPE_THIN void vsts(U& src, T* base, int32_t offset, kernscope::reg::Choice<kDist>, const vector_bool& mask) {
  kernscope::reg::store_one<kDist, T>("vsts", base + offset, src, mask);
}

template <class U, class T, AscendC::Reg::StoreDist kDist>
KERNSCOPE_THIN void vsts(U& src, T*& base, int32_t offset, kernscope::reg::Choice<kDist>, const vector_bool& mask,
                         kernscope::reg::PostUpdate) {
  kernscope::reg::store_one<kDist, T>("vsts", kernscope::reg::then_advance(base, offset), src, mask);
}

template <class U, class T, AscendC::Reg::StoreDist kDist>
KERNSCOPE_THIN void vsts(U& even, U& odd, T* base, int32_t offset, kernscope::reg::Choice<kDist>,
                         const vector_bool& mask) {
  kernscope::reg::store_two<kDist, T>("vsts", base + offset, even, odd, mask);
}

template <class T>
KERNSCOPE_THIN void vldas(vector_align& carry, T* from) {
  kernscope::reg::prime_unaligned("vldas", carry, from, sizeof(T));
}

template <class U, class T>
KERNSCOPE_THIN void vldus(U& dst, vector_align& carry, T* from) {
  kernscope::reg::load_from<T>("vldus", dst, &carry, from, UINT64_MAX);
}

template <class U, class T>
KERNSCOPE_THIN void vldus(U& dst, vector_align& carry, T*& from, uint32_t stride, kernscope::reg::PostUpdate) {
  kernscope::reg::load_from<T>("vldus", dst, &carry, kernscope::reg::then_advance(from, stride), stride * sizeof(T));
}

template <class U, class T>
KERNSCOPE_THIN void vstus(vector_align& carry, uint32_t count, U& src, T*& to, kernscope::reg::PostUpdate) {
  kernscope::reg::store_to<T>("vstus", kernscope::reg::then_advance(to, count), src, &carry, count);
}

template <class T>
KERNSCOPE_THIN void vstas(vector_align& carry, T* end, int32_t offset) {
  kernscope::reg::flush_unaligned("vstas", end + offset, carry);
}

template <class T>
KERNSCOPE_THIN void vstas(vector_align& carry, T*& end, int32_t offset, kernscope::reg::PostUpdate) {
  kernscope::reg::flush_unaligned("vstas", kernscope::reg::then_advance(end, offset), carry);
}

template <class U, class T, class Index>
KERNSCOPE_THIN void vgather2(U& dst, T* base, Index& index, const vector_bool& mask) {
  kernscope::reg::gather_elements("vgather2", kernscope::reg::first_of(dst), nullptr, base,
                                  kernscope::reg::first_of(index), mask, kernscope::reg::kIndexedLayout<T, Index>);
}

template <class U, class T, class Index>
KERNSCOPE_THIN void vscatter(U& src, T* base, Index& index, const vector_bool& mask) {
  kernscope::reg::scatter_elements("vscatter", base, kernscope::reg::first_of(src), nullptr,
                                   kernscope::reg::first_of(index), mask, kernscope::reg::kIndexedLayout<T, Index>);
}
