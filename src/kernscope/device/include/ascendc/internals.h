// Names from inside the vendor's headers. They are not documented, and production kernels use them all the same.
#pragma once

#include "ascendc/constants.h"
#include "ascendc/cube.h"
#include "ascendc/data_copy.h"
#include "ascendc/vector_rearrange.h"
#include "kernscope/intrinsics.h"

// Prefetching changes speed, never results.
#define PRELOAD(length) \
  {                     \
  }

// Kernels add its offset to an address to bypass the L2 cache. They define the object, and nothing here sets it.
struct OpSystemRunCfg {
  uint64_t l2Cacheoffset;
};

namespace AscendC {

using kernscope::cube::inc;

#if __NPU_ARCH__ == 2201  // the later chips' number types are bytes on this one
using fp8_e8m0_t = uint8_t;
#endif

struct LastAxisShapeND {
  uint32_t m, k;
};
struct ReduceLastND {
  uint32_t originalSrcM, originalSrcK, srcM, srcK, dstM, dstK;
};

using TrueType = std::true_type;
using FalseType = std::false_type;

struct AscendCUtils {
  static void SetOverflow(uint64_t keepsInfinities) { kernscope::vector::saturation() = !keepsInfinities; }
  static int64_t GetRsvdCnt() { return kernscope::vector::compressed_count("GetRsvdCnt"); }
  static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * ONE_BYTE_BIT_SIZE; }
  static constexpr int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
  static constexpr int32_t GetC0Count(int32_t elementBytes) { return DEFAULT_C0_SIZE / elementBytes; }
  template <class T>
  static void SetMaskCount() {
    set_mask_count();
  }
  template <class T>
  static void SetMaskNorm() {
    set_mask_norm();
  }
  static void ResetMask() { AscendC::ResetMask(); }
  template <class T>
  static void SetMask(int32_t len) {
    SetVectorMask<T>(len);
  }
  template <class T>
  static void SetMask(uint64_t maskHigh, uint64_t maskLow) {
    SetVectorMask<T>(maskHigh, maskLow);
  }
};

// Cross-core flags need no memory here.
inline void SetSyncBaseAddr(uint64_t) {}
// Printing needs no buffer here.
inline void InitDump(bool, uint32_t) {}
inline void InitDump(bool, GM_ADDR, uint32_t) {}
// Every allocation's range is checked already.
inline void OOMCheckAddrRange(const void*, uint64_t) {}

#define KERNSCOPE_POINTER_COPY(Name, From, To)                                                      \
  template <class T>                                                                                \
  void Name(T* dst, const T* src, const DataCopyParams& params) {                                   \
    using namespace kernscope::vector;                                                              \
    copy_blocks(#Name, raw(dst, kernscope::Space::To), raw(src, kernscope::Space::From), sizeof(T), \
                bursts_of(params));                                                                 \
  }
KERNSCOPE_POINTER_COPY(DataCopyGM2UBImpl, GM, UB)
KERNSCOPE_POINTER_COPY(DataCopyUB2GMImpl, UB, GM)

template <class T, class Params, class Padding>
void DataCopyPadGm2UBImpl(T* dst, const T* src, const Params& params, const Padding& pad) {
  using namespace kernscope::vector;
  copy_padded("DataCopyPadGm2UBImpl", raw(dst), raw(src, kernscope::Space::GM), sizeof(T), bursts_of(params),
              {pad.isPad, pad.leftPadding, pad.rightPadding, kernscope::Scalar::of(pad.paddingValue)});
}

template <class T, class Params>
void DataCopyPadUB2GMImpl(T* dst, const T* src, const Params& params) {
  using namespace kernscope::vector;
  copy_padded("DataCopyPadUB2GMImpl", raw(dst, kernscope::Space::GM), raw(src), sizeof(T), bursts_of(params));
}

#define KERNSCOPE_POINTER_REDUCE(Name, intrinsic)                                                                   \
  template <class T>                                                                                                \
  void Name(T* dst, T* src, int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) { \
    intrinsic(dst, src, repeatTime, dstRepStride, srcBlkStride, srcRepStride);                                      \
  }
KERNSCOPE_POINTER_REDUCE(BlockReduceSumIntrinsicsImpl, vcgadd)
KERNSCOPE_POINTER_REDUCE(BlockReduceMaxIntrinsicsImpl, vcgmax)
KERNSCOPE_POINTER_REDUCE(BlockReduceMinIntrinsicsImpl, vcgmin)

inline void SetNdParaImpl(uint64_t config) { set_nd_para(config); }
template <class... Operands>
void MmadImpl(const Operands&... operands) {
  Mmad(operands...);
}
template <class T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, class Source, class Params>
void LoadDataImpl(const LocalTensor<T>& dst, const Source& src, const Params& params) {
  if constexpr (std::is_same_v<Params, LoadData3DParamsV2<T>>) {
    LoadData<T, config>(dst, src, params);
  } else {
    LoadData(dst, src, params);
  }
}

template <class T>
void TransDataTo5HDImpl(T* dstList[], T* srcList[], const TransDataTo5HDParams& params) {
  TransDataTo5HD<T>(reinterpret_cast<const uint64_t*>(dstList), reinterpret_cast<const uint64_t*>(srcList), params);
}

}  // namespace AscendC
