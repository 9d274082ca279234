// Gathers from UB and scatters to it, under their new and old names.
#pragma once

#include "ascend950/reg/addressing.h"

namespace kernscope::reg {

// A byte takes a lane of 16 bits. Of indices in two registers, only the low halves count.
template <class T, class Index>
constexpr IndexedLayout indexed_layout() {
  constexpr uint8_t kLane = sizeof(T) == 1 ? 2 : sizeof(T);
  constexpr uint8_t kIndex = sizeof(typename Index::ActualT) / kRegistersIn<Index>;
  static_assert(kIndex == kLane || (kLane == 8 && kIndex == 4), "the indices must be as wide as the lanes");
  return {sizeof(T), kLane, kIndex};
}

template <class T, class Index>
inline constexpr IndexedLayout kIndexedLayout = indexed_layout<T, Index>();

}  // namespace kernscope::reg

namespace AscendC::Reg {

#define KERNSCOPE_INDEXED(Gather, GatherB, Scatter)                                                               \
  template <class T0 = DefaultType, class T1, class T2 = DefaultType, class Data, class Index>                    \
  KERNSCOPE_THIN void Gather(Data& dstReg, T1* baseAddr, Index& index, MaskReg& mask) {                           \
    kernscope::reg::gather_elements(#Gather, kernscope::reg::first_of(dstReg), kernscope::reg::second_of(dstReg), \
                                    baseAddr, kernscope::reg::first_of(index), mask,                              \
                                    kernscope::reg::kIndexedLayout<T1, Index>);                                   \
  }                                                                                                               \
  template <class T = DefaultType, class Data, class Index>                                                       \
  KERNSCOPE_THIN void GatherB(Data& dstReg, T* baseAddr, Index& index, MaskReg& mask) {                           \
    kernscope::reg::gather_blocks(#GatherB, kernscope::reg::first_of(dstReg), baseAddr,                           \
                                  kernscope::reg::first_of(index), mask);                                         \
  }                                                                                                               \
  template <class T = DefaultType, class U = DefaultType, class Data, class Index>                                \
  KERNSCOPE_THIN void Scatter(T* baseAddr, Data& srcReg, Index& index, MaskReg& mask) {                           \
    kernscope::reg::scatter_elements(#Scatter, baseAddr, kernscope::reg::first_of(srcReg),                        \
                                     kernscope::reg::second_of(srcReg), kernscope::reg::first_of(index), mask,    \
                                     kernscope::reg::kIndexedLayout<T, Index>);                                   \
  }

KERNSCOPE_INDEXED(Gather, GatherB, Scatter)
KERNSCOPE_INDEXED(DataCopyGather, DataCopyGatherB, DataCopyScatter)

#undef KERNSCOPE_INDEXED

}  // namespace AscendC::Reg
