// Element-wise arithmetic, logic and comparisons on registers.
#pragma once

#include "ascend950/precision.h"
#include "ascend950/reg/operands.h"
#include "ascendc/vector_compare.h"

namespace kernscope::reg {

// `mode` is a MaskMergeMode, or the address of one of the `...SpecificMode` structs.
template <class Mode>
consteval Arithmetic arithmetic_for(Op op, Shape shape, Mode mode, uint8_t base = 0) {
  using AscendC::Reg::MaskMergeMode;
  if constexpr (std::is_same_v<Mode, MaskMergeMode>) {
    return {op, shape, mode == MaskMergeMode::MERGING ? Merge::Merging : Merge::Zeroing, false, base};
  } else {
    using Algo = decltype(mode->algo);
    Arithmetic how = arithmetic_for(op, shape, mode->mrgMode, base);
    how.keeps_subnormals = mode->algo == Algo::PRECISION_1ULP_FTZ_FALSE;
    if constexpr (requires { Algo::PRECISION_0ULP_FTZ_FALSE; })
      how.keeps_subnormals |= mode->algo == Algo::PRECISION_0ULP_FTZ_FALSE;
    if constexpr (requires { Algo::FAST_INVERSE; })
      how.keeps_subnormals |= mode->algo == Algo::FAST_INVERSE || (mode->precisionMode && shape.type == DType::F32);
    return how;
  }
}

}  // namespace kernscope::reg

namespace AscendC::Reg {

#define KERNSCOPE_SPECIFIC_MODE(Name, ...)               \
  struct Name##SpecificMode {                            \
    MaskMergeMode mrgMode = MaskMergeMode::ZEROING;      \
    __VA_ARGS__ Name##Algo algo = Name##Algo::INTRINSIC; \
  };
KERNSCOPE_SPECIFIC_MODE(Exp)
KERNSCOPE_SPECIFIC_MODE(Ln)
KERNSCOPE_SPECIFIC_MODE(Log)
KERNSCOPE_SPECIFIC_MODE(Log2)
KERNSCOPE_SPECIFIC_MODE(Log10)
KERNSCOPE_SPECIFIC_MODE(Div, bool precisionMode = false;)
KERNSCOPE_SPECIFIC_MODE(Sqrt, bool precisionMode = false;)

#define KERNSCOPE_REG_UNARY(Name, Rule, base)                                                                          \
  template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, kernscope::reg::Tensor U>                       \
  KERNSCOPE_THIN void Name(U& dstReg, U& srcReg, const MaskReg& mask) {                                                \
    using namespace kernscope::reg;                                                                                    \
    compute(#Name, arithmetic_for(kernscope::Op::Rule, shape_of<U>, mode, base), dstReg.reg, srcReg.reg, nullptr, {0}, \
            &mask);                                                                                                    \
  }
KERNSCOPE_REG_UNARY(Abs, Abs, 0)
KERNSCOPE_REG_UNARY(Neg, Neg, 0)
KERNSCOPE_REG_UNARY(Not, Not, 0)
KERNSCOPE_REG_UNARY(Relu, Relu, 0)
KERNSCOPE_REG_UNARY(Exp, Exp, 0)
KERNSCOPE_REG_UNARY(Sqrt, Sqrt, 0)
KERNSCOPE_REG_UNARY(Ln, Ln, 0)
KERNSCOPE_REG_UNARY(Log, Ln, 0)
KERNSCOPE_REG_UNARY(Log2, Ln, 2)
KERNSCOPE_REG_UNARY(Log10, Ln, 10)

template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,
          kernscope::reg::Tensor S, kernscope::reg::Tensor V>
  requires std::is_same_v<typename S::ActualT, typename V::ActualT::EleType>
KERNSCOPE_THIN void Abs(S& dstReg, V& srcReg, const MaskReg& mask) {
  using namespace kernscope::reg;
  modulus("Abs", shape_of<V>, merge_of<mode>, dstReg.reg, srcReg.reg, mask);
}

#define KERNSCOPE_REG_BINARY(Name, Rule)                                                                              \
  template <class T = DefaultType, auto mode = MaskMergeMode::ZEROING, kernscope::reg::Tensor U>                      \
  KERNSCOPE_THIN void Name(U& dstReg, U& srcReg0, U& srcReg1, const MaskReg& mask) {                                  \
    using namespace kernscope::reg;                                                                                   \
    compute(#Name, arithmetic_for(kernscope::Op::Rule, shape_of<U>, mode), dstReg.reg, srcReg0.reg, srcReg1.reg, {0}, \
            &mask);                                                                                                   \
  }
KERNSCOPE_REG_BINARY(Add, Add)
KERNSCOPE_REG_BINARY(Sub, Sub)
KERNSCOPE_REG_BINARY(Mul, Mul)
KERNSCOPE_REG_BINARY(Div, Div)
KERNSCOPE_REG_BINARY(Max, Max)
KERNSCOPE_REG_BINARY(Min, Min)
KERNSCOPE_REG_BINARY(And, And)
KERNSCOPE_REG_BINARY(Or, Or)
KERNSCOPE_REG_BINARY(Xor, Xor)
KERNSCOPE_REG_BINARY(Prelu, LeakyRelu)
KERNSCOPE_REG_BINARY(AbsSub, AbsDif)
KERNSCOPE_REG_BINARY(FusedAbsSub, AbsDif)
KERNSCOPE_REG_BINARY(MulAddDst, MulAddDst)
KERNSCOPE_REG_BINARY(Mula, MulAddDst)
KERNSCOPE_REG_BINARY(MulDstAdd, FusedMulAdd)
KERNSCOPE_REG_BINARY(FusedMulDstAdd, FusedMulAdd)

#define KERNSCOPE_REG_SHIFT(Name, Rule)                                                                               \
  template <class T = DefaultType, class U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,                \
            kernscope::reg::Tensor S, kernscope::reg::Tensor V>                                                       \
  KERNSCOPE_THIN void Name(S& dstReg, S& srcReg0, V& srcReg1, const MaskReg& mask) {                                  \
    using namespace kernscope::reg;                                                                                   \
    static_assert(sizeof(typename S::ActualT) == sizeof(typename V::ActualT) && S::REG_NUM == V::REG_NUM,             \
                  "a shift's distances are as wide as its elements");                                                 \
    compute(#Name, arithmetic_for(kernscope::Op::Rule, shape_of<S>, mode), dstReg.reg, srcReg0.reg, srcReg1.reg, {0}, \
            &mask);                                                                                                   \
  }
KERNSCOPE_REG_SHIFT(ShiftLeft, ShiftLeftIntoSign)
KERNSCOPE_REG_SHIFT(ShiftRight, ShiftRight)

#define KERNSCOPE_REG_WITH_SCALAR(Name, Rule, Type)                                                                \
  template <class T = DefaultType, class U, MaskMergeMode mode = MaskMergeMode::ZEROING, kernscope::reg::Tensor S> \
  KERNSCOPE_THIN void Name(S& dstReg, S& srcReg, U scalarValue, const MaskReg& mask) {                             \
    using namespace kernscope::reg;                                                                                \
    compute(#Name, arithmetic_for(kernscope::Op::Rule, shape_of<S>, mode), dstReg.reg, srcReg.reg, nullptr,        \
            scalar_for<Type>(scalarValue), &mask);                                                                 \
  }
KERNSCOPE_REG_WITH_SCALAR(Adds, Add, typename S::ActualT)
KERNSCOPE_REG_WITH_SCALAR(Muls, Mul, typename S::ActualT)
KERNSCOPE_REG_WITH_SCALAR(Maxs, Max, typename S::ActualT)
KERNSCOPE_REG_WITH_SCALAR(Mins, Min, typename S::ActualT)
KERNSCOPE_REG_WITH_SCALAR(LeakyRelu, LeakyRelu, typename S::ActualT)
KERNSCOPE_REG_WITH_SCALAR(Axpy, MulAddDst, typename S::ActualT)
KERNSCOPE_REG_WITH_SCALAR(ShiftLefts, ShiftLeftIntoSign, int64_t)
KERNSCOPE_REG_WITH_SCALAR(ShiftRights, ShiftRight, int64_t)

template <class T = DefaultType, kernscope::reg::Tensor U>
KERNSCOPE_THIN void Mull(U& dstReg0, U& dstReg1, U& srcReg0, U& srcReg1, const MaskReg& mask) {
  using namespace kernscope::reg;
  multiply_wide("Mull", shape_of<U>.type, dstReg0.reg, dstReg1.reg, srcReg0.reg, srcReg1.reg, mask);
}

#define KERNSCOPE_REG_CARRIES(Name, NameWithCarryIn, Rule)                                                             \
  template <class T = DefaultType, kernscope::reg::Tensor U>                                                           \
  KERNSCOPE_THIN void Name(MaskReg& carry, U& dstReg, U& srcReg0, U& srcReg1, const MaskReg& mask) {                   \
    using namespace kernscope::reg;                                                                                    \
    add_with_carry(#Name, kernscope::Op::Rule, shape_of<U>.type, carry, dstReg.reg, srcReg0.reg, srcReg1.reg, nullptr, \
                   mask);                                                                                              \
  }                                                                                                                    \
  template <class T = DefaultType, kernscope::reg::Tensor U>                                                           \
  KERNSCOPE_THIN void NameWithCarryIn(MaskReg& carry, U& dstReg, U& srcReg0, U& srcReg1, const MaskReg& carrySrc,      \
                                      const MaskReg& mask) {                                                           \
    using namespace kernscope::reg;                                                                                    \
    add_with_carry(#NameWithCarryIn, kernscope::Op::Rule, shape_of<U>.type, carry, dstReg.reg, srcReg0.reg,            \
                   srcReg1.reg, &carrySrc, mask);                                                                      \
  }
KERNSCOPE_REG_CARRIES(Add, AddC, Add)
KERNSCOPE_REG_CARRIES(Sub, SubC, Sub)
KERNSCOPE_REG_CARRIES(AddCarryOut, AddCarryOuts, Add)
KERNSCOPE_REG_CARRIES(SubCarryOut, SubCarryOuts, Sub)

template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, kernscope::reg::Tensor U>
KERNSCOPE_THIN void Compare(MaskReg& dst, U& srcReg0, U& srcReg1, const MaskReg& mask) {
  using namespace kernscope::reg;
  compare("Compare", static_cast<kernscope::Comparison>(mode), shape_of<U>, dst, srcReg0.reg, srcReg1.reg, {0}, mask);
}

#define KERNSCOPE_REG_COMPARE_SCALAR(Name)                                                          \
  template <class T = DefaultType, CMPMODE mode = CMPMODE::EQ, kernscope::reg::Tensor U, class S>   \
  KERNSCOPE_THIN void Name(MaskReg& dst, U& srcReg, S scalarValue, const MaskReg& mask) {           \
    using namespace kernscope::reg;                                                                 \
    compare(#Name, static_cast<kernscope::Comparison>(mode), shape_of<U>, dst, srcReg.reg, nullptr, \
            scalar_for<typename U::ActualT>(scalarValue), mask);                                    \
  }
KERNSCOPE_REG_COMPARE_SCALAR(Compares)
KERNSCOPE_REG_COMPARE_SCALAR(CompareScalar)

}  // namespace AscendC::Reg
