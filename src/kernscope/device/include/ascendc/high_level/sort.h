// High-level sorting.
#pragma once

#include "abi/high_level/shaping.h"
#include "ascendc/high_level/arguments.h"
#include "kernel_tiling/high_level.h"

namespace AscendC {

// This chip sorts plain scores, so there is nothing to interleave.
template <class T>
void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>&, int32_t) {
  concat = src;
}

template <class T, bool isFullSort>
void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat, const LocalTensor<uint32_t>& index,
          const LocalTensor<T>& tmp, int32_t repeatTime) {
  using namespace kernscope;
  shaping::sort(plain(dst), plain(concat), plain(index), plain(tmp), repeatTime, isFullSort);
}

template <class T>
void Extract(const LocalTensor<T>& dstValue, const LocalTensor<uint32_t>& dstIndex, const LocalTensor<T>& sorted,
             int32_t repeatTime) {
  using namespace kernscope;
  shaping::extract(plain(dstValue), plain(dstIndex), plain(sorted), repeatTime);
}

struct TopKInfo {
  int32_t outter = 1;
  int32_t inner;
  int32_t n;
};

#define KERNSCOPE_TOP_K(TMP, scratch)                                                                              \
  template <class T, bool isInitIndex = false, bool isHasfinish = false, bool isReuseSrc = false,                  \
            TopKMode mode = TOPK_NORMAL>                                                                           \
  void TopK(const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex, const LocalTensor<T>& src,       \
            const LocalTensor<int32_t>& srcIndex, const LocalTensor<bool>& finish, TMP() int32_t k,                \
            const TopkTiling& tiling, const TopKInfo& info, bool isLargest = true) {                               \
    using namespace kernscope;                                                                                     \
    shaping::top_k({plain(dstValue), plain(dstIndex), plain(src), isInitIndex ? plain(srcIndex) : Tensor{},        \
                    isHasfinish ? plain(finish) : Tensor{}, uint32_t(info.outter), uint32_t(info.n),               \
                    uint32_t(info.inner), uint32_t(k), isLargest, mode == TOPK_NSMALL, tiling.innerDataSize != 0}, \
                   scratch);                                                                                       \
  }
KERNSCOPE_BOTH_FORMS(KERNSCOPE_TOP_K)

// In elements of T.
template <class T>
constexpr uint32_t GetSortLen(uint32_t elemCount) {
  return elemCount * (kernscope::shaping::kSortedPairBytes / sizeof(T));
}

template <class T>
constexpr uint32_t GetSortOffset(uint32_t elemOffset) {
  return GetSortLen<T>(elemOffset);
}

}  // namespace AscendC
