// The vector core of the Ascend 950, from the vendor's API reference.
#include "arch/tensor_calls.h"

namespace kernscope {
namespace {

using enum DType;
using enum Space;

constexpr Architecture::Path kPaths[] = {
    {GM, None, Pipe::MTE2},
    {None, GM, Pipe::MTE3},
    {UB, L1, Pipe::MTE3},
    {None, None, Pipe::V},
};

constexpr TypeSet k64Bit = type_set(I64, U64);
constexpr TypeSet kComplex = type_set(C32, C64);
constexpr TypeSet kWideIntegers = type_set(I16, U16, I32, U32) | k64Bit;
constexpr TypeSet kIntegers = k8Bit | kWideIntegers;
constexpr TypeSet kFloats = kHalfOrFloat | type_set(BF16);
constexpr TypeSet kStorable =
    kIntegers | kFloats | kComplex | type_set(Bool, F8E4M3, F8E5M2, F8E8M0, HiF8, F4E2M1, F4E1M2);
constexpr TypeSet kNegatable = kSignedNumbers | type_set(I8, I64);
constexpr Architecture::Arithmetic kArithmetic[] = {
    {Op::Fill, kStorable},
    {Op::Abs, kNegatable},
    {Op::Neg, kNegatable},
    {Op::Exp, kHalfOrFloat},
    {Op::Ln, kHalfOrFloat},
    {Op::Sqrt, kHalfOrFloat},
    {Op::Rsqrt, kHalfOrFloat},
    {Op::Reciprocal, kHalfOrFloat | k64Bit},
    {Op::Relu, kHalfOrFloat | type_set(I32, I64)},
    {Op::Not, kIntegers | kHalfOrFloat},
    {Op::Add, kIntegers | kFloats | kComplex},
    {Op::Sub, kIntegers | kFloats | kComplex},
    {Op::Mul, kWideIntegers | kFloats | kComplex},
    {Op::Div, kWideIntegers | kHalfOrFloat | kComplex},
    {Op::Max, kIntegers | kFloats},
    {Op::Min, kIntegers | kFloats},
    {Op::And, kIntegers},
    {Op::Or, kIntegers},
    {Op::ExpDif, type_set(F32)},
    {Op::AbsDif, kHalfOrFloat},
    {Op::AddRelu, kHalfOrFloat | type_set(I16) | k64Bit},
    {Op::SubRelu, kHalfOrFloat | type_set(I16) | k64Bit},
    {Op::LeakyRelu, kHalfOrFloat},
    {Op::ShiftLeft, kIntegers},
    {Op::ShiftLeftIntoSign, kIntegers},
    {Op::ShiftRight, kIntegers},
    {Op::ShiftRightRounded, kIntegers},
    {Op::MulAddDst, kFloats | k64Bit},
    {Op::FusedMulAdd, kFloats | k64Bit},
    {Op::MulAddRelu, kHalfOrFloat | k64Bit},
};

constexpr Architecture::FusedCast kFusedCasts[] = {
    {Op::AddRelu, F32, F16}, {Op::AddRelu, F16, I8},  {Op::AddRelu, I16, I8},    {Op::AddRelu, I64, F32},
    {Op::AddRelu, I64, I32}, {Op::SubRelu, F32, F16}, {Op::SubRelu, F16, I8},    {Op::SubRelu, I16, I8},
    {Op::SubRelu, I64, F32}, {Op::SubRelu, I64, I32}, {Op::Mul, F16, I8},        {Op::Mul, F16, U8},
    {Op::Mul, I64, F32},     {Op::Mul, I64, I32},     {Op::MulAddDst, F16, F32}, {Op::AddDeqRelu, I32, F16},
    {Op::ExpDif, F16, F32},  {Op::Abs, C32, F16},     {Op::Abs, C64, F32},
};

constexpr uint32_t kExact = set_of(Rounding::None);
constexpr uint32_t kRounded = set_of(Rounding::Even, Rounding::Floor, Rounding::Ceil, Rounding::Away, Rounding::Trunc);
constexpr uint32_t kAnyRounding = kExact | kRounded | set_of(Rounding::Odd);
constexpr uint32_t kAwayOrHybrid = set_of(Rounding::Away, Rounding::Hybrid);
constexpr Architecture::Conversion kConversions[] = {
    {I4, type_set(F16, BF16, I16), kExact},
    {I8, type_set(F16, I16, I32), kExact},
    {U8, type_set(F16, U16, U32), kExact},
    {I16, type_set(F16), kExact | kRounded},
    {I16, type_set(I4, U8, I32, U32, F32), kExact},
    {U16, type_set(U8, U32), kExact},
    {I32, type_set(U8, I16, U16, I64), kExact},
    {I32, type_set(F16), kAnyRounding | kAwayOrHybrid},
    {I32, type_set(F32), kExact | kRounded},
    {U32, type_set(U8, I16, U16), kExact},
    {I64, type_set(I32), kExact},
    {I64, type_set(F32, F64), kRounded},
    {F4E2M1, type_set(BF16), kExact},
    {F4E1M2, type_set(BF16), kExact},
    {F8E4M3, type_set(F32), kExact},
    {F8E5M2, type_set(F32), kExact},
    {HiF8, kHalfOrFloat, kExact},
    {F16, type_set(I4, I8, U8), kExact | kRounded},
    {F16, type_set(I16, I32, BF16), kRounded},
    {F16, type_set(HiF8), kAwayOrHybrid},
    {F16, type_set(F32), kExact},
    {BF16, type_set(I32, F16, F4E2M1, F4E1M2), kRounded},
    {BF16, type_set(F32), kExact},
    {F32, type_set(F8E4M3, F8E5M2), set_of(Rounding::Even)},
    {F32, type_set(HiF8), kAwayOrHybrid},
    {F32, type_set(F16), kAnyRounding},
    {F32, type_set(I16, BF16, I32, F32, I64), kRounded},
    {F64, type_set(BF16, F32), kRounded},
    {F64, type_set(I32, I64), set_of(Rounding::Trunc)},
    {C32, type_set(C64), kExact},
    {C64, type_set(C32), kAnyRounding},
    {C64, type_set(C64), kRounded},
};

}  // namespace

const Architecture kDav3510 = {
    .number = 3510,
    .vector_core = {.spaces = set_of(None, GM, UB),
                    .pipes = set_of(Pipe::S, Pipe::V, Pipe::MTE2, Pipe::MTE3),
                    .pipes_in_order = set_of(Pipe::V),
                    .mutexes = 32},
    .cube_core = {},
    .paths = kPaths,
    .arithmetic = kArithmetic,
    .fused_casts = kFusedCasts,
    .conversions = kConversions,
    .reserved_ub_bytes = 0,  // the toolkit's scratch area lies above what kernels have
    .all_fixpipe_buffers_bytes = 6 << 10,
    .spare_gm_bytes = 0,
};

const TensorCalls kTensorCallsOf3510 = {
    .on_registers = true,
    .moved = kStorable | type_set(F64),
    .compared = kIntegers | kFloats | type_set(F64),
    .selected = kIntegers | kFloats | kComplex,
    .compressed = k8Bit | k16Bit | k32Bit,
    .reduced = kWideIntegers | kHalfOrFloat,
    .counted = kNegatable,
};

}  // namespace kernscope
