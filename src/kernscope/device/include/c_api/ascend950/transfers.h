// The C API's loads and stores of registers.
#pragma once

#include "c_api/ascend950/types.h"

using addr_reg = vector_address;
using iter_reg = vector_address;
using vector_load_unalign = vector_align;
using vector_store_unalign = vector_align;

namespace kernscope::reg {

// A count of units of that size, or an address register.
template <int kUnit>
struct Offset {
  KERNSCOPE_FAST Offset(int32_t units = 0) : bytes(int64_t{units} * kUnit) {}
  KERNSCOPE_FAST Offset(vector_address address) : bytes(address.bytes) {}

  int64_t bytes;
};

template <class T>
KERNSCOPE_FAST Address advance(T*& pointer, int64_t bytes) {
  return step<AscendC::Reg::PostLiteral::POST_MODE_UPDATE>(pointer, bytes);
}

KERNSCOPE_FAST int64_t bytes_of_blocks(int16_t blocks) { return blocks * int64_t{kBlockBytes}; }

// The rewriter gives the rounds of the loops around the call. The innermost comes first, as its stride does, and a 0
// last.
template <int kElement, uint32_t kLoops, class... Strides>
KERNSCOPE_THIN vector_address address_in_loops(const char* api, const uint32_t (&rounds)[kLoops], Strides... strides) {
  if (sizeof...(strides) >= kLoops)
    unsupported("`%s` with more strides than its function has `for` blocks around it", api);
  uint32_t elements = 0, loop = 0;
  ((elements += rounds[loop++] * static_cast<uint32_t>(strides)), ...);
  return {static_cast<int32_t>(elements * kElement)};
}

}  // namespace kernscope::reg

#define KERNSCOPE_C_ADDRESS(name, element)                                         \
  template <uint32_t kLoops>                                                       \
  KERNSCOPE_THIN addr_reg name(const uint32_t(&rounds)[kLoops], auto... strides) { \
    return kernscope::reg::address_in_loops<element>(#name, rounds, strides...);   \
  }
KERNSCOPE_C_ADDRESS(asc_update_addr_reg_b8, 1)
KERNSCOPE_C_ADDRESS(asc_update_addr_reg_b16, 2)
KERNSCOPE_C_ADDRESS(asc_update_addr_reg_b32, 4)
KERNSCOPE_C_ADDRESS(asc_create_iter_reg_b8, 1)
KERNSCOPE_C_ADDRESS(asc_create_iter_reg_b16, 2)
KERNSCOPE_C_ADDRESS(asc_create_iter_reg_b32, 4)

KERNSCOPE_THIN void asc_mem_bar(auto kind) { mem_bar(kind); }

// The head of a function on elements of the type T. Its arguments follow.
#define KERNSCOPE_C_TRANSFER(name, ...) \
  template <class T>                    \
  KERNSCOPE_THIN void name(__VA_ARGS__)
#define KERNSCOPE_C_DATA kernscope::reg::Vector<std::remove_cv_t<T>>&
#define KERNSCOPE_C_OFFSET kernscope::reg::Offset<sizeof(T)>

#define KERNSCOPE_C_LOADS(name, moving_name, spread, element)                                     \
  KERNSCOPE_C_TRANSFER(name, KERNSCOPE_C_DATA dst, T* src, KERNSCOPE_C_OFFSET offset = 0) {       \
    using namespace kernscope::reg;                                                               \
    load(#name, dst, nullptr, displaced(src, offset.bytes), {Spread::spread, element});           \
  }                                                                                               \
  KERNSCOPE_C_TRANSFER(moving_name, KERNSCOPE_C_DATA dst, T*& src, int32_t step) {                \
    using namespace kernscope::reg;                                                               \
    load(#moving_name, dst, nullptr, advance(src, bytes_in<T>(step)), {Spread::spread, element}); \
  }
KERNSCOPE_C_LOADS(asc_loadalign, asc_loadalign_postupdate, Plain, sizeof(T))
KERNSCOPE_C_LOADS(asc_loadalign_brc, asc_loadalign_brc_postupdate, Single, sizeof(T))
KERNSCOPE_C_LOADS(asc_loadalign_brc_elem, asc_loadalign_brc_elem_postupdate, Single, sizeof(T))
KERNSCOPE_C_LOADS(asc_loadalign_brc_v2, asc_loadalign_brc_postupdate_v2, Block, 1)
KERNSCOPE_C_LOADS(asc_loadalign_brc_datablock, asc_loadalign_brc_datablock_postupdate, Block, 1)
KERNSCOPE_C_LOADS(asc_loadalign_brc_v3, asc_loadalign_brc_postupdate_v3, PerBlock, sizeof(T))
KERNSCOPE_C_LOADS(asc_loadalign_brc_elem2datablock, asc_loadalign_brc_elem2datablock_postupdate, PerBlock, sizeof(T))
KERNSCOPE_C_LOADS(asc_loadalign_unpack, asc_loadalign_unpack_postupdate, Double, sizeof(T))
KERNSCOPE_C_LOADS(asc_loadalign_unpack_v2, asc_loadalign_unpack_postupdate_v2, Quadruple, 1)
KERNSCOPE_C_LOADS(asc_loadalign_unpack4, asc_loadalign_unpack4_postupdate, Quadruple, 1)
KERNSCOPE_C_LOADS(asc_loadalign_upsample, asc_loadalign_upsample_postupdate, Twice, sizeof(T))
KERNSCOPE_C_LOADS(asc_loadalign_downsample, asc_loadalign_downsample_postupdate, EveryOther, sizeof(T))

#define KERNSCOPE_C_STORES(name, moving_name, spread, element)                                                         \
  KERNSCOPE_C_TRANSFER(name, T* dst, const KERNSCOPE_C_DATA src, KERNSCOPE_C_OFFSET offset, const vector_bool& mask) { \
    using namespace kernscope::reg;                                                                                    \
    store(#name, displaced(dst, offset.bytes), src, nullptr, mask, {Spread::spread, element});                         \
  }                                                                                                                    \
  KERNSCOPE_C_TRANSFER(name, T* dst, const KERNSCOPE_C_DATA src, const vector_bool& mask) { name(dst, src, 0, mask); } \
  KERNSCOPE_C_TRANSFER(moving_name, T*& dst, const KERNSCOPE_C_DATA src, int32_t step, const vector_bool& mask) {      \
    using namespace kernscope::reg;                                                                                    \
    store(#moving_name, advance(dst, bytes_in<T>(step)), src, nullptr, mask, {Spread::spread, element});               \
  }
KERNSCOPE_C_STORES(asc_storealign, asc_storealign_postupdate, Plain, sizeof(T))
KERNSCOPE_C_STORES(asc_storealign_pack, asc_storealign_pack_postupdate, Double, sizeof(T) / 2)
KERNSCOPE_C_STORES(asc_storealign_pack_v2, asc_storealign_pack_postupdate_v2, Quadruple, 1)
KERNSCOPE_C_STORES(asc_storealign_pack_quarter, asc_storealign_pack_quarter_postupdate, Quadruple, 1)

KERNSCOPE_C_TRANSFER(asc_storealign_1st, T* dst, const KERNSCOPE_C_DATA src, KERNSCOPE_C_OFFSET offset = 0) {
  using namespace kernscope::reg;
  store("asc_storealign_1st", displaced(dst, offset.bytes), src, nullptr, pset_b8(PAT_ALL),
        {Spread::Single, sizeof(T)});
}
KERNSCOPE_C_TRANSFER(asc_storealign_1st_postupdate, T*& dst, const KERNSCOPE_C_DATA src, int32_t step) {
  asc_storealign_1st(dst, src);
  dst += step;
}

KERNSCOPE_C_TRANSFER(asc_loadalign_deintlv, KERNSCOPE_C_DATA even, KERNSCOPE_C_DATA odd, T* src,
                     KERNSCOPE_C_OFFSET offset = 0) {
  using namespace kernscope::reg;
  load("asc_loadalign_deintlv", even, &odd, displaced(src, offset.bytes), {Spread::Alternate, sizeof(T)});
}
KERNSCOPE_C_TRANSFER(asc_loadalign_deintlv_postupdate, KERNSCOPE_C_DATA even, KERNSCOPE_C_DATA odd, T*& src,
                     int32_t step) {
  asc_loadalign_deintlv(even, odd, src);
  src += step;
}
KERNSCOPE_C_TRANSFER(asc_storealign_intlv, T* dst, const KERNSCOPE_C_DATA even, const KERNSCOPE_C_DATA odd,
                     KERNSCOPE_C_OFFSET offset = 0) {
  using namespace kernscope::reg;
  store("asc_storealign_intlv", displaced(dst, offset.bytes), even, &odd, pset_b8(PAT_ALL),
        {Spread::Alternate, sizeof(T)});
}

// Blocks that lie `stride` blocks apart. `blocks` is an offset, or the pointer's step.
KERNSCOPE_C_TRANSFER(asc_loadalign, KERNSCOPE_C_DATA dst, T* src, uint16_t stride, uint16_t blocks,
                     const vector_bool& mask) {
  using namespace kernscope::reg;
  load_blocks("asc_loadalign", dst, displaced(src, bytes_of_blocks(blocks)), stride, mask, sizeof(T));
}
KERNSCOPE_C_TRANSFER(asc_loadalign_postupdate, KERNSCOPE_C_DATA dst, T*& src, uint16_t stride, uint16_t blocks,
                     const vector_bool& mask) {
  using namespace kernscope::reg;
  load_blocks("asc_loadalign_postupdate", dst, advance(src, bytes_of_blocks(blocks)), stride, mask, sizeof(T));
}
KERNSCOPE_C_TRANSFER(asc_storealign, T* dst, const KERNSCOPE_C_DATA src, uint16_t stride, uint16_t blocks,
                     const vector_bool& mask) {
  using namespace kernscope::reg;
  store_blocks("asc_storealign", displaced(dst, bytes_of_blocks(blocks)), src, stride, mask, sizeof(T));
}
KERNSCOPE_C_TRANSFER(asc_storealign_postupdate, T*& dst, const KERNSCOPE_C_DATA src, uint16_t stride, uint16_t blocks,
                     const vector_bool& mask) {
  using namespace kernscope::reg;
  store_blocks("asc_storealign_postupdate", advance(dst, bytes_of_blocks(blocks)), src, stride, mask, sizeof(T));
}

// A mask's offsets are in bytes.
#define KERNSCOPE_C_MASK_LOADS(name, bytes_in_memory)                                                         \
  KERNSCOPE_C_TRANSFER(name, vector_bool& dst, T* src, kernscope::reg::Offset<1> offset = 0) {                \
    kernscope::reg::load_mask(#name, dst, kernscope::reg::displaced(src, offset.bytes), bytes_in_memory);     \
  }                                                                                                           \
  KERNSCOPE_C_TRANSFER(name##_postupdate, vector_bool& dst, T*& src, int32_t step) {                          \
    kernscope::reg::load_mask(#name "_postupdate", dst, kernscope::reg::advance(src, step), bytes_in_memory); \
  }
KERNSCOPE_C_MASK_LOADS(asc_loadalign, 32)
KERNSCOPE_C_MASK_LOADS(asc_loadalign_upsample, 16)
KERNSCOPE_C_MASK_LOADS(asc_loadalign_downsample, 64)

#define KERNSCOPE_C_MASK_STORES(name, bytes_in_memory)                                                         \
  KERNSCOPE_C_TRANSFER(name, T* dst, const vector_bool& src, kernscope::reg::Offset<1> offset = 0) {           \
    kernscope::reg::store_mask(#name, kernscope::reg::displaced(dst, offset.bytes), src, bytes_in_memory);     \
  }                                                                                                            \
  KERNSCOPE_C_TRANSFER(name##_postupdate, T*& dst, const vector_bool& src, int32_t step) {                     \
    kernscope::reg::store_mask(#name "_postupdate", kernscope::reg::advance(dst, step), src, bytes_in_memory); \
  }
KERNSCOPE_C_MASK_STORES(asc_storealign, 32)
KERNSCOPE_C_MASK_STORES(asc_storealign_pack, 16)

// A lane is as wide as its index.
template <class Lane, class T, class Index>
KERNSCOPE_THIN void asc_gather(kernscope::reg::Vector<Lane>& dst, T* src, const kernscope::reg::Vector<Index>& index,
                               const vector_bool& mask) {
  kernscope::reg::gather_elements("asc_gather", dst, nullptr, src, index, mask,
                                  {sizeof(T), sizeof(Index), sizeof(Index)});
}
template <class T, class Index>
KERNSCOPE_THIN void asc_scatter(T* dst, const KERNSCOPE_C_DATA src, const kernscope::reg::Vector<Index>& index,
                                const vector_bool& mask) {
  kernscope::reg::scatter_elements("asc_scatter", dst, src, nullptr, index, mask,
                                   {sizeof(T), sizeof(Index), sizeof(Index)});
}
KERNSCOPE_C_TRANSFER(asc_scatter, const KERNSCOPE_C_DATA src, T* dst, const auto& index, const vector_bool& mask) {
  asc_scatter(dst, src, index, mask);
}
KERNSCOPE_C_TRANSFER(asc_gather_datablock, KERNSCOPE_C_DATA dst, T* src, const vector_u32& offsets,
                     const vector_bool& mask = pset_b8(PAT_ALL)) {
  kernscope::reg::gather_blocks("asc_gather_datablock", dst, src, offsets, mask);
}
