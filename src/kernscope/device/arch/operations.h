// The arithmetic that instructions can ask for. Each architecture says on which types it has which.
#pragma once

#include <cstdint>

namespace kernscope {

// `a` is the first source, `b` the second source or the scalar, and `d` what the target held.
enum class Op : uint8_t {
  Fill,  // b
  Convert,
  Dequantize,  // a * scale
  Abs,
  Neg,
  Exp,
  Ln,
  Sqrt,
  Rsqrt,
  Reciprocal,
  Relu,
  Not,
  Add,
  Sub,
  Mul,
  Div,
  Max,
  Min,
  And,
  Or,
  Xor,
  Fmod,  // with the sign of a
  Rem,   // with the sign of b
  Pow,
  ExpDif,  // exp(a - b)
  AbsDif,  // |a - b|
  AddRelu,
  SubRelu,
  AddDeqRelu,  // relu((a + b) * scale)
  LeakyRelu,
  ShiftLeft,          // a signed number keeps its sign
  ShiftLeftIntoSign,  // it does not
  ShiftRight,
  ShiftRightRounded,
  MulAddDst,    // a * b + d
  FusedMulAdd,  // a * d + b
  MulAddRelu,   // relu(a * d + b)
};

constexpr bool reads_target(Op op) { return op == Op::MulAddDst || op == Op::FusedMulAdd || op == Op::MulAddRelu; }
constexpr bool is_bitwise(Op op) { return op == Op::And || op == Op::Or || op == Op::Xor || op == Op::Not; }

// In the order of Ascend C's RoundMode and CMPMODE.
enum class Rounding : uint8_t { None, Even, Floor, Ceil, Away, Trunc, Odd, Hybrid };
enum class Comparison : uint8_t { Less, Greater, Equal, LessEqual, GreaterEqual, NotEqual };

// How a copy to GM combines its data with what is there.
enum class Atomic : uint8_t { None, Add, Max, Min };

}  // namespace kernscope
