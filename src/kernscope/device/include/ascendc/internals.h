// Names from inside the vendor's headers. They are not documented, and production kernels use them all the same.
#pragma once

#include "ascendc/data_copy.h"
#include "ascendc/vector_rearrange.h"
#include "kernscope/raw.h"

namespace AscendC {

constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1;
constexpr uint8_t DEFAULT_DATA_COPY_STRIDE = 0;
constexpr uint8_t B16_BYTE_SIZE = 2;
constexpr uint8_t B32_BYTE_SIZE = 4;
constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = DEFAULT_REPEAT_STRIDE / 2;
constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = DEFAULT_REPEAT_STRIDE / 4;
constexpr uint8_t BRCB_BROADCAST_NUMBER = 8;
constexpr uint16_t SYNC_AIC_FLAG = 11;
constexpr uint16_t SYNC_AIV_FLAG = 12;
constexpr uint16_t SYNC_AIC_AIV_FLAG = 13;
constexpr uint16_t SYNC_AIV_ONLY_ALL = 14;

using TrueType = std::true_type;
using FalseType = std::false_type;

struct AscendCUtils {
  static void SetOverflow(uint64_t keepsInfinities) { kernscope::vector::saturation() = !keepsInfinities; }
  static int64_t GetRsvdCnt() { return kernscope::vector::compressed_count("GetRsvdCnt"); }
  static constexpr int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
  static constexpr int32_t GetC0Count(int32_t elementBytes) { return DEFAULT_C0_SIZE / elementBytes; }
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

template <class T>
void TransDataTo5HDImpl(T* dstList[], T* srcList[], const TransDataTo5HDParams& params) {
  TransDataTo5HD<T>(reinterpret_cast<const uint64_t*>(dstList), reinterpret_cast<const uint64_t*>(srcList), params);
}

}  // namespace AscendC
