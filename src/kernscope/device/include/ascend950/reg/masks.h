// Making and combining masks.
#pragma once

#include "abi/reg/masks.h"
#include "ascend950/reg/types.h"

namespace AscendC::Reg {
enum class MaskPattern { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };
}

namespace kernscope::reg {

template <uint32_t kElement, AscendC::Reg::MaskPattern kPattern>
KERNSCOPE_THIN Mask patterned_mask() {
  using AscendC::Reg::MaskPattern;
  constexpr uint32_t kAll = kRegisterBytes / kElement;
  constexpr uint32_t kCounts[] = {kAll, 1, 2, 3, 4, 8, 16, 32, 64, 128, kAll, kAll, kAll / 2, kAll / 4, 0, 0};
  constexpr uint32_t kCount = kCounts[static_cast<int>(kPattern)];
  return make_mask(kElement, kCount, kPattern == MaskPattern::M3 ? 3 : kPattern == MaskPattern::M4 ? 4 : 1);
}

// With two registers, a mask is made for the halves that each holds.
template <class T, int kRegisters>
inline constexpr uint32_t kMaskElement =
    sizeof(T) == 8 || std::is_same_v<T, complex32> ? sizeof(T) / kRegisters : sizeof(T);

}  // namespace kernscope::reg

namespace AscendC::Reg {

template <class T, MaskPattern kPattern = MaskPattern::ALL, const RegTrait& kTrait = RegTraitNumOne>
KERNSCOPE_THIN MaskReg CreateMask() {
  return kernscope::reg::patterned_mask<kernscope::reg::kMaskElement<T, kTrait.REG_NUM>, kPattern>();
}

template <class T, const RegTrait& kTrait = RegTraitNumOne>
KERNSCOPE_THIN MaskReg UpdateMask(uint32_t& scalarValue) {
  return kernscope::reg::next_mask(kernscope::reg::kMaskElement<T, kTrait.REG_NUM>, scalarValue);
}

template <class T>
KERNSCOPE_THIN MaskReg MoveMask() {
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "`MoveMask` is for elements of 16 or 32 bits");
  return kernscope::reg::mask_from_vector_mask("MoveMask", sizeof(T));
}

template <class T = DefaultType, int16_t kOffset, class U>
KERNSCOPE_THIN void MaskGenWithRegTensor(MaskReg& dst, U& srcReg) {
  constexpr int kElement = sizeof(typename U::ActualT);
  static_assert(kElement == 2 || kElement == 4, "`MaskGenWithRegTensor` is for elements of 16 or 32 bits");
  static_assert(kOffset >= 0 && kOffset < 8 * kElement, "the offset lies outside the register");
  kernscope::reg::mask_from_register("MaskGenWithRegTensor", dst, srcReg.reg[0], kElement, kOffset);
}

// Each call has a new name and an old one.
#define KERNSCOPE_MASK_OF_ONE(Name, op)                                                    \
  KERNSCOPE_THIN inline void Name(MaskReg& dst, MaskReg& src, MaskReg& mask) {             \
    kernscope::reg::combine_masks(#Name, kernscope::reg::MaskOp::op, dst, src, src, mask); \
  }
#define KERNSCOPE_MASK_OF_TWO(Name, op)                                                        \
  KERNSCOPE_THIN inline void Name(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask) { \
    kernscope::reg::combine_masks(#Name, kernscope::reg::MaskOp::op, dst, src0, src1, mask);   \
  }
#define KERNSCOPE_MASK_HALF(Name, routine)                                   \
  template <HighLowPart kPart = HighLowPart::LOWEST>                         \
  KERNSCOPE_THIN void Name(MaskReg& dst, MaskReg& src) {                     \
    kernscope::reg::routine(#Name, dst, src, kPart == HighLowPart::HIGHEST); \
  }
#define KERNSCOPE_MASK_PAIR(Name, routine)                                               \
  template <class T>                                                                     \
  KERNSCOPE_THIN void Name(MaskReg& dst0, MaskReg& dst1, MaskReg& src0, MaskReg& src1) { \
    kernscope::reg::routine(#Name, dst0, dst1, src0, src1, sizeof(T));                   \
  }

KERNSCOPE_THIN inline void Move(MaskReg& dst, MaskReg& src) { dst = src; }
KERNSCOPE_THIN inline void MaskMov(MaskReg& dst, MaskReg& src) { dst = src; }
KERNSCOPE_MASK_OF_ONE(Move, Move)
KERNSCOPE_MASK_OF_ONE(MaskMov, Move)
KERNSCOPE_MASK_OF_ONE(Not, Not)
KERNSCOPE_MASK_OF_ONE(MaskNot, Not)
KERNSCOPE_MASK_OF_TWO(And, And)
KERNSCOPE_MASK_OF_TWO(MaskAnd, And)
KERNSCOPE_MASK_OF_TWO(Or, Or)
KERNSCOPE_MASK_OF_TWO(MaskOr, Or)
KERNSCOPE_MASK_OF_TWO(Xor, Xor)
KERNSCOPE_MASK_OF_TWO(MaskXor, Xor)
KERNSCOPE_MASK_OF_TWO(Select, Select)
KERNSCOPE_MASK_OF_TWO(MaskSel, Select)
KERNSCOPE_MASK_HALF(Pack, pack_mask)
KERNSCOPE_MASK_HALF(MaskPack, pack_mask)
KERNSCOPE_MASK_HALF(UnPack, unpack_mask)
KERNSCOPE_MASK_HALF(MaskUnPack, unpack_mask)
KERNSCOPE_MASK_PAIR(Interleave, interleave_masks)
KERNSCOPE_MASK_PAIR(MaskInterleave, interleave_masks)
KERNSCOPE_MASK_PAIR(DeInterleave, deinterleave_masks)
KERNSCOPE_MASK_PAIR(MaskDeInterleave, deinterleave_masks)

#undef KERNSCOPE_MASK_OF_ONE
#undef KERNSCOPE_MASK_OF_TWO
#undef KERNSCOPE_MASK_HALF
#undef KERNSCOPE_MASK_PAIR

}  // namespace AscendC::Reg
