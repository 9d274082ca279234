// Broadcasting, sorting and selecting on the 950.
#pragma once

#include "abi/high_level/regbase.h"
#include "ascendc/high_level/sort.h"
#include "kernel_tiling/sorting.h"

namespace AscendC {

// The vendor's has further fields, for its own use.
struct BroadcastTiling {
  uint32_t oriRank, dstSize, srcSize;
  uint32_t oriSrcShape[kernscope::regbase::kMostAxes], oriDstShape[kernscope::regbase::kMostAxes];
};

template <class T, int constRank = -1, uint32_t* constDstShape = nullptr, uint32_t* constSrcShape = nullptr>
void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* dstShape, const uint32_t* srcShape, bool,
                            BroadcastTiling& tiling) {
  tiling = {rank, 1, 1};
  for (uint32_t axis = 0; axis < rank && axis < kernscope::regbase::kMostAxes; ++axis) {
    tiling.dstSize *= tiling.oriDstShape[axis] = dstShape[axis];
    tiling.srcSize *= tiling.oriSrcShape[axis] = srcShape[axis];
  }
}

// A device takes the shapes from the tiling too.
template <class T, int constRank = -1, uint32_t* constDstShape = nullptr, uint32_t* constSrcShape = nullptr,
          bool constSrcInnerPad = false>
void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t*, const uint32_t*,
               BroadcastTiling* tiling) {
  using namespace kernscope;
  if (constRank != -1 && tiling->oriRank != constRank)
    bad_argument("Broadcast", "`constRank` is %d, and the tiling is for the rank %u", constRank, tiling->oriRank);
  regbase::broadcast("Broadcast", plain(dst), plain(src), tiling->oriRank, tiling->oriDstShape, tiling->oriSrcShape);
}

#define KERNSCOPE_FIXED_BROADCAST(Name)                                                         \
  template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[dim], \
            const uint32_t srcShape[dim], const kernscope::Temporary& = {}) {                   \
    using namespace kernscope;                                                                  \
    regbase::broadcast(#Name, plain(dst), plain(src), dim, dstShape, srcShape);                 \
  }
KERNSCOPE_FIXED_BROADCAST(Broadcast)
KERNSCOPE_FIXED_BROADCAST(BroadCast)

inline constexpr SortConfig DEFAULT_SORT_CONFIG;
inline constexpr TopKConfig defaultTopKConfig;

#define KERNSCOPE_SORTED(indices, given_indices, scratch)                                                         \
  kernscope::regbase::sort({kernscope::plain(dst), indices, kernscope::plain(src), given_indices, scratch, count, \
                            config.isDescend, config.type == SortType::MERGE_SORT, isReuseSource})
#define KERNSCOPE_CONFIGURED_SORTS(TMP, scratch)                                                                      \
  template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>                      \
  void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& src, TMP() uint32_t count) {                             \
    KERNSCOPE_SORTED({}, {}, scratch);                                                                                \
  }                                                                                                                   \
  template <class T, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>                      \
  void Sort(LocalTensor<T>& dst, LocalTensor<uint32_t>& dstIndex, const LocalTensor<T>& src, TMP() uint32_t count) {  \
    KERNSCOPE_SORTED(kernscope::plain(dstIndex), {}, scratch);                                                        \
  }                                                                                                                   \
  template <class T, class U, bool isReuseSource = false, const SortConfig& config = DEFAULT_SORT_CONFIG>             \
  void Sort(const LocalTensor<T>& dst, const LocalTensor<U>& dstIndex, const LocalTensor<T>& src,                     \
            const LocalTensor<U>& srcIndex, TMP() uint32_t count) {                                                   \
    KERNSCOPE_SORTED(kernscope::plain(dstIndex), kernscope::plain(srcIndex), scratch);                                \
  }                                                                                                                   \
  template <class T, bool isInitIndex, bool isHasfinish, bool isReuseSrc, TopKMode mode, const TopKConfig& config>    \
  void TopK(const LocalTensor<T>& dstValue, const LocalTensor<int32_t>& dstIndex, const LocalTensor<T>& src,          \
            const LocalTensor<int32_t>& srcIndex, const LocalTensor<bool>& finish, TMP() int32_t k,                   \
            const TopkTiling& tiling, const TopKInfo& info, bool isLargest = true) {                                  \
    using namespace kernscope;                                                                                        \
    if constexpr (config.algo == TopKAlgo::MERGE_SORT) {                                                              \
      TopK<T, isInitIndex, isHasfinish, isReuseSrc, mode>(dstValue, dstIndex, src, srcIndex, finish, k, tiling, info, \
                                                          isLargest);                                                 \
    } else {                                                                                                          \
      static_assert(!isHasfinish, "a radix selection takes no `finish`");                                             \
      regbase::select_top({plain(dstValue), plain(dstIndex), plain(src), isInitIndex ? plain(srcIndex) : Tensor{},    \
                           scratch, uint32_t(info.outter), uint32_t(info.n), uint32_t(info.inner), uint32_t(k),       \
                           config.order == TopKOrder::UNSET ? isLargest : config.order == TopKOrder::LARGEST,         \
                           config.sorted, isReuseSrc, mode == TOPK_NSMALL});                                          \
    }                                                                                                                 \
  }
KERNSCOPE_BOTH_FORMS(KERNSCOPE_CONFIGURED_SORTS)

}  // namespace AscendC
