// Comparing and selecting.
#pragma once

#include "abi/selection.h"
#include "ascendc/vector_mask.h"

namespace AscendC {

enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };

template <class T, class U>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
             uint32_t count) {
  using namespace kernscope::vector;
  compare("Compare", Comparison(cmpMode), whole_repeats("Compare", count, kernscope::dtype_of<T>), dst.place,
          strided(src0), strided(src1));
}

template <class T, class U, bool isSetMask = true>
void Compare(const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
             kernscope::vector::Mask mask, kernscope::Narrow<uint8_t> repeatTime,
             const BinaryRepeatParams& repeatParams) {
  using namespace kernscope::vector;
  compare("Compare", Comparison(cmpMode), compared(mask, isSetMask, repeatTime), dst.place,
          strided(src0, repeatParams.src0BlkStride, repeatParams.src0RepStride),
          strided(src1, repeatParams.src1BlkStride, repeatParams.src1RepStride));
}

template <class T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode, kernscope::vector::Mask mask,
             const BinaryRepeatParams& repeatParams) {
  using namespace kernscope::vector;
  compare_to_register("Compare", Comparison(cmpMode), repeated(mask, isSetMask, 1),
                      strided(src0, repeatParams.src0BlkStride, repeatParams.src0RepStride),
                      strided(src1, repeatParams.src1BlkStride, repeatParams.src1RepStride));
}

#define KERNSCOPE_COMPARE_SCALAR(Name)                                                                                \
  template <class T, class U>                                                                                         \
  void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, std::type_identity_t<T> scalar, CMPMODE cmpMode,    \
            uint32_t count) {                                                                                         \
    using namespace kernscope::vector;                                                                                \
    compare(#Name, Comparison(cmpMode), whole_repeats(#Name, count, kernscope::dtype_of<T>), dst.place, strided(src), \
            nullptr, scalar_of(scalar));                                                                              \
  }                                                                                                                   \
  template <class T, class U, bool isSetMask = true>                                                                  \
  void Name(const LocalTensor<U>& dst, const LocalTensor<T>& src, std::type_identity_t<T> scalar, CMPMODE cmpMode,    \
            kernscope::vector::Mask mask, kernscope::Narrow<uint8_t> repeatTime,                                      \
            const UnaryRepeatParams& repeatParams) {                                                                  \
    using namespace kernscope::vector;                                                                                \
    compare(#Name, Comparison(cmpMode), compared(mask, isSetMask, repeatTime), dst.place,                             \
            strided(src, repeatParams.srcBlkStride, repeatParams.srcRepStride), nullptr, scalar_of(scalar));          \
  }
KERNSCOPE_COMPARE_SCALAR(Compares)
KERNSCOPE_COMPARE_SCALAR(CompareScalar)

template <class T>
void GetCmpMask(const LocalTensor<T>& dst) {
  kernscope::vector::store_compare_register("GetCmpMask", dst.place);
}

template <class T>
void SetCmpMask(const LocalTensor<T>& src) {
  kernscope::vector::load_compare_register("SetCmpMask", src.place);
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE selMode, uint32_t count) {
  using namespace kernscope::vector;
  select("Select", Selection(selMode), first(count), strided(dst), selMask.place, strided(src0), strided(src1));
}

template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            const LocalTensor<T>& src1, SELMODE selMode, kernscope::vector::Mask mask,
            kernscope::Narrow<uint8_t> repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace kernscope::vector;
  select("Select", Selection(selMode), selected(mask, isSetMask, repeatTime),
         strided(dst, repeatParams.dstBlkStride, repeatParams.dstRepStride), selMask.place,
         strided(src0, repeatParams.src0BlkStride, repeatParams.src0RepStride),
         strided(src1, repeatParams.src1BlkStride, repeatParams.src1RepStride));
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            std::type_identity_t<T> src1, SELMODE selMode, uint32_t count) {
  using namespace kernscope::vector;
  select_or_scalar("Select", Selection(selMode), first(count), strided(dst), selMask.place, strided(src0),
                   scalar_of(src1));
}

template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            std::type_identity_t<T> src1, SELMODE selMode, kernscope::vector::Mask mask,
            kernscope::Narrow<uint8_t> repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace kernscope::vector;
  select_or_scalar("Select", Selection(selMode), selected(mask, isSetMask, repeatTime),
                   strided(dst, repeatParams.dstBlkStride, repeatParams.dstRepStride), selMask.place,
                   strided(src0, repeatParams.src0BlkStride, repeatParams.src0RepStride), scalar_of(src1));
}

template <class T, SELMODE selMode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
            kernscope::Narrow<uint8_t> repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace kernscope::vector;
  select_by_register("Select", Selection(selMode), repeated(repeatTime),
                     strided(dst, repeatParams.dstBlkStride, repeatParams.dstRepStride),
                     strided(src0, repeatParams.src0BlkStride, repeatParams.src0RepStride),
                     strided(src1, repeatParams.src1BlkStride, repeatParams.src1RepStride));
}

template <class T, class U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
            kernscope::Narrow<uint8_t> repeatTime, const BinaryRepeatParams& repeatParams) {
  using namespace kernscope::vector;
  select_by_register("Select", Selection::TensorOrScalar, repeated(repeatTime),
                     strided(dst, repeatParams.dstBlkStride, repeatParams.dstRepStride),
                     strided(src0, repeatParams.src0BlkStride, repeatParams.src0RepStride), strided(selMask));
}

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;

struct GatherMaskParams {
  constexpr GatherMaskParams() {}
  constexpr GatherMaskParams(uint8_t src0Block, uint16_t repeats, uint16_t src0Repeat, uint8_t src1Repeat)
      : src0BlockStride(src0Block), repeatTimes(repeats), src0RepeatStride(src0Repeat), src1RepeatStride(src1Repeat) {}

  uint8_t src0BlockStride = DEFAULT_BLK_STRIDE;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepeatStride = DEFAULT_REPEAT_STRIDE;
};

}  // namespace AscendC

namespace kernscope::vector {

template <class T>
uint64_t gather_mask(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src, const Pattern& pattern,
                     bool counted, uint32_t mask, const AscendC::GatherMaskParams& params) {
  compress("GatherMask", {{mask, 0}, params.repeatTimes, counted}, dst.place,
           strided(src, params.src0BlockStride, params.src0RepeatStride), pattern);
  if (!kOnRegisters) {
    AscendC::SetVectorMask<T>(0, mask);
    AscendC::SetMaskNorm();
  }
  return compressed_count("GatherMask");
}

}  // namespace kernscope::vector

namespace AscendC {

template <class T, class U, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<U>& src1Pattern,
                bool reduceMode, uint32_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt) {
  rsvdCnt = kernscope::vector::gather_mask(dst, src0, {0, src1Pattern.place, params.src1RepeatStride}, reduceMode, mask,
                                           params);
}

template <class T, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, uint8_t src1Pattern, bool reduceMode,
                uint32_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt) {
  rsvdCnt = kernscope::vector::gather_mask(dst, src0, {src1Pattern}, reduceMode, mask, params);
}

}  // namespace AscendC
