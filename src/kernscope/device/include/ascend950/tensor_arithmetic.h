// The 950's element-wise calls, and its forms of the older ones.
#pragma once

#include "abi/tensor_extras.h"
#include "ascend950/precision.h"
#include "ascendc/vector_arithmetic.h"
#include "ascendc/vector_cast.h"
#include "ascendc/vector_compare.h"

namespace AscendC {

struct BinaryConfig {
  int8_t scalarTensorIndex = 1;  // of two tensors, the one whose first element is the scalar
};
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG = {};
struct BinaryDefaultType {};

}  // namespace AscendC

namespace kernscope::vector {

template <class Algo>
constexpr bool keeps_subnormals(Algo algo) {
  if constexpr (requires { Algo::FAST_INVERSE; }) {
    if (algo == Algo::FAST_INVERSE) return true;
  }
  if constexpr (requires { Algo::PRECISION_0ULP_FTZ_FALSE; }) {
    if (algo == Algo::PRECISION_0ULP_FTZ_FALSE) return true;
  }
  return algo == Algo::PRECISION_1ULP_FTZ_FALSE;
}

template <class T>
inline constexpr bool kIsLocal = false;
template <class T>
inline constexpr bool kIsLocal<AscendC::LocalTensor<T>> = true;

// The element type of a call whose scalar may stand on either side.
template <class A, class B>
using ElementOf = typename std::conditional_t<kIsLocal<A>, A, B>::PrimType;

// Side `index` of such a call.
template <int index, class A, class B>
KERNSCOPE_THIN Source side(const A& a, const B& b, const AscendC::BinaryConfig& config, int64_t block = 1,
                           int64_t repeat = kPacked) {
  using T = ElementOf<A, B>;
  const auto& given = std::get<index>(std::tie(a, b));
  if constexpr (kIsLocal<std::remove_cvref_t<decltype(given)>>) {
    const bool single = kIsLocal<A> && kIsLocal<B> && config.scalarTensorIndex == index;
    return {strided(given, block, repeat), single ? Source::kFirstElement : Source::kLanes};
  } else {
    return {{{}, dtype_of<T>}, Source::kScalar, scalar_of(static_cast<T>(given))};
  }
}

}  // namespace kernscope::vector

namespace AscendC {

#define KERNSCOPE_EITHER_SIDE(...)                                                                                \
  template <__VA_ARGS__, const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class D, class A, class B>           \
    requires kernscope::vector::kIsLocal<D> && (kernscope::vector::kIsLocal<A> || kernscope::vector::kIsLocal<B>) \
  KERNSCOPE_THIN void
#define KERNSCOPE_SIDES(...) \
  side<0>(src0, src1, config __VA_OPT__(, ) __VA_ARGS__), side<1>(src0, src1, config __VA_OPT__(, ) __VA_ARGS__)

#define KERNSCOPE_SCALAR_ON_EITHER_SIDE(Name, Rule)                              \
  KERNSCOPE_EITHER_SIDE(class T = BinaryDefaultType, bool isSetMask = true)      \
  Name(const D& dst, const A& src0, const B& src1, const int32_t& count) {       \
    using namespace kernscope::vector;                                           \
    calculate(#Name, {Op::Rule}, first(count), strided(dst), KERNSCOPE_SIDES()); \
  }                                                                              \
  KERNSCOPE_EITHER_SIDE(class T = BinaryDefaultType, bool isSetMask = true)      \
  Name(const D& dst, const A& src0, const B& src1, kernscope::vector::Mask mask, \
       kernscope::Narrow<uint8_t> repeatTime, const UnaryRepeatParams& params) { \
    using namespace kernscope::vector;                                           \
    calculate(#Name, {Op::Rule}, repeated(mask, isSetMask, repeatTime),          \
              strided(dst, params.dstBlkStride, params.dstRepStride),            \
              KERNSCOPE_SIDES(params.srcBlkStride, params.srcRepStride));        \
  }
KERNSCOPE_SCALAR_ON_EITHER_SIDE(Adds, Add)
KERNSCOPE_SCALAR_ON_EITHER_SIDE(Subs, Sub)
KERNSCOPE_SCALAR_ON_EITHER_SIDE(Muls, Mul)
KERNSCOPE_SCALAR_ON_EITHER_SIDE(Divs, Div)
KERNSCOPE_SCALAR_ON_EITHER_SIDE(Maxs, Max)
KERNSCOPE_SCALAR_ON_EITHER_SIDE(Mins, Min)
KERNSCOPE_SCALAR_ON_EITHER_SIDE(Ands, And)
KERNSCOPE_SCALAR_ON_EITHER_SIDE(Ors, Or)

#define KERNSCOPE_MULS_CAST(Name)                                                 \
  KERNSCOPE_EITHER_SIDE(class T = BinaryDefaultType, class U = BinaryDefaultType) \
  Name(const D& dst, const A& src0, const B& src1, uint32_t count) {              \
    using namespace kernscope::vector;                                            \
    multiply_to_halves(#Name, first(count), strided(dst), KERNSCOPE_SIDES());     \
  }
KERNSCOPE_MULS_CAST(MulsCast)
KERNSCOPE_MULS_CAST(FusedMulsCast)

#define KERNSCOPE_COMPARE_EITHER_SIDE(Name)                                                              \
  KERNSCOPE_EITHER_SIDE(class T = BinaryDefaultType, class U = BinaryDefaultType, bool isSetMask = true) \
  Name(const D& dst, const A& src0, const B& src1, CMPMODE cmpMode, uint32_t count) {                    \
    using namespace kernscope::vector;                                                                   \
    compare_sources(#Name, Comparison(cmpMode), first(count), dst.place, KERNSCOPE_SIDES());             \
  }                                                                                                      \
  KERNSCOPE_EITHER_SIDE(class T = BinaryDefaultType, class U = BinaryDefaultType, bool isSetMask = true) \
  Name(const D& dst, const A& src0, const B& src1, CMPMODE cmpMode, kernscope::vector::Mask mask,        \
       kernscope::Narrow<uint8_t> repeatTime, const UnaryRepeatParams& params) {                         \
    using namespace kernscope::vector;                                                                   \
    compare_sources(#Name, Comparison(cmpMode), repeated(mask, isSetMask, repeatTime), dst.place,        \
                    KERNSCOPE_SIDES(params.srcBlkStride, params.srcRepStride));                          \
  }
KERNSCOPE_COMPARE_EITHER_SIDE(Compares)
KERNSCOPE_COMPARE_EITHER_SIDE(CompareScalar)

KERNSCOPE_EITHER_SIDE(class T = BinaryDefaultType, class U = BinaryDefaultType)
Select(const D& dst, const LocalTensor<U>& selMask, const A& src0, const B& src1, SELMODE selMode, uint32_t count) {
  using namespace kernscope::vector;
  if (selMode != SELMODE::VSEL_TENSOR_SCALAR_MODE)
    kernscope::bad_argument("Select", "a scalar needs `VSEL_TENSOR_SCALAR_MODE`");
  select_sources("Select", first(count), strided(dst), selMask.place, KERNSCOPE_SIDES());
}

KERNSCOPE_EITHER_SIDE(class T = BinaryDefaultType, class U = BinaryDefaultType, bool isSetMask = true)
Select(const D& dst, const LocalTensor<U>& selMask, const A& src0, const B& src1, SELMODE selMode,
       kernscope::vector::Mask mask, kernscope::Narrow<uint8_t> repeatTime, const BinaryRepeatParams& params) {
  using namespace kernscope::vector;
  if (selMode != SELMODE::VSEL_TENSOR_SCALAR_MODE)
    kernscope::bad_argument("Select", "a scalar needs `VSEL_TENSOR_SCALAR_MODE`");
  select_sources("Select", selected(mask, isSetMask, repeatTime),
                 strided(dst, params.dstBlkStride, params.dstRepStride), selMask.place,
                 side<0>(src0, src1, config, params.src0BlkStride, params.src0RepStride),
                 side<1>(src0, src1, config, params.src1BlkStride, params.src1RepStride));
}

#define KERNSCOPE_UNARY_WITH_CONFIG(Name)                                                                   \
  template <class T, const Name##Config& config>                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const int32_t& count) {                   \
    using namespace kernscope::vector;                                                                      \
    calculate(#Name, {Op::Name, keeps_subnormals(config.algo)}, first(count), strided(dst), {strided(src)}, \
              {.kind = Source::kScalar});                                                                   \
  }                                                                                                         \
  template <class T, bool isSetMask, const Name##Config& config>                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, kernscope::vector::Mask mask,             \
            kernscope::Narrow<uint8_t> repeatTime, const UnaryRepeatParams& params) {                       \
    using namespace kernscope::vector;                                                                      \
    calculate(#Name, {Op::Name, keeps_subnormals(config.algo)}, repeated(mask, isSetMask, repeatTime),      \
              strided(dst, params.dstBlkStride, params.dstRepStride),                                       \
              {strided(src, params.srcBlkStride, params.srcRepStride)}, {.kind = Source::kScalar});         \
  }
KERNSCOPE_UNARY_WITH_CONFIG(Exp)
KERNSCOPE_UNARY_WITH_CONFIG(Ln)
KERNSCOPE_UNARY_WITH_CONFIG(Sqrt)
KERNSCOPE_UNARY_WITH_CONFIG(Rsqrt)
KERNSCOPE_UNARY_WITH_CONFIG(Reciprocal)

template <class T, const DivConfig& config>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const int32_t& count) {
  using namespace kernscope::vector;
  calculate("Div", {Op::Div, keeps_subnormals(config.algo)}, first(count), strided(dst), {strided(src0)},
            {strided(src1)});
}

template <class T, bool isSetMask, const DivConfig& config>
void Div(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
         kernscope::vector::Mask mask, kernscope::Narrow<uint8_t> repeatTime, const BinaryRepeatParams& params) {
  using namespace kernscope::vector;
  calculate("Div", {Op::Div, keeps_subnormals(config.algo)}, repeated(mask, isSetMask, repeatTime),
            strided(dst, params.dstBlkStride, params.dstRepStride),
            {strided(src0, params.src0BlkStride, params.src0RepStride)},
            {strided(src1, params.src1BlkStride, params.src1RepStride)});
}

// `Left` and `Right` are the sources' types; the rest are the template's parameters.
#define KERNSCOPE_COUNTED_BINARY(Name, Rule, Left, Right, ...)                                                       \
  template <__VA_ARGS__>                                                                                             \
  KERNSCOPE_THIN void Name(const LocalTensor<T>& dst, const LocalTensor<Left>& src0, const LocalTensor<Right>& src1, \
                           const int32_t& count) {                                                                   \
    using namespace kernscope::vector;                                                                               \
    static_assert(sizeof(Left) == sizeof(Right), "the two sources have elements of one size");                       \
    binary(#Name, Op::Rule, first(count), strided(dst), strided(src0), strided(src1));                               \
  }
KERNSCOPE_COUNTED_BINARY(Prelu, LeakyRelu, T, T, class T)
KERNSCOPE_COUNTED_BINARY(AbsSub, AbsDif, T, T, class T)
KERNSCOPE_COUNTED_BINARY(FusedAbsSub, AbsDif, T, T, class T)
KERNSCOPE_COUNTED_BINARY(ExpSub, ExpDif, U, U, class T, class U)
KERNSCOPE_COUNTED_BINARY(FusedExpSub, ExpDif, U, U, class T, class U)
KERNSCOPE_COUNTED_BINARY(ShiftLeft, ShiftLeft, T, U, class T, class U)
KERNSCOPE_COUNTED_BINARY(ShiftRight, ShiftRight, T, U, class T, class U)

template <class T>
void Neg(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  using namespace kernscope::vector;
  unary("Neg", Op::Neg, first(count), strided(dst), strided(src));
}

template <class T, class U>
  requires(!std::is_same_v<T, U>)
void Abs(const LocalTensor<T>& dst, const LocalTensor<U>& src, const int32_t& count) {
  using namespace kernscope::vector;
  unary("Abs", Op::Abs, first(count), strided(dst), strided(src));
}

template <class T>
void Mull(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,
          const LocalTensor<T>& src1, uint32_t count) {
  using namespace kernscope::vector;
  multiply_long("Mull", count, strided(dst0), strided(dst1), strided(src0), strided(src1));
}

template <class T, RoundMode roundMode>
void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  using namespace kernscope::vector;
  round_to_whole("Truncate", static_cast<Rounding>(roundMode), count, strided(dst), strided(src));
}

}  // namespace AscendC
