// Conversions between registers, and the arithmetic that is fused with one.
#pragma once

#include "ascend950/reg/operands.h"
#include "ascendc/vector_cast.h"

using int4x2_t = kernscope::int4b_t;
using vector_s4x2 = kernscope::reg::Vector<int4x2_t>;

namespace AscendC::Reg {

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};
inline constexpr CastTrait castTrait = {};

}  // namespace AscendC::Reg

// The library's own traits, which kernels borrow.
namespace AscendC {
inline constexpr Reg::CastTrait layoutZMrgZ = {Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN, Reg::MaskMergeMode::ZEROING,
                                               RoundMode::UNKNOWN};
inline constexpr Reg::CastTrait layoutZMrgZRndR = {Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN,
                                                   Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
inline constexpr Reg::CastTrait LayoutZMrgZRndRSatNS = {Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT,
                                                        Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
}  // namespace AscendC

namespace kernscope::reg {

consteval Conversion conversion_for(Shape to, Shape from, AscendC::Reg::CastTrait trait) {
  using namespace AscendC::Reg;
  const bool named = trait.roundMode != AscendC::RoundMode::UNKNOWN && trait.roundMode != AscendC::RoundMode::CAST_NONE;
  return {to,
          from,
          static_cast<int8_t>(trait.layoutMode),
          named ? static_cast<Rounding>(trait.roundMode) : Rounding::Even,
          trait.satMode == SatMode::SAT,
          trait.mrgMode == MaskMergeMode::MERGING ? Merge::Merging : Merge::Zeroing};
}

}  // namespace kernscope::reg

namespace AscendC::Reg {

template <class T = DefaultType, class U = DefaultType, const CastTrait& trait = castTrait, kernscope::reg::Tensor S,
          kernscope::reg::Tensor V>
KERNSCOPE_THIN void Cast(S& dstReg, V& srcReg, const MaskReg& mask) {
  using namespace kernscope::reg;
  cast("Cast", conversion_for(shape_of<S>, shape_of<V>, trait), dstReg.reg, srcReg.reg, mask);
}

template <class T = DefaultType, RoundMode roundMode = RoundMode::CAST_NONE,
          MaskMergeMode mode = MaskMergeMode::ZEROING, kernscope::reg::Tensor S>
KERNSCOPE_THIN void Truncate(S& dstReg, S& srcReg, const MaskReg& mask) {
  using namespace kernscope::reg;
  round_to_whole("Truncate", conversion_for(shape_of<S>, shape_of<S>, {.mrgMode = mode, .roundMode = roundMode}),
                 dstReg.reg, srcReg.reg, mask);
}

#define KERNSCOPE_REG_EXP_SUB(Name)                                                                             \
  template <class T = DefaultType, class U = DefaultType, RegLayout layout = RegLayout::ZERO,                   \
            MaskMergeMode mode = MaskMergeMode::ZEROING, kernscope::reg::Tensor S, kernscope::reg::Tensor V>    \
  KERNSCOPE_THIN void Name(S& dstReg, V& srcReg0, V& srcReg1, const MaskReg& mask) {                            \
    using namespace kernscope::reg;                                                                             \
    exp_of_difference(#Name, conversion_for(shape_of<S>, shape_of<V>, {.layoutMode = layout, .mrgMode = mode}), \
                      dstReg.reg, srcReg0.reg, srcReg1.reg, mask);                                              \
  }
KERNSCOPE_REG_EXP_SUB(ExpSub)
KERNSCOPE_REG_EXP_SUB(FusedExpSub)

#define KERNSCOPE_REG_MULS_CAST(Name)                                                                                \
  template <class T0 = DefaultType, class T1 = DefaultType, class T2, RegLayout layout = RegLayout::ZERO>            \
  KERNSCOPE_THIN void Name(RegTensor<half>& dstReg, RegTensor<float>& srcReg, T2 scalarValue, const MaskReg& mask) { \
    kernscope::reg::scale_to_half(#Name, static_cast<int8_t>(layout), dstReg.reg, srcReg.reg, scalarValue, mask);    \
  }
KERNSCOPE_REG_MULS_CAST(MulsCast)
KERNSCOPE_REG_MULS_CAST(FusedMulsCast)

}  // namespace AscendC::Reg
