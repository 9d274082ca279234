// Calls that fill registers, and that move elements between them.
#pragma once

#include "ascend950/reg/operands.h"

namespace AscendC::Reg {

enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class GatherMaskMode { NO_STORE_REG, STORE_REG };

template <class T = DefaultType, class U, kernscope::reg::Tensor S>
KERNSCOPE_THIN void Duplicate(S& dstReg, U scalarValue) {
  using namespace kernscope::reg;
  duplicate("Duplicate", shape_of<S>, Merge::Zeroing, dstReg.reg, scalar_for<typename S::ActualT>(scalarValue),
            nullptr);
}
template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, kernscope::reg::Number U,
          kernscope::reg::Tensor S>
KERNSCOPE_THIN void Duplicate(S& dstReg, U scalarValue, const MaskReg& mask) {
  using namespace kernscope::reg;
  duplicate("Duplicate", shape_of<S>, merge_of<mode>, dstReg.reg, scalar_for<typename S::ActualT>(scalarValue), &mask);
}
template <class T = DefaultType, HighLowPart pos = HighLowPart::LOWEST, MaskMergeMode mode = MaskMergeMode::ZEROING,
          kernscope::reg::Tensor S>
KERNSCOPE_THIN void Duplicate(S& dstReg, S& srcReg, const MaskReg& mask) {
  using namespace kernscope::reg;
  duplicate_lane("Duplicate", shape_of<S>, merge_of<mode>, dstReg.reg, srcReg.reg, pos == HighLowPart::HIGHEST, mask);
}

template <class T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, class U, kernscope::reg::Tensor S>
KERNSCOPE_THIN void Arange(S& dstReg, U scalarValue) {
  using namespace kernscope::reg;
  arange("Arange", shape_of<S>, dstReg.reg, scalar_for<typename S::ActualT>(scalarValue),
         order == IndexOrder::DECREASE_ORDER);
}

#define KERNSCOPE_REG_MOVE(Name)                                                                          \
  template <class T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, kernscope::reg::Tensor U> \
  KERNSCOPE_THIN void Name(U& dstReg, U& srcReg, const MaskReg& mask) {                                   \
    using namespace kernscope::reg;                                                                       \
    copy_lanes(#Name, shape_of<U>, merge_of<mode>, dstReg.reg, srcReg.reg, &mask);                        \
  }                                                                                                       \
  template <class T = DefaultType, kernscope::reg::Tensor U>                                              \
  KERNSCOPE_THIN void Name(U& dstReg, U& srcReg) {                                                        \
    using namespace kernscope::reg;                                                                       \
    copy_lanes(#Name, shape_of<U>, Merge::Zeroing, dstReg.reg, srcReg.reg, nullptr);                      \
  }
KERNSCOPE_REG_MOVE(Move)
KERNSCOPE_REG_MOVE(Copy)

template <class T = DefaultType, kernscope::reg::Tensor U>
KERNSCOPE_THIN void Select(U& dstReg, U& srcReg0, U& srcReg1, const MaskReg& mask) {
  using namespace kernscope::reg;
  select_lanes("Select", shape_of<U>, dstReg.reg, srcReg0.reg, srcReg1.reg, mask);
}

template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST,
          kernscope::reg::Tensor S, kernscope::reg::Tensor V>
KERNSCOPE_THIN void Pack(S& dstReg, V& srcReg) {
  using namespace kernscope::reg;
  static_assert(2 * sizeof(typename S::ActualT) == sizeof(typename V::ActualT), "`Pack` halves each element");
  pack("Pack", shape_of<V>, part == HighLowPart::HIGHEST, dstReg.reg, srcReg.reg);
}
template <class T = DefaultType, class U = DefaultType, HighLowPart part = HighLowPart::LOWEST,
          kernscope::reg::Tensor S, kernscope::reg::Tensor V>
KERNSCOPE_THIN void UnPack(S& dstReg, V& srcReg) {
  using namespace kernscope::reg;
  static_assert(sizeof(typename S::ActualT) == 2 * sizeof(typename V::ActualT), "`UnPack` doubles each element");
  unpack("UnPack", shape_of<S>, part == HighLowPart::HIGHEST, dstReg.reg, srcReg.reg);
}

template <class T = DefaultType, kernscope::reg::Tensor U>
KERNSCOPE_THIN void Interleave(U& dstReg0, U& dstReg1, U& srcReg0, U& srcReg1) {
  using namespace kernscope::reg;
  interleave("Interleave", shape_of<U>, dstReg0.reg, dstReg1.reg, srcReg0.reg, srcReg1.reg);
}
template <class T = DefaultType, kernscope::reg::Tensor U>
KERNSCOPE_THIN void DeInterleave(U& dstReg0, U& dstReg1, U& srcReg0, U& srcReg1) {
  using namespace kernscope::reg;
  deinterleave("DeInterleave", shape_of<U>, dstReg0.reg, dstReg1.reg, srcReg0.reg, srcReg1.reg);
}

#define KERNSCOPE_REG_SQUEEZE(Name, Reverse)                                                                     \
  template <class T = DefaultType, GatherMaskMode mode = GatherMaskMode::NO_STORE_REG, kernscope::reg::Tensor U> \
  KERNSCOPE_THIN void Name(U& dstReg, U& srcReg, const MaskReg& mask) {                                          \
    using namespace kernscope::reg;                                                                              \
    squeeze(#Name, shape_of<U>, mode == GatherMaskMode::STORE_REG, dstReg.reg, srcReg.reg, mask);                \
  }                                                                                                              \
  template <class T = DefaultType, kernscope::reg::Tensor U>                                                     \
  KERNSCOPE_THIN void Reverse(U& dstReg, const MaskReg& mask) {                                                  \
    using namespace kernscope::reg;                                                                              \
    unsqueeze(#Reverse, shape_of<U>, dstReg.reg, mask);                                                          \
  }
KERNSCOPE_REG_SQUEEZE(Squeeze, Unsqueeze)
KERNSCOPE_REG_SQUEEZE(GatherMask, PrefixSum)

template <class T = DefaultType, class U = DefaultType, kernscope::reg::Tensor S, kernscope::reg::Tensor V>
KERNSCOPE_THIN void Gather(S& dstReg, S& srcReg, V& indexReg) {
  using namespace kernscope::reg;
  static_assert(sizeof(typename S::ActualT) == sizeof(typename V::ActualT), "indices are as wide as the elements");
  gather_lanes("Gather", shape_of<S>, dstReg.reg, srcReg.reg, indexReg.reg);
}

}  // namespace AscendC::Reg
