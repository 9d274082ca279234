// Aligned loads and stores. `DataCopy` is the old name of both.
#pragma once

#include "ascend950/reg/addressing.h"

namespace kernscope::reg {

template <auto kDist, class T, class U>
KERNSCOPE_FAST void load_one(const char* api, U& target, Address from) {
  load(api, first_of(target), second_of(target), from, kLayout<kDist, T, U>);
}

template <auto kDist, class T, class U>
KERNSCOPE_FAST void load_two(const char* api, U& even, U& odd, Address from) {
  load(api, first_of(even), &first_of(odd), from, kLayout<kDist, T, Register, 2>);
}

template <auto kDist, class T, class U>
KERNSCOPE_FAST void store_one(const char* api, Address to, U& source, const Mask& mask) {
  store(api, to, first_of(source), second_of(source), mask, kLayout<kDist, T, U>);
}

template <auto kDist, class T, class U>
KERNSCOPE_FAST void store_two(const char* api, Address to, U& even, U& odd, const Mask& mask) {
  store(api, to, first_of(even), &first_of(odd), mask, kLayout<kDist, T, Register, 2>);
}

// The instruction has 16 bits for the stride.
template <AscendC::Reg::PostLiteral kPost, class T>
KERNSCOPE_FAST Address step_blocks(T*& pointer, uint32_t blocks) {
  return step<kPost>(pointer, static_cast<int16_t>(blocks) * int64_t{kBlockBytes});
}

template <AscendC::Reg::MaskDist kDist>
inline constexpr uint32_t kMaskBytesIn = kDist == AscendC::Reg::MaskDist::DIST_NORM ? 32
                                         : kDist == AscendC::Reg::MaskDist::DIST_DS ? 64
                                                                                    : 16;

}  // namespace kernscope::reg

namespace AscendC::Reg {

#define KERNSCOPE_ALIGNED_LOADS(Name)                                                                                \
  template <class T = DefaultType, LoadDist kDist = LoadDist::DIST_NORM, class U>                                    \
  KERNSCOPE_THIN void Name(U& dstReg, T* srcAddr, AddrReg offset = {}) {                                             \
    kernscope::reg::load_one<kDist, T>(#Name, dstReg, kernscope::reg::displaced(srcAddr, offset.bytes));             \
  }                                                                                                                  \
  template <class T = DefaultType, PostLiteral kPost, LoadDist kDist = LoadDist::DIST_NORM, class U>                 \
  KERNSCOPE_THIN void Name(U& dstReg, T*& srcAddr, int32_t stride) {                                                 \
    kernscope::reg::load_one<kDist, T>(#Name, dstReg,                                                                \
                                       kernscope::reg::step<kPost>(srcAddr, kernscope::reg::bytes_in<T>(stride)));   \
  }                                                                                                                  \
  template <class T = DefaultType, LoadDist kDist, class U>                                                          \
  KERNSCOPE_THIN void Name(U& dstReg0, U& dstReg1, T* srcAddr, AddrReg offset = {}) {                                \
    kernscope::reg::load_two<kDist, T>(#Name, dstReg0, dstReg1, kernscope::reg::displaced(srcAddr, offset.bytes));   \
  }                                                                                                                  \
  template <class T = DefaultType, PostLiteral kPost, LoadDist kDist, class U>                                       \
  KERNSCOPE_THIN void Name(U& dstReg0, U& dstReg1, T*& srcAddr, int32_t stride) {                                    \
    kernscope::reg::load_two<kDist, T>(#Name, dstReg0, dstReg1,                                                      \
                                       kernscope::reg::step<kPost>(srcAddr, kernscope::reg::bytes_in<T>(stride)));   \
  }                                                                                                                  \
  template <class T = DefaultType, DataCopyMode kMode, class U>                                                      \
  KERNSCOPE_THIN void Name(U& dstReg, T* srcAddr, uint32_t dataBlockStride, MaskReg& mask) {                         \
    kernscope::reg::load_blocks(#Name, kernscope::reg::first_of(dstReg), srcAddr, dataBlockStride, mask, sizeof(T)); \
  }                                                                                                                  \
  template <class T = DefaultType, DataCopyMode kMode, PostLiteral kPost, class U>                                   \
  KERNSCOPE_THIN void Name(U& dstReg, T*& srcAddr, uint32_t dataBlockStride, uint32_t repeatStride, MaskReg& mask) { \
    kernscope::reg::load_blocks(#Name, kernscope::reg::first_of(dstReg),                                             \
                                kernscope::reg::step_blocks<kPost>(srcAddr, repeatStride), dataBlockStride, mask,    \
                                sizeof(T));                                                                          \
  }                                                                                                                  \
  template <class T, MaskDist kDist = MaskDist::DIST_NORM>                                                           \
  KERNSCOPE_THIN void Name(MaskReg& mask, T* srcAddr, AddrReg offset = {}) {                                         \
    kernscope::reg::load_mask(#Name, mask, kernscope::reg::displaced(srcAddr, offset.bytes),                         \
                              kernscope::reg::kMaskBytesIn<kDist>);                                                  \
  }                                                                                                                  \
  template <class T, PostLiteral kPost, MaskDist kDist = MaskDist::DIST_NORM>                                        \
  KERNSCOPE_THIN void Name(MaskReg& mask, T*& srcAddr, int32_t bytes) {                                              \
    kernscope::reg::load_mask(#Name, mask, kernscope::reg::step<kPost>(srcAddr, bytes),                              \
                              kernscope::reg::kMaskBytesIn<kDist>);                                                  \
  }

#define KERNSCOPE_ALIGNED_STORES(Name)                                                                                \
  template <class T = DefaultType, StoreDist kDist = StoreDist::DIST_NORM, class U>                                   \
  KERNSCOPE_THIN void Name(T* dstAddr, U& srcReg, MaskReg& mask) {                                                    \
    kernscope::reg::store_one<kDist, T>(#Name, dstAddr, srcReg, mask);                                                \
  }                                                                                                                   \
  template <class T = DefaultType, StoreDist kDist = StoreDist::DIST_NORM, class U>                                   \
  KERNSCOPE_THIN void Name(T* dstAddr, U& srcReg, AddrReg offset, MaskReg& mask) {                                    \
    kernscope::reg::store_one<kDist, T>(#Name, kernscope::reg::displaced(dstAddr, offset.bytes), srcReg, mask);       \
  }                                                                                                                   \
  template <class T = DefaultType, PostLiteral kPost, StoreDist kDist = StoreDist::DIST_NORM, class U>                \
  KERNSCOPE_THIN void Name(T*& dstAddr, U& srcReg, int32_t stride, MaskReg& mask) {                                   \
    kernscope::reg::store_one<kDist, T>(                                                                              \
        #Name, kernscope::reg::step<kPost>(dstAddr, kernscope::reg::bytes_in<T>(stride)), srcReg, mask);              \
  }                                                                                                                   \
  template <class T = DefaultType, StoreDist kDist, class U>                                                          \
  KERNSCOPE_THIN void Name(T* dstAddr, U& srcReg0, U& srcReg1, MaskReg& mask) {                                       \
    kernscope::reg::store_two<kDist, T>(#Name, dstAddr, srcReg0, srcReg1, mask);                                      \
  }                                                                                                                   \
  template <class T = DefaultType, StoreDist kDist, class U>                                                          \
  KERNSCOPE_THIN void Name(T* dstAddr, U& srcReg0, U& srcReg1, AddrReg offset, MaskReg& mask) {                       \
    kernscope::reg::store_two<kDist, T>(#Name, kernscope::reg::displaced(dstAddr, offset.bytes), srcReg0, srcReg1,    \
                                        mask);                                                                        \
  }                                                                                                                   \
  template <class T = DefaultType, DataCopyMode kMode, class U>                                                       \
  KERNSCOPE_THIN void Name(T* dstAddr, U& srcReg, uint32_t dataBlockStride, MaskReg& mask) {                          \
    kernscope::reg::store_blocks(#Name, dstAddr, kernscope::reg::first_of(srcReg), dataBlockStride, mask, sizeof(T)); \
  }                                                                                                                   \
  template <class T = DefaultType, DataCopyMode kMode, PostLiteral kPost, class U>                                    \
  KERNSCOPE_THIN void Name(T*& dstAddr, U& srcReg, uint32_t dataBlockStride, uint32_t repeatStride, MaskReg& mask) {  \
    kernscope::reg::store_blocks(#Name, kernscope::reg::step_blocks<kPost>(dstAddr, repeatStride),                    \
                                 kernscope::reg::first_of(srcReg), dataBlockStride, mask, sizeof(T));                 \
  }                                                                                                                   \
  template <class T, MaskDist kDist = MaskDist::DIST_NORM>                                                            \
  KERNSCOPE_THIN void Name(T* dstAddr, MaskReg& mask, AddrReg offset = {}) {                                          \
    static_assert(kDist != MaskDist::DIST_DS, "only a load can down-sample");                                         \
    kernscope::reg::store_mask(#Name, kernscope::reg::displaced(dstAddr, offset.bytes), mask,                         \
                               kernscope::reg::kMaskBytesIn<kDist>);                                                  \
  }                                                                                                                   \
  template <class T, PostLiteral kPost, MaskDist kDist = MaskDist::DIST_NORM>                                         \
  KERNSCOPE_THIN void Name(T*& dstAddr, MaskReg& mask, int32_t bytes) {                                               \
    static_assert(kDist != MaskDist::DIST_DS, "only a load can down-sample");                                         \
    kernscope::reg::store_mask(#Name, kernscope::reg::step<kPost>(dstAddr, bytes), mask,                              \
                               kernscope::reg::kMaskBytesIn<kDist>);                                                  \
  }

KERNSCOPE_ALIGNED_LOADS(LoadAlign)
KERNSCOPE_ALIGNED_LOADS(DataCopy)
KERNSCOPE_ALIGNED_STORES(StoreAlign)
KERNSCOPE_ALIGNED_STORES(DataCopy)

#undef KERNSCOPE_ALIGNED_LOADS
#undef KERNSCOPE_ALIGNED_STORES

}  // namespace AscendC::Reg
