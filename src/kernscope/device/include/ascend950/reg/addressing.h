// What loads and stores share: their distributions, and the registers that hold offsets and odd bytes.
#pragma once

#include "abi/reg/transfers.h"
#include "ascend950/reg/types.h"

struct vector_address {
  int32_t bytes;
};
using vector_align = kernscope::reg::Carry;

namespace AscendC::Reg {

using AddrReg = vector_address;
using UnalignReg = vector_align;
using UnalignRegForLoad = vector_align;
using UnalignRegForStore = vector_align;

enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class MaskDist { DIST_NORM, DIST_US = 1, DIST_DS = 2, DIST_PACK = 1 };

// Each distribution's value is its layout: the spread, and the size of an element in memory (0 for the pointer's).
#define KERNSCOPE_LAYOUT(spread, element) static_cast<int>(kernscope::reg::Spread::spread) * 16 + element
enum class LoadDist {
  DIST_NORM = KERNSCOPE_LAYOUT(Plain, 0),
  DIST_BRC_B8 = KERNSCOPE_LAYOUT(Single, 1),
  DIST_BRC_B16 = KERNSCOPE_LAYOUT(Single, 2),
  DIST_BRC_B32 = KERNSCOPE_LAYOUT(Single, 4),
  DIST_US_B8 = KERNSCOPE_LAYOUT(Twice, 1),
  DIST_US_B16 = KERNSCOPE_LAYOUT(Twice, 2),
  DIST_DS_B8 = KERNSCOPE_LAYOUT(EveryOther, 1),
  DIST_DS_B16 = KERNSCOPE_LAYOUT(EveryOther, 2),
  DIST_UNPACK_B8 = KERNSCOPE_LAYOUT(Double, 1),
  DIST_UNPACK_B16 = KERNSCOPE_LAYOUT(Double, 2),
  DIST_UNPACK_B32 = KERNSCOPE_LAYOUT(Double, 4),
  DIST_UNPACK4_B8 = KERNSCOPE_LAYOUT(Quadruple, 1),
  DIST_BLK = KERNSCOPE_LAYOUT(Block, 1),
  DIST_E2B_B16 = KERNSCOPE_LAYOUT(PerBlock, 2),
  DIST_E2B_B32 = KERNSCOPE_LAYOUT(PerBlock, 4),
  DIST_DINTLV_B8 = KERNSCOPE_LAYOUT(Alternate, 1),
  DIST_DINTLV_B16 = KERNSCOPE_LAYOUT(Alternate, 2),
  DIST_DINTLV_B32 = KERNSCOPE_LAYOUT(Alternate, 4),
};

enum class StoreDist {
  DIST_NORM = KERNSCOPE_LAYOUT(Plain, 0),
  DIST_NORM_B8 = KERNSCOPE_LAYOUT(Plain, 1),
  DIST_NORM_B16 = KERNSCOPE_LAYOUT(Plain, 2),
  DIST_NORM_B32 = KERNSCOPE_LAYOUT(Plain, 4),
  DIST_FIRST_ELEMENT_B8 = KERNSCOPE_LAYOUT(Single, 1),
  DIST_FIRST_ELEMENT_B16 = KERNSCOPE_LAYOUT(Single, 2),
  DIST_FIRST_ELEMENT_B32 = KERNSCOPE_LAYOUT(Single, 4),
  DIST_PACK_B16 = KERNSCOPE_LAYOUT(Double, 1),
  DIST_PACK_B32 = KERNSCOPE_LAYOUT(Double, 2),
  DIST_PACK_B64 = KERNSCOPE_LAYOUT(Double, 4),
  DIST_PACK4_B32 = KERNSCOPE_LAYOUT(Quadruple, 1),
  DIST_INTLV_B8 = KERNSCOPE_LAYOUT(Alternate, 1),
  DIST_INTLV_B16 = KERNSCOPE_LAYOUT(Alternate, 2),
  DIST_INTLV_B32 = KERNSCOPE_LAYOUT(Alternate, 4),
};
#undef KERNSCOPE_LAYOUT

template <class T>
KERNSCOPE_THIN AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1 = 0, uint32_t stride1 = 0,
                                     uint16_t index2 = 0, uint32_t stride2 = 0, uint16_t index3 = 0,
                                     uint32_t stride3 = 0) {
  const uint32_t elements = index0 * stride0 + index1 * stride1 + index2 * stride2 + index3 * stride3;
  return {static_cast<int32_t>(elements * sizeof(T))};
}

}  // namespace AscendC::Reg

namespace kernscope::reg {

template <class U>
inline constexpr int kRegistersIn = sizeof(U) / sizeof(Register);

// `kRegisters` is how many the call is given, and `kParts` how many each of those is made of.
template <auto kDist, class T, int kRegisters, int kParts>
constexpr Layout layout_of() {
  constexpr auto kSpread = static_cast<Spread>(static_cast<int>(kDist) / 16);
  constexpr uint8_t kElement = static_cast<int>(kDist) % 16;
  static_assert((kSpread == Spread::Alternate) == (kRegisters == 2),
                "the interleaving distributions take two registers, and the others one");
  if (kParts == 2) return {Spread::Halves, sizeof(T) / 2};
  return {kSpread, kSpread == Spread::Plain && (kElement == 0 || sizeof(T) == 8) ? uint8_t{sizeof(T)} : kElement};
}

template <auto kDist, class T, class U, int kRegisters = 1>
inline constexpr Layout kLayout = layout_of<kDist, T, kRegisters, kRegistersIn<U>>();

// `U` is a `RegTensor` or a bare register.
template <class U>
KERNSCOPE_FAST Register& first_of(U& registers) {
  static_assert(kRegistersIn<U> > 0, "this takes a `RegTensor`");
  return (Register&)registers;
}

template <class U>
KERNSCOPE_FAST Register* second_of(U& registers) {
  return kRegistersIn<U> == 2 ? &first_of(registers) + 1 : nullptr;
}

KERNSCOPE_FAST Address displaced(Address pointer, int64_t bytes) {
  return reinterpret_cast<Address>(reinterpret_cast<uint64_t>(pointer) + bytes);
}

// Where an access with a stride goes: either there and the pointer moves on, or that far from the pointer.
template <AscendC::Reg::PostLiteral kPost, class T>
KERNSCOPE_FAST Address step(T*& pointer, int64_t bytes) {
  const Address moved = displaced(pointer, bytes);
  if constexpr (kPost == AscendC::Reg::PostLiteral::POST_MODE_NORMAL) return moved;
  const Address start = pointer;
  pointer = (T*)moved;
  return start;
}

template <class T>
KERNSCOPE_FAST constexpr int64_t bytes_in(int64_t elements) {
  return elements * int64_t{sizeof(T)};
}

}  // namespace kernscope::reg

namespace kernscope {

// Registers know for themselves whether they have been written.
template <class T, const AscendC::Reg::RegTrait& kTrait>
KERNSCOPE_FAST void left_unset(AscendC::Reg::RegTensor<T, kTrait>*, uint64_t) {}
template <class T>
KERNSCOPE_FAST void left_unset(reg::Vector<T>*, uint64_t) {}
KERNSCOPE_FAST void left_unset(reg::Mask*, uint64_t) {}
KERNSCOPE_FAST void left_unset(reg::Carry*, uint64_t) {}

}  // namespace kernscope
