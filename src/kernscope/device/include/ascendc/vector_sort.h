// Sorting groups of 32, and merging sorted lists.
#pragma once

#include "abi/rearrange.h"
#include "ascendc/tensors.h"

namespace AscendC {

constexpr uint8_t MRG_SORT_ELEMENT_LEN = kernscope::vector::kMergedLists;

struct MrgSort4Info {
  MrgSort4Info() {}
  MrgSort4Info(const uint16_t lengths[], bool suspend, uint16_t valid, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(suspend),
        validBit(valid),
        repeatTimes(repeats) {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint8_t repeatTimes = 1;
};

template <class T>
struct MrgSortSrcList {
  MrgSortSrcList() {}
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                 const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1, src2, src3, src4;
};

template <class T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<uint32_t>& src1,
            int32_t repeatTime) {
  kernscope::vector::sort_groups("Sort32", kernscope::dtype_of<T>, repeatTime, dst.place, src0.place, src1.place);
}

template <class T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params) {
  const uint16_t* lengths = params.elementLengths;
  kernscope::vector::merge_sorted("MrgSort", kernscope::dtype_of<T>, dst.place,
                                  {{src.src1.place, src.src2.place, src.src3.place, src.src4.place},
                                   {lengths[0], lengths[1], lengths[2], lengths[3]},
                                   params.validBit,
                                   params.ifExhaustedSuspension,
                                   params.repeatTimes});
}

inline void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth) {
  const uint64_t counts = kernscope::vector::merged_counts("GetMrgSortResult");
  first = counts;
  second = counts >> 16;
  third = counts >> 32;
  fourth = counts >> 48;
}

template <class T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& sortList, const uint16_t elementCountList[4],
             uint32_t sortedNum[4], uint16_t validBit, int32_t repeatTime) {
  MrgSort(dst, sortList, MrgSort4Info(elementCountList, isExhaustedSuspension, validBit, repeatTime));
  if (!isExhaustedSuspension) return;
  const uint64_t counts = kernscope::vector::merged_counts("MrgSort");
  for (int list = 0; list < MRG_SORT_ELEMENT_LEN; ++list) sortedNum[list] = static_cast<uint16_t>(counts >> 16 * list);
}

}  // namespace AscendC
