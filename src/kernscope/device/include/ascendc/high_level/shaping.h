// High-level changes of shape and layout.
#pragma once

#include "abi/high_level/shaping.h"
#include "ascendc/high_level/arguments.h"
#include "kernel_tiling/high_level.h"

#define KERNSCOPE_BROADCAST(Name)                                                                        \
  template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[dim],          \
            const uint32_t srcShape[dim], const kernscope::Temporary& tmp) {                             \
    using namespace kernscope;                                                                           \
    shaping::broadcast(#Name, plain(dst), plain(src), scratch_in(tmp), {dim, axis, dstShape, srcShape}); \
  }                                                                                                      \
  template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[dim],          \
            const uint32_t srcShape[dim]) {                                                              \
    using namespace kernscope;                                                                           \
    shaping::broadcast(#Name, plain(dst), plain(src), stack_scratch(), {dim, axis, dstShape, srcShape}); \
  }

namespace AscendC {

#if __NPU_ARCH__ != 3510  // which has these in ascend950/high_level
KERNSCOPE_BROADCAST(Broadcast)
KERNSCOPE_BROADCAST(BroadCast)
#endif

struct PadParams {
  uint16_t leftPad = 0, rightPad = 0;
  int32_t padValue = 0;
};

struct UnPadParams {
  uint16_t leftPad = 0, rightPad = 0;
};

#define KERNSCOPE_PADDING(TMP, scratch)                                                                    \
  template <class T>                                                                                       \
  void Pad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const PadParams& params,                  \
           TMP() const PadTiling& tiling) {                                                                \
    using namespace kernscope;                                                                             \
    shaping::pad(plain(dst), plain(src), scratch,                                                          \
                 {tiling.srcHeight, tiling.srcOriWidth, tiling.srcWidth, params.leftPad, params.rightPad}, \
                 params.padValue, tiling.tmpBuffer1BlockNum* shaping::kPaddingUnit);                       \
  }                                                                                                        \
  template <class T>                                                                                       \
  void UnPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const UnPadParams& params,              \
             TMP() const UnPadTiling& tiling) {                                                            \
    using namespace kernscope;                                                                             \
    shaping::unpad(plain(dst), plain(src),                                                                 \
                   {tiling.srcHeight, tiling.srcWidth, tiling.srcWidth, params.leftPad, params.rightPad}); \
  }
KERNSCOPE_BOTH_FORMS(KERNSCOPE_PADDING)

struct DropOutShapeInfo {
  uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};

// Modes 1 and 2 have a byte for each element, 3 and 4 a bit; in 1 and 4 the mask's rows are padded.
#define KERNSCOPE_DROP_OUT(TMP, scratch)                                                                             \
  template <class T, bool isInitBitMode = false, uint32_t dropOutMode = 0>                                           \
  void DropOut(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& mask,               \
               TMP() float keepProb, const DropOutShapeInfo& info) {                                                 \
    using namespace kernscope;                                                                                       \
    const bool by_bits = dropOutMode ? dropOutMode >= 3 : info.maskLastAxis < info.srcLastAxis;                      \
    const uint32_t pitch = dropOutMode == 2 || dropOutMode == 3 ? 0 : info.maskLastAxis;                             \
    shaping::mask_elements("DropOut", plain(dst), plain(src), scratch,                                               \
                           {plain(mask), info.firstAxis, info.srcLastAxis, pitch, by_bits, true, 0, keepProb, false, \
                            true, isInitBitMode});                                                                   \
  }
KERNSCOPE_BOTH_FORMS(KERNSCOPE_DROP_OUT)

struct SelectWithBytesMaskShapeInfo {
  uint32_t firstAxis = 0, srcLastAxis = 0, maskLastAxis = 0;
};

// The first source where the mask is 0, and the second elsewhere. Unless the mask is padded, the source's size is the
// count.
#define KERNSCOPE_SELECT_BY_BYTES(Name, first, second, keeps_where_set)                                            \
  template <class T, class U, bool isReuseMask = true>                                                             \
  void Name(const LocalTensor<T>& dst, first, second, const LocalTensor<U>& mask, const kernscope::Temporary& tmp, \
            const SelectWithBytesMaskShapeInfo& info) {                                                            \
    using namespace kernscope;                                                                                     \
    const bool padded = info.maskLastAxis != info.srcLastAxis;                                                     \
    shaping::mask_elements(#Name, plain(dst), plain(src), scratch_in(tmp),                                         \
                           {plain(mask), padded ? info.firstAxis : 1, padded ? info.srcLastAxis : src.GetSize(),   \
                            padded ? info.maskLastAxis : 0, false, keeps_where_set, other, 1, true, isReuseMask}); \
  }
#define KERNSCOPE_BYTE_SELECTIONS(Name)                                                            \
  KERNSCOPE_SELECT_BY_BYTES(Name, const LocalTensor<T>& src, std::type_identity_t<T> other, false) \
  KERNSCOPE_SELECT_BY_BYTES(Name, std::type_identity_t<T> other, const LocalTensor<T>& src, true)
KERNSCOPE_BYTE_SELECTIONS(Select)
KERNSCOPE_BYTE_SELECTIONS(SelectWithBytesMask)

}  // namespace AscendC
