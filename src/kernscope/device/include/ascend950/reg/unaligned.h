// Loads and stores at any element's address, under their new and old names.
#pragma once

#include "ascend950/reg/addressing.h"

namespace kernscope::reg {

template <class T, class U>
KERNSCOPE_FAST void load_from(const char* api, U& target, Carry* carry, Address from, uint64_t advance) {
  load_unaligned(api, first_of(target), second_of(target), carry, from, sizeof(T), advance);
}

template <class T, class U>
KERNSCOPE_FAST void store_to(const char* api, Address to, U& source, Carry* carry, uint64_t count) {
  store_unaligned(api, to, first_of(source), second_of(source), carry, sizeof(T), count);
}

}  // namespace kernscope::reg

namespace AscendC::Reg {

template <class T = DefaultType, class U>
KERNSCOPE_THIN void Load(U& dstReg, T* srcAddr) {
  kernscope::reg::load_from<T>("Load", dstReg, nullptr, srcAddr, 0);
}

template <class T = DefaultType, class U>
KERNSCOPE_THIN void Store(T* dstAddr, U& srcReg, uint32_t count = GetVecLen() / sizeof(T)) {
  kernscope::reg::store_to<T>("Store", dstAddr, srcReg, nullptr, count);
}

#define KERNSCOPE_UNALIGNED_LOADS(Name, Pre)                                                                          \
  template <class T>                                                                                                  \
  KERNSCOPE_THIN void Pre(UnalignReg& ureg, T* srcAddr, AddrReg offset = {}) {                                        \
    kernscope::reg::prime_unaligned(#Pre, ureg, kernscope::reg::displaced(srcAddr, offset.bytes), sizeof(T));         \
  }                                                                                                                   \
  template <class T = DefaultType, class U>                                                                           \
  KERNSCOPE_THIN void Name(U& dstReg, UnalignReg& ureg, T* srcAddr) {                                                 \
    kernscope::reg::load_from<T>(#Name, dstReg, &ureg, srcAddr, UINT64_MAX);                                          \
  }                                                                                                                   \
  template <class T = DefaultType, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE, class U>                        \
  KERNSCOPE_THIN void Name(U& dstReg, UnalignReg& ureg, T*& srcAddr, uint32_t stride) {                               \
    static_assert(kPost == PostLiteral::POST_MODE_UPDATE, "this form always moves the pointer on");                   \
    kernscope::reg::load_from<T>(#Name, dstReg, &ureg, srcAddr, stride * sizeof(T));                                  \
    srcAddr += static_cast<int32_t>(stride);                                                                          \
  }                                                                                                                   \
  template <class T = DefaultType, class U>                                                                           \
  KERNSCOPE_THIN void Name(U& dstReg, UnalignReg& ureg, T*& srcAddr, AddrReg& offset, uint32_t) {                     \
    kernscope::reg::load_from<T>(#Name, dstReg, &ureg, kernscope::reg::displaced(srcAddr, offset.bytes), UINT64_MAX); \
  }

#define KERNSCOPE_UNALIGNED_STORES(Name, Post)                                                                        \
  template <class T = DefaultType, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE, class U>                        \
  KERNSCOPE_THIN void Name(T*& dstAddr, U& srcReg, UnalignReg& ureg, uint32_t count) {                                \
    static_assert(kPost == PostLiteral::POST_MODE_UPDATE, "this form always moves the pointer on");                   \
    kernscope::reg::store_to<T>(#Name, dstAddr, srcReg, &ureg, count);                                                \
    dstAddr += count;                                                                                                 \
  }                                                                                                                   \
  template <class T, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE>                                               \
  KERNSCOPE_THIN void Post(T*& dstAddr, UnalignReg& ureg, int32_t stride) {                                           \
    kernscope::reg::flush_unaligned(#Post, kernscope::reg::step<kPost>(dstAddr, kernscope::reg::bytes_in<T>(stride)), \
                                    ureg);                                                                            \
  }                                                                                                                   \
  template <class T = DefaultType, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE, class U>                        \
  KERNSCOPE_THIN void Name(T*& dstAddr, U& srcReg, UnalignReg& ureg, AddrReg& offset) {                               \
    kernscope::reg::store_to<T>(#Name, kernscope::reg::displaced(dstAddr, offset.bytes), srcReg, &ureg,               \
                                GetVecLen() / sizeof(T));                                                             \
    offset.bytes += GetVecLen();                                                                                      \
  }                                                                                                                   \
  template <class T>                                                                                                  \
  KERNSCOPE_THIN void Post(T*& dstAddr, UnalignReg& ureg, AddrReg& offset) {                                          \
    kernscope::reg::flush_unaligned(#Post, kernscope::reg::displaced(dstAddr, offset.bytes), ureg);                   \
  }                                                                                                                   \
  template <class T = DefaultType, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE, class U>                        \
  KERNSCOPE_THIN void Name(T* dstAddr, U& srcReg, UnalignReg& ureg) {                                                 \
    kernscope::reg::store_squeezed(#Name, dstAddr, kernscope::reg::first_of(srcReg), ureg, sizeof(T),                 \
                                   kPost == PostLiteral::POST_MODE_UPDATE);                                           \
  }                                                                                                                   \
  template <class T>                                                                                                  \
  KERNSCOPE_THIN void Post(T* dstAddr, UnalignReg& ureg) {                                                            \
    kernscope::reg::flush_squeezed(#Post, dstAddr, ureg);                                                             \
  }                                                                                                                   \
  template <class T>                                                                                                  \
  KERNSCOPE_THIN void Name(T*& dstAddr, MaskReg& mask, UnalignReg& ureg) {                                            \
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, "a mask is stored for elements of 16 or 32 bits");                \
    kernscope::reg::store_mask_unaligned(                                                                             \
        #Name, kernscope::reg::step<PostLiteral::POST_MODE_UPDATE>(dstAddr, 32 / sizeof(T)), mask, ureg, sizeof(T));  \
  }

KERNSCOPE_UNALIGNED_LOADS(LoadUnAlign, LoadUnAlignPre)
KERNSCOPE_UNALIGNED_LOADS(DataCopyUnAlign, DataCopyUnAlignPre)
KERNSCOPE_UNALIGNED_STORES(StoreUnAlign, StoreUnAlignPost)
KERNSCOPE_UNALIGNED_STORES(DataCopyUnAlign, DataCopyUnAlignPost)

#undef KERNSCOPE_UNALIGNED_LOADS
#undef KERNSCOPE_UNALIGNED_STORES

}  // namespace AscendC::Reg
