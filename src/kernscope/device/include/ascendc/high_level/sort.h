// High-level sorting.
#pragma once

#include "ascendc/high_level/arguments.h"
#include "kernscope/high_level/shaping.h"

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
