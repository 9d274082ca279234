// The compiler's own names for the instructions on masks, and for barriers.
#pragma once

#include "ascend950/reg/addressing.h"
#include "ascend950/reg/function.h"
#include "ascend950/reg/masks.h"

namespace kernscope::reg {

template <auto kValue>
struct Choice {};
template <AscendC::Reg::MemType kEarlier, AscendC::Reg::MemType kLater>
struct BarrierChoice {};

}  // namespace kernscope::reg

inline constexpr kernscope::reg::Choice<AscendC::Reg::PostLiteral::POST_MODE_UPDATE> POST_UPDATE;

#define KERNSCOPE_PATTERN(name) inline constexpr kernscope::reg::Choice<AscendC::Reg::MaskPattern::name> PAT_##name;
KERNSCOPE_PATTERN(ALL)
KERNSCOPE_PATTERN(VL1)
KERNSCOPE_PATTERN(VL2)
KERNSCOPE_PATTERN(VL3)
KERNSCOPE_PATTERN(VL4)
KERNSCOPE_PATTERN(VL8)
KERNSCOPE_PATTERN(VL16)
KERNSCOPE_PATTERN(VL32)
KERNSCOPE_PATTERN(VL64)
KERNSCOPE_PATTERN(VL128)
KERNSCOPE_PATTERN(M3)
KERNSCOPE_PATTERN(M4)
KERNSCOPE_PATTERN(H)
KERNSCOPE_PATTERN(Q)
KERNSCOPE_PATTERN(ALLF)
#undef KERNSCOPE_PATTERN

inline constexpr kernscope::reg::Choice<AscendC::Reg::HighLowPart::LOWEST> LOWER;
inline constexpr kernscope::reg::Choice<AscendC::Reg::HighLowPart::HIGHEST> HIGHER;

#define KERNSCOPE_MASKS(bits)                                                                           \
  template <AscendC::Reg::MaskPattern kPattern>                                                         \
  KERNSCOPE_THIN vector_bool pset_b##bits(kernscope::reg::Choice<kPattern>) {                           \
    return kernscope::reg::patterned_mask<bits / 8, kPattern>();                                        \
  }                                                                                                     \
  KERNSCOPE_THIN inline vector_bool plt_b##bits(uint32_t& remaining, decltype(POST_UPDATE)) {           \
    return kernscope::reg::next_mask(bits / 8, remaining);                                              \
  }                                                                                                     \
  KERNSCOPE_THIN inline void pintlv_b##bits(vector_bool& low, vector_bool& high, const vector_bool& a,  \
                                            const vector_bool& b) {                                     \
    kernscope::reg::interleave_masks("pintlv_b" #bits, low, high, a, b, bits / 8);                      \
  }                                                                                                     \
  KERNSCOPE_THIN inline void pdintlv_b##bits(vector_bool& even, vector_bool& odd, const vector_bool& a, \
                                             const vector_bool& b) {                                    \
    kernscope::reg::deinterleave_masks("pdintlv_b" #bits, even, odd, a, b, bits / 8);                   \
  }
KERNSCOPE_MASKS(8)
KERNSCOPE_MASKS(16)
KERNSCOPE_MASKS(32)
#undef KERNSCOPE_MASKS

#define KERNSCOPE_LOGIC(name, op)                                                               \
  KERNSCOPE_THIN inline void name(vector_bool& dst, const vector_bool& a, const vector_bool& b, \
                                  const vector_bool& mask) {                                    \
    kernscope::reg::combine_masks(#name, kernscope::reg::MaskOp::op, dst, a, b, mask);          \
  }
KERNSCOPE_LOGIC(pand, And)
KERNSCOPE_LOGIC(por, Or)
KERNSCOPE_LOGIC(pxor, Xor)
KERNSCOPE_LOGIC(psel, Select)
#undef KERNSCOPE_LOGIC

KERNSCOPE_THIN inline void pnot(vector_bool& dst, const vector_bool& src, const vector_bool& mask) {
  kernscope::reg::combine_masks("pnot", kernscope::reg::MaskOp::Not, dst, src, src, mask);
}

template <AscendC::Reg::HighLowPart kPart>
KERNSCOPE_THIN void ppack(vector_bool& dst, const vector_bool& src, kernscope::reg::Choice<kPart>) {
  kernscope::reg::pack_mask("ppack", dst, src, kPart == AscendC::Reg::HighLowPart::HIGHEST);
}

template <AscendC::Reg::HighLowPart kPart>
KERNSCOPE_THIN void punpack(vector_bool& dst, const vector_bool& src, kernscope::reg::Choice<kPart>) {
  kernscope::reg::unpack_mask("punpack", dst, src, kPart == AscendC::Reg::HighLowPart::HIGHEST);
}

#define KERNSCOPE_BARRIER(name, earlier, later) \
  inline constexpr kernscope::reg::BarrierChoice<AscendC::Reg::MemType::earlier, AscendC::Reg::MemType::later> name;
KERNSCOPE_BARRIER(VST_VLD, VEC_STORE, VEC_LOAD)
KERNSCOPE_BARRIER(VLD_VST, VEC_LOAD, VEC_STORE)
KERNSCOPE_BARRIER(VST_VST, VEC_STORE, VEC_STORE)
KERNSCOPE_BARRIER(VST_LD, VEC_STORE, SCALAR_LOAD)
KERNSCOPE_BARRIER(VST_ST, VEC_STORE, SCALAR_STORE)
KERNSCOPE_BARRIER(VLD_ST, VEC_LOAD, SCALAR_STORE)
KERNSCOPE_BARRIER(ST_VLD, SCALAR_STORE, VEC_LOAD)
KERNSCOPE_BARRIER(ST_VST, SCALAR_STORE, VEC_STORE)
KERNSCOPE_BARRIER(LD_VST, SCALAR_LOAD, VEC_STORE)
KERNSCOPE_BARRIER(VV_ALL, VEC_ALL, VEC_ALL)
KERNSCOPE_BARRIER(VS_ALL, VEC_ALL, SCALAR_ALL)
KERNSCOPE_BARRIER(SV_ALL, SCALAR_ALL, VEC_ALL)
#undef KERNSCOPE_BARRIER

template <AscendC::Reg::MemType kEarlier, AscendC::Reg::MemType kLater>
KERNSCOPE_THIN void mem_bar(kernscope::reg::BarrierChoice<kEarlier, kLater>) {
  kernscope::reg::memory_barrier("mem_bar", static_cast<uint8_t>(kEarlier), static_cast<uint8_t>(kLater));
}
