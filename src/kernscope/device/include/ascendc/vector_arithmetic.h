// Element-wise arithmetic, logic and shifts.
#pragma once

#include "abi/elementwise.h"
#include "ascendc/vector_mask.h"

namespace AscendC {

#define KERNSCOPE_UNARY(Name)                                                                                  \
  template <class T>                                                                                           \
  KERNSCOPE_THIN void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {       \
    using namespace kernscope::vector;                                                                         \
    unary(#Name, Op::Name, first(count), strided(dst), strided(src));                                          \
  }                                                                                                            \
  template <class T, bool isSetMask = true>                                                                    \
  KERNSCOPE_THIN void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, kernscope::vector::Mask mask, \
                           kernscope::Narrow<uint8_t> repeatTime, const UnaryRepeatParams& repeatParams) {     \
    using namespace kernscope::vector;                                                                         \
    unary(#Name, Op::Name, repeated(mask, isSetMask, repeatTime),                                              \
          strided(dst, repeatParams.dstBlkStride, repeatParams.dstRepStride),                                  \
          strided(src, repeatParams.srcBlkStride, repeatParams.srcRepStride));                                 \
  }
KERNSCOPE_UNARY(Abs)
KERNSCOPE_UNARY(Exp)
KERNSCOPE_UNARY(Ln)
KERNSCOPE_UNARY(Sqrt)
KERNSCOPE_UNARY(Rsqrt)
KERNSCOPE_UNARY(Reciprocal)
KERNSCOPE_UNARY(Relu)
KERNSCOPE_UNARY(Not)

// `Source` is the sources' type; the rest are the template's type parameters.
#define KERNSCOPE_TWO_SOURCES(Name, Rule, Source, ...)                                                      \
  template <__VA_ARGS__>                                                                                    \
  KERNSCOPE_THIN void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0,                      \
                           const LocalTensor<Source>& src1, const int32_t& count) {                         \
    using namespace kernscope::vector;                                                                      \
    binary(#Name, Op::Rule, first(count), strided(dst), strided(src0), strided(src1));                      \
  }                                                                                                         \
  template <__VA_ARGS__, bool isSetMask = true>                                                             \
  KERNSCOPE_THIN void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0,                      \
                           const LocalTensor<Source>& src1, kernscope::vector::Mask mask,                   \
                           kernscope::Narrow<uint8_t> repeatTime, const BinaryRepeatParams& repeatParams) { \
    using namespace kernscope::vector;                                                                      \
    binary(#Name, Op::Rule, repeated(mask, isSetMask, repeatTime),                                          \
           strided(dst, repeatParams.dstBlkStride, repeatParams.dstRepStride),                              \
           strided(src0, repeatParams.src0BlkStride, repeatParams.src0RepStride),                           \
           strided(src1, repeatParams.src1BlkStride, repeatParams.src1RepStride));                          \
  }
// The second form is there for a function pointer, which needs the documented type of `mask`.
#define KERNSCOPE_BINARY(Name, Rule)                                                                                  \
  KERNSCOPE_TWO_SOURCES(Name, Rule, T, class T)                                                                       \
  template <class T, bool isSetMask = true>                                                                           \
  KERNSCOPE_THIN void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,         \
                           uint64_t mask, auto repeatTime, const BinaryRepeatParams& repeatParams) {                  \
    Name<T, isSetMask>(dst, src0, src1, kernscope::vector::Mask(mask), kernscope::CheckedNarrow<uint8_t>(repeatTime), \
                       repeatParams);                                                                                 \
  }
#define KERNSCOPE_BINARY_CAST(Name, Rule) KERNSCOPE_TWO_SOURCES(Name, Rule, U, class T, class U)
KERNSCOPE_BINARY(Add, Add)
KERNSCOPE_BINARY(Sub, Sub)
KERNSCOPE_BINARY(Mul, Mul)
KERNSCOPE_BINARY(Div, Div)
KERNSCOPE_BINARY(Max, Max)
KERNSCOPE_BINARY(Min, Min)
KERNSCOPE_BINARY(And, And)
KERNSCOPE_BINARY(Or, Or)
KERNSCOPE_BINARY(AddRelu, AddRelu)
KERNSCOPE_BINARY(SubRelu, SubRelu)
KERNSCOPE_BINARY(FusedMulAdd, FusedMulAdd)
KERNSCOPE_BINARY(MulAddRelu, MulAddRelu)
KERNSCOPE_BINARY(FusedMulAddRelu, MulAddRelu)
KERNSCOPE_BINARY_CAST(MulAddDst, MulAddDst)
KERNSCOPE_BINARY_CAST(MulCast, Mul)
KERNSCOPE_BINARY_CAST(AddReluCast, AddRelu)
KERNSCOPE_BINARY_CAST(SubReluCast, SubRelu)
KERNSCOPE_BINARY_CAST(AddDeqRelu, AddDeqRelu)

template <bool isSetMask>
void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0, const LocalTensor<int32_t>& src1,
                kernscope::vector::Mask mask, kernscope::Narrow<uint8_t> repeatTime,
                const BinaryRepeatParams& repeatParams) {
  AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeatTime, repeatParams);
}

#define KERNSCOPE_ONE_SOURCE_AND_SCALAR(Name, Rule, Source, ...)                                           \
  template <__VA_ARGS__, bool isSetMask = true>                                                            \
  KERNSCOPE_THIN void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src,                      \
                           std::type_identity_t<Source> scalarValue, const int32_t& count) {               \
    using namespace kernscope::vector;                                                                     \
    unary(#Name, Op::Rule, first(count, isSetMask), strided(dst), strided(src), scalar_of(scalarValue));   \
  }                                                                                                        \
  template <__VA_ARGS__, bool isSetMask = true>                                                            \
  KERNSCOPE_THIN void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src,                      \
                           std::type_identity_t<Source> scalarValue, kernscope::vector::Mask mask,         \
                           kernscope::Narrow<uint8_t> repeatTime, const UnaryRepeatParams& repeatParams) { \
    using namespace kernscope::vector;                                                                     \
    unary(#Name, Op::Rule, repeated(mask, isSetMask, repeatTime),                                          \
          strided(dst, repeatParams.dstBlkStride, repeatParams.dstRepStride),                              \
          strided(src, repeatParams.srcBlkStride, repeatParams.srcRepStride), scalar_of(scalarValue));     \
  }
// The second pair is for calls that spell out the scalar's type.
#define KERNSCOPE_WITH_SCALAR(Name, Rule)                 \
  KERNSCOPE_ONE_SOURCE_AND_SCALAR(Name, Rule, T, class T) \
  KERNSCOPE_ONE_SOURCE_AND_SCALAR(Name, Rule, T, class T, class U)
KERNSCOPE_WITH_SCALAR(Adds, Add)
KERNSCOPE_WITH_SCALAR(Muls, Mul)
KERNSCOPE_WITH_SCALAR(Maxs, Max)
KERNSCOPE_WITH_SCALAR(Mins, Min)
KERNSCOPE_WITH_SCALAR(LeakyRelu, LeakyRelu)
KERNSCOPE_WITH_SCALAR(ShiftLeft, ShiftLeft)
KERNSCOPE_WITH_SCALAR(ShiftRight, ShiftRight)
KERNSCOPE_ONE_SOURCE_AND_SCALAR(Axpy, MulAddDst, U, class T, class U)

template <class T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, std::type_identity_t<T> scalarValue,
                kernscope::vector::Mask mask, kernscope::Narrow<uint8_t> repeatTime,
                const UnaryRepeatParams& repeatParams, bool roundEn) {
  using namespace kernscope::vector;
  unary("ShiftRight", roundEn ? Op::ShiftRightRounded : Op::ShiftRight, repeated(mask, isSetMask, repeatTime),
        strided(dst, repeatParams.dstBlkStride, repeatParams.dstRepStride),
        strided(src, repeatParams.srcBlkStride, repeatParams.srcRepStride), scalar_of(scalarValue));
}

template <class T>
KERNSCOPE_THIN void Duplicate(const LocalTensor<T>& dst, std::type_identity_t<T> scalarValue, const int32_t& count) {
  using namespace kernscope::vector;
  fill("Duplicate", first(count), strided(dst), scalar_of(scalarValue));
}

template <class T, bool isSetMask = true>
KERNSCOPE_THIN void Duplicate(const LocalTensor<T>& dst, std::type_identity_t<T> scalarValue,
                              kernscope::vector::Mask mask, kernscope::Narrow<uint8_t> repeatTime,
                              uint16_t dstBlockStride, uint8_t dstRepeatStride) {
  using namespace kernscope::vector;
  fill("Duplicate", repeated(mask, isSetMask, repeatTime), strided(dst, dstBlockStride, dstRepeatStride),
       scalar_of(scalarValue));
}

}  // namespace AscendC
