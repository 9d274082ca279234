// The compiler's own instructions that compute on registers. The C API is made with the same macros.
#pragma once

#include "ascend950/reg/casts.h"

namespace kernscope::reg {

// The vector type of a register, which a RegTensor converts to.
template <class R>
struct Unwrapped;
template <class T>
struct Unwrapped<Vector<T>> {
  using Type = Vector<T>;
};
template <class T>
struct Unwrapped<AscendC::Reg::RegTensor<T>> {
  using Type = Vector<T>;
};
template <class R>
using VectorOf = typename Unwrapped<std::remove_const_t<R>>::Type;
template <class R>
concept Single = requires { typename VectorOf<R>; };

template <Single R>
inline constexpr Shape single = shape_of<VectorOf<R>>;

KERNSCOPE_FAST Register* at(Register& vector) { return &vector; }
KERNSCOPE_FAST const Register* in(const Register& vector) { return &vector; }

// An instruction's options are told apart by their types.
enum class Slot : int8_t {};
enum class Saturation : bool {};
enum class Position : bool {};
enum class Order : bool {};
enum class Counting : bool {};

KERNSCOPE_FAST void choose(Conversion& how, Slot slot) { how.slot = static_cast<int8_t>(slot); }
KERNSCOPE_FAST void choose(Conversion& how, Saturation mode) { how.asks_to_saturate = static_cast<bool>(mode); }
KERNSCOPE_FAST void choose(Conversion& how, Rounding rounding) { how.rounding = rounding; }
KERNSCOPE_FAST void choose(Conversion& how, Merge merge) { how.merge = merge; }

}  // namespace kernscope::reg

inline constexpr kernscope::reg::Merge MODE_UNKNOWN = kernscope::reg::Merge::Zeroing;
inline constexpr kernscope::reg::Merge MODE_ZEROING = kernscope::reg::Merge::Zeroing;
inline constexpr kernscope::reg::Merge MODE_MERGING = kernscope::reg::Merge::Merging;
inline constexpr kernscope::Rounding ROUND_R = kernscope::Rounding::Even, ROUND_A = kernscope::Rounding::Away,
                                     ROUND_F = kernscope::Rounding::Floor, ROUND_C = kernscope::Rounding::Ceil,
                                     ROUND_Z = kernscope::Rounding::Trunc, ROUND_O = kernscope::Rounding::Odd,
                                     ROUND_H = kernscope::Rounding::Hybrid;
inline constexpr kernscope::reg::Slot PART_EVEN{0}, PART_ODD{1}, PART_P0{0}, PART_P1{1}, PART_P2{2}, PART_P3{3};
inline constexpr kernscope::reg::Saturation RS_DISABLE{false}, RS_ENABLE{true};
inline constexpr kernscope::reg::Position POS_LOWEST{false}, POS_HIGHEST{true};
inline constexpr kernscope::reg::Order INC_ORDER{false}, DEC_ORDER{true};
inline constexpr kernscope::reg::Counting MODE_NO_STORED{false}, MODE_STORED{true};

// The head of a function whose first register has the type R. Its other arguments follow.
#define KERNSCOPE_ON_REGISTER(name, ...) \
  template <kernscope::reg::Single R>    \
  KERNSCOPE_THIN void name(__VA_ARGS__)
#define KERNSCOPE_LIKE_R const kernscope::reg::VectorOf<R>&
#define KERNSCOPE_MASK_AND_MODE const vector_bool &mask, kernscope::reg::Merge merge = MODE_ZEROING

#define KERNSCOPE_VECTOR_UNARY(name, Rule)                                                       \
  KERNSCOPE_ON_REGISTER(name, R& dst, KERNSCOPE_LIKE_R src, KERNSCOPE_MASK_AND_MODE) {           \
    using namespace kernscope::reg;                                                              \
    compute(#name, {kernscope::Op::Rule, single<R>, merge}, at(dst), &src, nullptr, {0}, &mask); \
  }
#define KERNSCOPE_VECTOR_BINARY(name, Rule)                                                                    \
  KERNSCOPE_ON_REGISTER(name, R& dst, KERNSCOPE_LIKE_R src0, KERNSCOPE_LIKE_R src1, KERNSCOPE_MASK_AND_MODE) { \
    using namespace kernscope::reg;                                                                            \
    compute(#name, {kernscope::Op::Rule, single<R>, merge}, at(dst), &src0, &src1, {0}, &mask);                \
  }
#define KERNSCOPE_VECTOR_WITH_SCALAR(name, Rule)                                                   \
  KERNSCOPE_ON_REGISTER(name, R& dst, KERNSCOPE_LIKE_R src, auto value, KERNSCOPE_MASK_AND_MODE) { \
    using namespace kernscope::reg;                                                                \
    compute(#name, {kernscope::Op::Rule, single<R>, merge}, at(dst), &src, nullptr,                \
            scalar_for<typename VectorOf<R>::Element>(value), &mask);                              \
  }
#define KERNSCOPE_VECTOR_SHIFTS(name, name_with_scalar, Rule)                                                        \
  KERNSCOPE_ON_REGISTER(name, R& dst, KERNSCOPE_LIKE_R src0, const kernscope::reg::Register& src1,                   \
                        KERNSCOPE_MASK_AND_MODE) {                                                                   \
    using namespace kernscope::reg;                                                                                  \
    compute(#name, {kernscope::Op::Rule, single<R>, merge}, at(dst), &src0, &src1, {0}, &mask);                      \
  }                                                                                                                  \
  KERNSCOPE_ON_REGISTER(name_with_scalar, R& dst, KERNSCOPE_LIKE_R src, int16_t distance, KERNSCOPE_MASK_AND_MODE) { \
    using namespace kernscope::reg;                                                                                  \
    compute(#name_with_scalar, {kernscope::Op::Rule, single<R>, merge}, at(dst), &src, nullptr,                      \
            scalar_for<int64_t>(distance), &mask);                                                                   \
  }
#define KERNSCOPE_VECTOR_CARRIES(name, name_with_carry_in, Rule)                                                      \
  KERNSCOPE_ON_REGISTER(name, vector_bool& carry, R& dst, KERNSCOPE_LIKE_R src0, KERNSCOPE_LIKE_R src1,               \
                        const vector_bool& mask) {                                                                    \
    using namespace kernscope::reg;                                                                                   \
    add_with_carry(#name, kernscope::Op::Rule, single<R>.type, carry, at(dst), &src0, &src1, nullptr, mask);          \
  }                                                                                                                   \
  KERNSCOPE_ON_REGISTER(name_with_carry_in, vector_bool& carry, R& dst, KERNSCOPE_LIKE_R src0, KERNSCOPE_LIKE_R src1, \
                        const vector_bool& carry_in, const vector_bool& mask) {                                       \
    using namespace kernscope::reg;                                                                                   \
    add_with_carry(#name_with_carry_in, kernscope::Op::Rule, single<R>.type, carry, at(dst), &src0, &src1, &carry_in, \
                   mask);                                                                                             \
  }
#define KERNSCOPE_VECTOR_MULTIPLY_WIDE(name)                                                                           \
  KERNSCOPE_ON_REGISTER(name, R& low, kernscope::reg::VectorOf<R>& high, KERNSCOPE_LIKE_R src0, KERNSCOPE_LIKE_R src1, \
                        const vector_bool& mask) {                                                                     \
    using namespace kernscope::reg;                                                                                    \
    multiply_wide(#name, single<R>.type, at(low), &high, &src0, &src1, mask);                                          \
  }
#define KERNSCOPE_VECTOR_COMPARES(name, name_with_scalar, Relation)                                        \
  KERNSCOPE_ON_REGISTER(name, vector_bool& dst, R& src0, KERNSCOPE_LIKE_R src1, const vector_bool& mask) { \
    using namespace kernscope::reg;                                                                        \
    compare(#name, kernscope::Comparison::Relation, single<R>, dst, in(src0), &src1, {0}, mask);           \
  }                                                                                                        \
  KERNSCOPE_ON_REGISTER(name_with_scalar, vector_bool& dst, R& src, auto value, const vector_bool& mask) { \
    using namespace kernscope::reg;                                                                        \
    compare(#name_with_scalar, kernscope::Comparison::Relation, single<R>, dst, in(src), nullptr,          \
            scalar_for<typename VectorOf<R>::Element>(value), mask);                                       \
  }
#define KERNSCOPE_VECTOR_REDUCE(name, Rule, Covered)                                                          \
  template <kernscope::reg::Single R, kernscope::reg::Single S>                                               \
  KERNSCOPE_THIN void name(R& dst, S& src, KERNSCOPE_MASK_AND_MODE) {                                         \
    using namespace kernscope::reg;                                                                           \
    reduce(#name, {kernscope::Op::Rule, Span::Covered, single<R>, single<S>, merge}, at(dst), in(src), mask); \
  }
// The calls that only move elements, in the order: select, interleave, deinterleave, gather and unsqueeze.
#define KERNSCOPE_VECTOR_MOVES(select_name, interleave_name, deinterleave_name, gather_name, unsqueeze_name)       \
  KERNSCOPE_ON_REGISTER(select_name, R& dst, KERNSCOPE_LIKE_R on, KERNSCOPE_LIKE_R off, const vector_bool& mask) { \
    using namespace kernscope::reg;                                                                                \
    select_lanes(#select_name, single<R>, at(dst), &on, &off, mask);                                               \
  }                                                                                                                \
  KERNSCOPE_ON_REGISTER(interleave_name, R& dst0, kernscope::reg::VectorOf<R>& dst1, KERNSCOPE_LIKE_R src0,        \
                        KERNSCOPE_LIKE_R src1) {                                                                   \
    using namespace kernscope::reg;                                                                                \
    interleave(#interleave_name, single<R>, at(dst0), &dst1, &src0, &src1);                                        \
  }                                                                                                                \
  KERNSCOPE_ON_REGISTER(deinterleave_name, R& dst0, kernscope::reg::VectorOf<R>& dst1, KERNSCOPE_LIKE_R src0,      \
                        KERNSCOPE_LIKE_R src1) {                                                                   \
    using namespace kernscope::reg;                                                                                \
    deinterleave(#deinterleave_name, single<R>, at(dst0), &dst1, &src0, &src1);                                    \
  }                                                                                                                \
  KERNSCOPE_ON_REGISTER(gather_name, R& dst, KERNSCOPE_LIKE_R src, const kernscope::reg::Register& indices) {      \
    using namespace kernscope::reg;                                                                                \
    gather_lanes(#gather_name, single<R>, at(dst), &src, &indices);                                                \
  }                                                                                                                \
  KERNSCOPE_ON_REGISTER(unsqueeze_name, R& dst, const vector_bool& mask) {                                         \
    using namespace kernscope::reg;                                                                                \
    unsqueeze(#unsqueeze_name, single<R>, at(dst), mask);                                                          \
  }
#define KERNSCOPE_VECTOR_FILLS(name, masked_name)                                                                    \
  KERNSCOPE_ON_REGISTER(name, R& dst, auto value) {                                                                  \
    using namespace kernscope::reg;                                                                                  \
    duplicate(#name, single<R>, Merge::Zeroing, at(dst), scalar_for<typename VectorOf<R>::Element>(value), nullptr); \
  }                                                                                                                  \
  KERNSCOPE_ON_REGISTER(masked_name, R& dst, auto value, KERNSCOPE_MASK_AND_MODE) {                                  \
    using namespace kernscope::reg;                                                                                  \
    duplicate(#masked_name, single<R>, merge, at(dst), scalar_for<typename VectorOf<R>::Element>(value), &mask);     \
  }

KERNSCOPE_VECTOR_UNARY(vabs, Abs)
KERNSCOPE_VECTOR_UNARY(vneg, Neg)
KERNSCOPE_VECTOR_UNARY(vnot, Not)
KERNSCOPE_VECTOR_UNARY(vrelu, Relu)
KERNSCOPE_VECTOR_UNARY(vexp, Exp)
KERNSCOPE_VECTOR_UNARY(vln, Ln)
KERNSCOPE_VECTOR_UNARY(vsqrt, Sqrt)
KERNSCOPE_VECTOR_BINARY(vadd, Add)
KERNSCOPE_VECTOR_BINARY(vsub, Sub)
KERNSCOPE_VECTOR_BINARY(vmul, Mul)
KERNSCOPE_VECTOR_BINARY(vdiv, Div)
KERNSCOPE_VECTOR_BINARY(vmax, Max)
KERNSCOPE_VECTOR_BINARY(vmin, Min)
KERNSCOPE_VECTOR_BINARY(vand, And)
KERNSCOPE_VECTOR_BINARY(vor, Or)
KERNSCOPE_VECTOR_BINARY(vxor, Xor)
KERNSCOPE_VECTOR_BINARY(vprelu, LeakyRelu)
KERNSCOPE_VECTOR_BINARY(vabsdif, AbsDif)
KERNSCOPE_VECTOR_BINARY(vmula, MulAddDst)
KERNSCOPE_VECTOR_BINARY(vmadd, FusedMulAdd)
KERNSCOPE_VECTOR_WITH_SCALAR(vadds, Add)
KERNSCOPE_VECTOR_WITH_SCALAR(vmuls, Mul)
KERNSCOPE_VECTOR_WITH_SCALAR(vmaxs, Max)
KERNSCOPE_VECTOR_WITH_SCALAR(vmins, Min)
KERNSCOPE_VECTOR_WITH_SCALAR(vlrelu, LeakyRelu)
KERNSCOPE_VECTOR_WITH_SCALAR(vaxpy, MulAddDst)
KERNSCOPE_VECTOR_SHIFTS(vshl, vshls, ShiftLeftIntoSign)
KERNSCOPE_VECTOR_SHIFTS(vshr, vshrs, ShiftRight)
KERNSCOPE_VECTOR_CARRIES(vaddc, vaddcs, Add)
KERNSCOPE_VECTOR_CARRIES(vsubc, vsubcs, Sub)
KERNSCOPE_VECTOR_MULTIPLY_WIDE(vmull)
KERNSCOPE_VECTOR_COMPARES(vcmp_eq, vcmps_eq, Equal)
KERNSCOPE_VECTOR_COMPARES(vcmp_ne, vcmps_ne, NotEqual)
KERNSCOPE_VECTOR_COMPARES(vcmp_lt, vcmps_lt, Less)
KERNSCOPE_VECTOR_COMPARES(vcmp_le, vcmps_le, LessEqual)
KERNSCOPE_VECTOR_COMPARES(vcmp_gt, vcmps_gt, Greater)
KERNSCOPE_VECTOR_COMPARES(vcmp_ge, vcmps_ge, GreaterEqual)
KERNSCOPE_VECTOR_REDUCE(vcadd, Add, Register)
KERNSCOPE_VECTOR_REDUCE(vcmax, Max, Register)
KERNSCOPE_VECTOR_REDUCE(vcmin, Min, Register)
KERNSCOPE_VECTOR_REDUCE(vcgadd, Add, Block)
KERNSCOPE_VECTOR_REDUCE(vcgmax, Max, Block)
KERNSCOPE_VECTOR_REDUCE(vcgmin, Min, Block)
KERNSCOPE_VECTOR_REDUCE(vcpadd, Add, Pair)
KERNSCOPE_VECTOR_MOVES(vsel, vintlv, vdintlv, vselr, vusqz)
KERNSCOPE_VECTOR_FILLS(vbr, vdup)

KERNSCOPE_ON_REGISTER(vdup, R& dst, KERNSCOPE_LIKE_R src, const vector_bool& mask, kernscope::reg::Position position,
                      kernscope::reg::Merge merge = MODE_ZEROING) {
  using namespace kernscope::reg;
  duplicate_lane("vdup", single<R>, merge, at(dst), &src, position == POS_HIGHEST, mask);
}
KERNSCOPE_ON_REGISTER(vci, R& dst, auto least, kernscope::reg::Order order = INC_ORDER) {
  using namespace kernscope::reg;
  arange("vci", single<R>, at(dst), scalar_for<typename VectorOf<R>::Element>(least), order == DEC_ORDER);
}
KERNSCOPE_ON_REGISTER(vmov, R& dst, KERNSCOPE_LIKE_R src) {
  using namespace kernscope::reg;
  copy_lanes("vmov", single<R>, Merge::Zeroing, at(dst), &src, nullptr);
}
KERNSCOPE_ON_REGISTER(vmov, R& dst, KERNSCOPE_LIKE_R src, const vector_bool& mask, kernscope::reg::Merge merge) {
  using namespace kernscope::reg;
  copy_lanes("vmov", single<R>, merge, at(dst), &src, &mask);
}
KERNSCOPE_ON_REGISTER(vsqz, R& dst, KERNSCOPE_LIKE_R src, const vector_bool& mask, kernscope::reg::Counting counting) {
  using namespace kernscope::reg;
  squeeze("vsqz", single<R>, counting == MODE_STORED, at(dst), &src, mask);
}
KERNSCOPE_ON_REGISTER(vtrc, R& dst, KERNSCOPE_LIKE_R src, kernscope::Rounding rounding, KERNSCOPE_MASK_AND_MODE) {
  using namespace kernscope::reg;
  round_to_whole("vtrc", {single<R>, single<R>, 0, rounding, false, merge}, at(dst), &src, mask);
}

template <kernscope::reg::Single R, kernscope::reg::Single S, class... Options>
KERNSCOPE_THIN void vcvt(R& dst, S& src, const vector_bool& mask, Options... options) {
  using namespace kernscope::reg;
  Conversion how = {single<R>, single<S>};
  (choose(how, options), ...);
  cast("vcvt", how, at(dst), in(src), mask);
}
template <kernscope::reg::Single S>
KERNSCOPE_THIN void vexpdif(vector_f32& dst, S& src0, const kernscope::reg::VectorOf<S>& src1, const vector_bool& mask,
                            kernscope::reg::Slot slot) {
  using namespace kernscope::reg;
  exp_of_difference("vexpdif", {single<vector_f32>, single<S>, static_cast<int8_t>(slot)}, &dst, in(src0), &src1, mask);
}
KERNSCOPE_THIN inline void vmulscvt(vector_f16& dst, const vector_f32& src, float factor, const vector_bool& mask,
                                    kernscope::reg::Slot slot) {
  kernscope::reg::scale_to_half("vmulscvt", static_cast<int8_t>(slot), &dst, &src, factor, mask);
}
