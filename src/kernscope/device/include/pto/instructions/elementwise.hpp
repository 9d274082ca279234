// PTO: element-wise arithmetic, conversion, comparison and selection.
#pragma once

#include "pto/common/event.hpp"
#include "pto/common/pto_tile.hpp"

// clang-format off
// An instruction's template arguments are its tiles' types, after an algorithm where it has a choice of them.
#define KERNSCOPE_UNARY(NAME, math, ...)                                 \
  template <__VA_OPT__(auto = __VA_ARGS__::DEFAULT, ) class Dst, class Src> \
  RecordEvent NAME(Dst& dst, Src& src, detail::Awaitable auto&... events)                 \
  KERNSCOPE_AFTER(events, unary(#NAME, kernscope::Op::math, dst.view(), src.view()))

#define KERNSCOPE_TWO_SOURCES(NAME, operation, math, ...)                                 \
  template <__VA_OPT__(auto = __VA_ARGS__::DEFAULT, ) class Dst, class Src0, class Src1>  \
  RecordEvent NAME(Dst& dst, Src0& src0, Src1& src1, detail::Awaitable auto&... events)                    \
  KERNSCOPE_AFTER(events, operation(#NAME, kernscope::Op::math, dst.view(), src0.view(), src1.view()))

#define KERNSCOPE_TWO_SOURCES_AND_TMP(NAME, operation, math, ...)                                                       \
  template <__VA_OPT__(auto = __VA_ARGS__::DEFAULT, ) class Dst, class Src0, class Src1, kernscope::tile::AnyTile Tmp> \
  RecordEvent NAME(Dst& dst, Src0& src0, Src1& src1, Tmp& tmp, detail::Awaitable auto&... events)                                       \
  KERNSCOPE_AFTER(events, operation(#NAME, kernscope::Op::math, dst.view(), src0.view(), src1.view(), tmp.view()))

#define KERNSCOPE_WITH_SCALAR(NAME, math, ...)                                        \
  template <__VA_OPT__(auto = __VA_ARGS__::DEFAULT, ) class Dst, class Src>           \
  RecordEvent NAME(Dst& dst, Src& src, typename Src::DType scalar, detail::Awaitable auto&... events)  \
  KERNSCOPE_AFTER(events, with_scalar(#NAME, kernscope::Op::math, dst.view(), src.view(), kernscope::Scalar::of(scalar)))

#define KERNSCOPE_WITH_SCALAR_AND_TMP(NAME, math, ...)                                          \
  template <__VA_OPT__(auto = __VA_ARGS__::DEFAULT, ) class Dst, class Src, class Tmp>          \
  RecordEvent NAME(Dst& dst, Src& src, typename Src::DType scalar, Tmp& tmp, detail::Awaitable auto&... events)  \
  KERNSCOPE_AFTER(events, with_scalar(#NAME, kernscope::Op::math, dst.view(), src.view(), \
                                     kernscope::Scalar::of(scalar), tmp.view()))

namespace pto {

KERNSCOPE_UNARY(TABS, Abs)
KERNSCOPE_UNARY(TEXP, Exp, ExpAlgorithm)
KERNSCOPE_UNARY(TLOG, Ln, LogAlgorithm)
KERNSCOPE_UNARY(TNEG, Neg)
KERNSCOPE_UNARY(TNOT, Not)
KERNSCOPE_UNARY(TRELU, Relu)
KERNSCOPE_UNARY(TRSQRT, Rsqrt, RsqrtAlgorithm)
KERNSCOPE_UNARY(TSQRT, Sqrt, SqrtAlgorithm)

KERNSCOPE_TWO_SOURCES(TADD, binary, Add)
KERNSCOPE_TWO_SOURCES(TAND, binary, And)
KERNSCOPE_TWO_SOURCES(TDIV, binary, Div, DivAlgorithm)
KERNSCOPE_TWO_SOURCES(TFMOD, binary, Fmod, FmodAlgorithm)
KERNSCOPE_TWO_SOURCES(TFUSEDMULADD, binary, FusedMulAdd)
KERNSCOPE_TWO_SOURCES(TFUSEDMULADDRELU, binary, MulAddRelu)
KERNSCOPE_TWO_SOURCES(TMAX, binary, Max)
KERNSCOPE_TWO_SOURCES(TMIN, binary, Min)
KERNSCOPE_TWO_SOURCES(TMUL, binary, Mul)
KERNSCOPE_TWO_SOURCES(TMULADDDST, binary, MulAddDst)
KERNSCOPE_TWO_SOURCES(TOR, binary, Or)
KERNSCOPE_TWO_SOURCES(TSHL, binary, ShiftLeftIntoSign)
KERNSCOPE_TWO_SOURCES(TSHR, binary, ShiftRight)
KERNSCOPE_TWO_SOURCES(TSUB, binary, Sub)
KERNSCOPE_TWO_SOURCES(TSUBRELU, binary, SubRelu)
KERNSCOPE_TWO_SOURCES_AND_TMP(TPOW, binary, Pow, PowAlgorithm)
KERNSCOPE_TWO_SOURCES_AND_TMP(TPRELU, binary, LeakyRelu)
KERNSCOPE_TWO_SOURCES_AND_TMP(TREM, binary, Rem, RemAlgorithm)
KERNSCOPE_TWO_SOURCES_AND_TMP(TXOR, binary, Xor)

KERNSCOPE_TWO_SOURCES(TPARTADD, partial, Add)
KERNSCOPE_TWO_SOURCES(TPARTMAX, partial, Max)
KERNSCOPE_TWO_SOURCES(TPARTMIN, partial, Min)
KERNSCOPE_TWO_SOURCES(TPARTMUL, partial, Mul)

KERNSCOPE_WITH_SCALAR(TADDS, Add)
KERNSCOPE_WITH_SCALAR(TANDS, And)
KERNSCOPE_WITH_SCALAR(TAXPY, MulAddDst)
KERNSCOPE_WITH_SCALAR(TDIVS, Div, DivAlgorithm)
KERNSCOPE_WITH_SCALAR(TFMODS, Fmod, FmodSAlgorithm)
KERNSCOPE_WITH_SCALAR(TLRELU, LeakyRelu)
KERNSCOPE_WITH_SCALAR(TMAXS, Max)
KERNSCOPE_WITH_SCALAR(TMINS, Min)
KERNSCOPE_WITH_SCALAR(TMULS, Mul)
KERNSCOPE_WITH_SCALAR(TORS, Or)
KERNSCOPE_WITH_SCALAR(TSHLS, ShiftLeftIntoSign)
KERNSCOPE_WITH_SCALAR(TSHRS, ShiftRight)
KERNSCOPE_WITH_SCALAR(TSUBS, Sub)
KERNSCOPE_WITH_SCALAR_AND_TMP(TPOWS, Pow, PowAlgorithm)
KERNSCOPE_WITH_SCALAR_AND_TMP(TREMS, Rem, RemSAlgorithm)
KERNSCOPE_WITH_SCALAR_AND_TMP(TXORS, Xor)

template <auto = RsqrtAlgorithm::DEFAULT, class Dst, class Src, kernscope::tile::AnyTile Tmp>
RecordEvent TRSQRT(Dst& dst, Src& src, Tmp& tmp, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, unary("TRSQRT", kernscope::Op::Rsqrt, dst.view(), src.view(), tmp.view()))

template <auto = DivAlgorithm::DEFAULT, class Dst, kernscope::tile::AnyTile Src>
RecordEvent TDIVS(Dst& dst, typename Dst::DType scalar, Src& src, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, divide_scalar("TDIVS", dst.view(), kernscope::Scalar::of(scalar), src.view()))

template <auto = RecipAlgorithm::DEFAULT, class Dst, class Src>
RecordEvent TRECIP(Dst& dst, Src& src, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, divide_scalar("TRECIP", dst.view(), kernscope::Scalar::of<typename Dst::DType>(1), src.view()))

template <bool = true, class Dst, class Src>
RecordEvent TCVT(Dst& dst, Src& src, RoundMode mode, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, convert(dst.view(), src.view(), mode, kernscope::tile::Saturation::ByTypes))

template <bool = true, class Dst, class Src>
RecordEvent TCVT(Dst& dst, Src& src, RoundMode mode, SaturationMode saturation, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, convert(dst.view(), src.view(), mode, static_cast<kernscope::tile::Saturation>(saturation)))

template <bool = true, class Dst, class Src, kernscope::tile::AnyTile Tmp>
RecordEvent TCVT(Dst& dst, Src& src, Tmp& tmp, RoundMode mode, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, convert(dst.view(), src.view(), mode, kernscope::tile::Saturation::ByTypes, tmp.view()))

template <bool = true, class Dst, class Src, kernscope::tile::AnyTile Tmp>
RecordEvent TCVT(Dst& dst, Src& src, Tmp& tmp, RoundMode mode, SaturationMode saturation, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, convert(dst.view(), src.view(), mode, static_cast<kernscope::tile::Saturation>(saturation), tmp.view()))

template <class Dst, class Src0, class Src1>
RecordEvent TCMP(Dst& dst, Src0& src0, Src1& src1, CmpMode mode, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, compare(dst.view(), src0.view(), src1.view(), mode))

template <class Dst, class Src>
RecordEvent TCMPS(Dst& dst, Src& src, typename Src::DType scalar, CmpMode mode, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, compare_scalar(dst.view(), src.view(), kernscope::Scalar::of(scalar), mode))

template <class Dst, class Mask, class Tmp>
RecordEvent TSEL(Dst& dst, Mask& mask, Dst& src0, Dst& src1, Tmp& tmp, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, select(dst.view(), mask.view(), src0.view(), src1.view(), tmp.view()))

template <class Dst, class Mask, class Src, class Tmp>
RecordEvent TSELS(Dst& dst, Mask& mask, Src& src, Tmp& tmp, typename Src::DType scalar, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, select_scalar(dst.view(), mask.view(), src.view(), kernscope::Scalar::of(scalar), tmp.view()))
// clang-format on

}  // namespace pto
