// Conversions between element types, and quantization.
#pragma once

#include "abi/control.h"
#include "abi/elementwise.h"
#include "ascendc/vector_mask.h"

namespace AscendC {

enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
#if __NPU_ARCH__ == 3510
  CAST_HYBRID,
  CAST_EVEN,  // this and the next are for `Simt::Cast`
  CAST_ZERO,
#endif
  UNKNOWN = 0xff
};

template <class T, class U>
KERNSCOPE_THIN void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode, uint32_t count) {
  using namespace kernscope::vector;
  cast("Cast", static_cast<Rounding>(roundMode), first(count), strided(dst), strided(src));
}

template <class T, class U, bool isSetMask = true>
KERNSCOPE_THIN void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode,
                         kernscope::vector::Mask mask, kernscope::Narrow<uint8_t> repeatTime,
                         const UnaryRepeatParams& repeatParams) {
  using namespace kernscope::vector;
  cast("Cast", static_cast<Rounding>(roundMode), repeated(mask, isSetMask, repeatTime),
       strided(dst, repeatParams.dstBlkStride, repeatParams.dstRepStride),
       strided(src, repeatParams.srcBlkStride, repeatParams.srcRepStride));
}

#define KERNSCOPE_DEQUANTIZE(Name)                                                                     \
  template <class T, class U, bool isVecDeq = true, bool halfBlock = true>                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count) {                    \
    using namespace kernscope::vector;                                                                 \
    quantize(#Name, first(count), strided(dst), strided(src), isVecDeq, halfBlock);                    \
  }                                                                                                    \
  template <class T, class U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>      \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, kernscope::vector::Mask mask,        \
            kernscope::Narrow<uint8_t> repeatTime, const UnaryRepeatParams& repeatParams) {            \
    using namespace kernscope::vector;                                                                 \
    quantize(#Name, repeated(mask, isSetMask, repeatTime),                                             \
             strided(dst, repeatParams.dstBlkStride, repeatParams.dstRepStride),                       \
             strided(src, repeatParams.srcBlkStride, repeatParams.srcRepStride), isVecDeq, halfBlock); \
  }
KERNSCOPE_DEQUANTIZE(CastDequant)
KERNSCOPE_DEQUANTIZE(CastDeq)

constexpr uint8_t VDEQ_TENSOR_SIZE = 16;

struct VdeqInfo {
  VdeqInfo() {}
  VdeqInfo(const float scales[], const int16_t offsets[], const bool signModes[]) {
    std::copy_n(scales, VDEQ_TENSOR_SIZE, vdeqScale);
    std::copy_n(offsets, VDEQ_TENSOR_SIZE, vdeqOffset);
    std::copy_n(signModes, VDEQ_TENSOR_SIZE, vdeqSignMode);
  }

  float vdeqScale[VDEQ_TENSOR_SIZE] = {};
  int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
  bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

inline void SetDeqScale(half scale) { kernscope::vector::set_deq_scale(scale.bits); }

inline void SetDeqScale(float scale, int16_t offset, bool signMode) {
  kernscope::vector::set_deq_scale(kernscope::vector::quantization_word(scale, offset, signMode));
}

template <class T>
void SetDeqScale(const LocalTensor<T>& vdeq, const VdeqInfo& info) {
  for (int lane = 0; lane < VDEQ_TENSOR_SIZE; ++lane) {
    const uint64_t word =
        kernscope::vector::quantization_word(info.vdeqScale[lane], info.vdeqOffset[lane], info.vdeqSignMode[lane]);
    kernscope::set_element("SetDeqScale", vdeq.place, lane, word);
  }
  kernscope::vector::set_deq_table(vdeq.place);
}

enum class SaturationMode : uint8_t { FLOAT, FLOAT8, INT, CAST };

#if __NPU_ARCH__ != 3510  // see ascend950/control.h
template <SaturationMode mode>
void SetSaturationFlag(bool enableSat) {
  if (mode != SaturationMode::FLOAT)
    return kernscope::bad_argument("SetSaturationFlag", "this chip only has `SaturationMode::FLOAT`");
  kernscope::vector::saturation() = enableSat;
}

template <SaturationMode mode>
bool GetSaturationFlag() {
  return mode != SaturationMode::FLOAT || kernscope::vector::saturation();
}
#endif

template <int8_t startBit, int8_t endBit>
void SetCtrlSpr(int64_t value) {
  kernscope::control::write_bits("SetCtrlSpr", startBit, endBit, value);
}

template <int8_t startBit, int8_t endBit>
int64_t GetCtrlSpr() {
  return kernscope::control::read_bits("GetCtrlSpr", startBit, endBit);
}

template <int8_t startBit, int8_t endBit>
void ResetCtrlSpr() {
  kernscope::control::reset_bits("ResetCtrlSpr", startBit, endBit);
}

}  // namespace AscendC
