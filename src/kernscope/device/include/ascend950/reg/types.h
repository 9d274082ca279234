// The types of register code, and the choices that several families of calls share.
#pragma once

#include "abi/reg/registers.h"
#include "ascend950/functions.h"
#include "ascend950/numbers.h"

namespace kernscope::reg {

// What the compiler calls `vector_f32` and so on. The element type only chooses among overloads.
template <class T>
struct Vector : Register {
  using Element = T;
  using ActualT = T;
  KERNSCOPE_FAST Vector() {}  // NOLINT(modernize-use-equals-default): `{}` must not clear all of it
  // A cast between vectors keeps their bits.
  template <class Other>
  KERNSCOPE_FAST explicit Vector(const Vector<Other>& other) : Register(other) {}
};

}  // namespace kernscope::reg

using vector_bool = kernscope::reg::Mask;
using vector_u8 = kernscope::reg::Vector<uint8_t>;
using vector_s8 = kernscope::reg::Vector<int8_t>;
using vector_u16 = kernscope::reg::Vector<uint16_t>;
using vector_s16 = kernscope::reg::Vector<int16_t>;
using vector_u32 = kernscope::reg::Vector<uint32_t>;
using vector_s32 = kernscope::reg::Vector<int32_t>;
using vector_u64 = kernscope::reg::Vector<uint64_t>;
using vector_s64 = kernscope::reg::Vector<int64_t>;
using vector_f16 = kernscope::reg::Vector<half>;
using vector_bf16 = kernscope::reg::Vector<bfloat16_t>;
using vector_f32 = kernscope::reg::Vector<float>;
using vector_f8e4m3 = kernscope::reg::Vector<fp8_e4m3fn_t>;
using vector_f8e5m2 = kernscope::reg::Vector<fp8_e5m2_t>;
using vector_f8e8m0 = kernscope::reg::Vector<fp8_e8m0_t>;
using vector_hif8 = kernscope::reg::Vector<hifloat8_t>;
using vector_f4e2m1x2 = kernscope::reg::Vector<fp4x2_e2m1_t>;
using vector_f4e1m2x2 = kernscope::reg::Vector<fp4x2_e1m2_t>;

namespace AscendC {
namespace Reg {

struct RegTrait {
  int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne = {1};
inline constexpr RegTrait RegTraitNumTwo = {2};

// With two registers, `reg[0]` holds each element's low half or real part, and `reg[1]` the rest.
template <class T, const RegTrait& kTrait = RegTraitNumOne>
struct RegTensor {
  using ActualT = T;
  using RegType = kernscope::reg::Vector<T>;
  static constexpr RegTrait trait = kTrait;
  static constexpr int REG_NUM = kTrait.REG_NUM;

  KERNSCOPE_FAST RegTensor() {}  // NOLINT(modernize-use-equals-default): `{}` must not clear all of it
  KERNSCOPE_FAST operator RegType&() { return reg[0]; }

  RegType reg[REG_NUM];
};

using MaskReg = vector_bool;

// Stands for "the register's own element type" where a call's first template argument is left out.
struct DefaultType {};

enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };
enum class HighLowPart { LOWEST, HIGHEST };

}  // namespace Reg

namespace MicroAPI = Reg;

}  // namespace AscendC
