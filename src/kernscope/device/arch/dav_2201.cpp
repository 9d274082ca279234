// The A2 and A3 chips, from the vendor's API reference.
#include "arch/tensor_calls.h"

namespace kernscope {
namespace {

using enum DType;
using enum Space;

constexpr Architecture::Path kPaths[] = {
    {GM, None, Pipe::MTE2}, {None, GM, Pipe::MTE3}, {UB, L1, Pipe::MTE3},  {L1, FB, Pipe::FIX},
    {L1, None, Pipe::MTE1}, {L0C, None, Pipe::FIX}, {None, None, Pipe::V},
};

constexpr TypeSet kShiftable = type_set(I16, U16, I32, U32);
constexpr Architecture::Arithmetic kArithmetic[] = {
    {Op::Fill, k16Bit | k32Bit},
    {Op::Abs, kHalfOrFloat},
    {Op::Exp, kHalfOrFloat},
    {Op::Ln, kHalfOrFloat},
    {Op::Sqrt, kHalfOrFloat},
    {Op::Rsqrt, kHalfOrFloat},
    {Op::Reciprocal, kHalfOrFloat},
    {Op::Relu, kHalfOrFloat | type_set(I32)},
    {Op::Not, type_set(I16, U16)},
    {Op::Add, kSignedNumbers},
    {Op::Sub, kSignedNumbers},
    {Op::Mul, kSignedNumbers},
    {Op::Div, kHalfOrFloat},
    {Op::Max, kSignedNumbers},
    {Op::Min, kSignedNumbers},
    {Op::And, type_set(I16, U16)},
    {Op::Or, type_set(I16, U16)},
    {Op::AddRelu, kHalfOrFloat | type_set(I16)},
    {Op::SubRelu, kHalfOrFloat | type_set(I16)},
    {Op::LeakyRelu, kHalfOrFloat},
    {Op::ShiftLeft, kShiftable},
    {Op::ShiftLeftIntoSign, kShiftable},
    {Op::ShiftRight, kShiftable},
    {Op::ShiftRightRounded, kShiftable},
    {Op::MulAddDst, kHalfOrFloat},
    {Op::FusedMulAdd, kHalfOrFloat},
    {Op::MulAddRelu, kHalfOrFloat},
};

constexpr Architecture::FusedCast kFusedCasts[] = {
    {Op::AddRelu, F32, F16},   {Op::AddRelu, F16, I8},     {Op::AddRelu, I16, I8}, {Op::SubRelu, F32, F16},
    {Op::SubRelu, F16, I8},    {Op::SubRelu, I16, I8},     {Op::Mul, F16, I8},     {Op::Mul, F16, U8},
    {Op::MulAddDst, F16, F32}, {Op::AddDeqRelu, I32, F16},
};

constexpr uint32_t kExact = set_of(Rounding::None);
constexpr uint32_t kRounded = set_of(Rounding::Even, Rounding::Floor, Rounding::Ceil, Rounding::Away, Rounding::Trunc);
constexpr uint32_t kAnyRounding = kExact | kRounded | set_of(Rounding::Odd);
constexpr Architecture::Conversion kConversions[] = {
    {I4, type_set(F16), kExact},
    {I8, type_set(F16), kExact},
    {U8, type_set(F16), kExact},
    {I16, type_set(F16), kExact | kRounded},
    {I16, type_set(F32), kExact},
    {F16, type_set(I4, I8, U8), kExact | kRounded},
    {F16, type_set(I16, I32), kRounded},
    {F16, type_set(F32), kExact},
    {BF16, type_set(I32), kRounded},
    {BF16, type_set(F32), kExact},
    {I32, type_set(I16, I64), kExact},
    {I32, type_set(F16), kAnyRounding},
    {I32, type_set(F32), kExact | kRounded},
    {F32, type_set(F16), kAnyRounding},
    {F32, type_set(I16, BF16, I32, F32, I64), kRounded},
    {I64, type_set(I32), kExact},
    {I64, type_set(F32), kRounded},
};

}  // namespace

const Architecture kDav2201 = {
    .number = 2201,
    .vector_core = {set_of(None, GM, UB), set_of(Pipe::S, Pipe::V, Pipe::MTE2, Pipe::MTE3)},
    .cube_core = {set_of(None, GM, L1, L0A, L0B, L0C, BT, FB),
                  set_of(Pipe::S, Pipe::M, Pipe::MTE1, Pipe::MTE2, Pipe::MTE3, Pipe::FIX)},
    .paths = kPaths,
    .arithmetic = kArithmetic,
    .fused_casts = kFusedCasts,
    .conversions = kConversions,
    .reserved_ub_bytes = 8 << 10,
    .all_fixpipe_buffers_bytes = 7 << 10,
    .spare_gm_bytes = kBlockBytes,
};

const TensorCalls kTensorCallsOf2201 = {
    .on_registers = false,
    .moved = k16Bit | k32Bit,
    .compared = kHalfOrFloat | type_set(I32),
    .selected = kHalfOrFloat,
    .compressed = k16Bit | k32Bit,
    .reduced = kHalfOrFloat,
    .counted = kSignedNumbers,
};

}  // namespace kernscope
