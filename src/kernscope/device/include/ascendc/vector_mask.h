// Masks and repeat strides of the vector unit.
#pragma once

#include "abi/lanes.h"
#include "abi/narrow.h"
#include "ascendc/tensors.h"

namespace AscendC {

constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};
constexpr uint64_t FULL_MASK = UINT64_MAX;

enum class MaskMode : uint8_t { NORMAL, COUNTER };

inline void SetMaskCount() { kernscope::set_counter_mode("SetMaskCount", true); }
inline void SetMaskNorm() { kernscope::set_counter_mode("SetMaskNorm", false); }

template <class T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t maskHigh, uint64_t maskLow) {
  const uint64_t words[] = {maskLow, maskHigh};
  kernscope::vector::set_mask(words);
}

template <class T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t len) {
  if (mode == MaskMode::COUNTER) return SetVectorMask<T>(0, len);
  kernscope::vector::check_mask_length("SetVectorMask", len, kernscope::bits_of<T>);
  kernscope::vector::set_mask(len);
}

inline void ResetMask() { SetVectorMask<half>(FULL_MASK, FULL_MASK); }

struct UnaryRepeatParams {
  constexpr UnaryRepeatParams() {}
  constexpr UnaryRepeatParams(kernscope::Narrow<uint16_t> dstBlk, kernscope::Narrow<uint16_t> srcBlk,
                              kernscope::Narrow<uint8_t> dstRep, kernscope::Narrow<uint8_t> srcRep,
                              bool upperHalf = false)
      : dstBlkStride(dstBlk), srcBlkStride(srcBlk), dstRepStride(dstRep), srcRepStride(srcRep), halfBlock(upperHalf) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint16_t srcBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t srcRepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
  bool halfBlock = false;
};

struct BinaryRepeatParams {
  constexpr BinaryRepeatParams() {}
  constexpr BinaryRepeatParams(kernscope::Narrow<uint8_t> dstBlk, kernscope::Narrow<uint8_t> src0Blk,
                               kernscope::Narrow<uint8_t> src1Blk, kernscope::Narrow<uint8_t> dstRep,
                               kernscope::Narrow<uint8_t> src0Rep, kernscope::Narrow<uint8_t> src1Rep)
      : dstBlkStride(dstBlk),
        src0BlkStride(src0Blk),
        src1BlkStride(src1Blk),
        dstRepStride(dstRep),
        src0RepStride(src0Rep),
        src1RepStride(src1Rep) {}

  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint8_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src0BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src1BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
};

}  // namespace AscendC

namespace kernscope::vector {

template <class T>
KERNSCOPE_THIN Strided strided(const AscendC::LocalTensor<T>& tensor, int64_t block = 1, int64_t repeat = kPacked) {
  return {tensor.place, dtype_of<T>, block, repeat};
}

template <class T>
KERNSCOPE_THIN Scalar scalar_of(T value) {
  Scalar scalar{0};
  *reinterpret_cast<std::remove_cv_t<T>*>(&scalar.bits) = value;
  return scalar;
}

// Whether the tensor calls are loops over registers.
#if __NPU_ARCH__ == 3510
constexpr bool kOnRegisters = true;
#else
constexpr bool kOnRegisters = false;
#endif

// The `count` forms that can leave the mask to `SetVectorMask`.
KERNSCOPE_THIN inline Lanes first(int64_t count, bool set) { return set || kOnRegisters ? first(count) : repeated(1); }

}  // namespace kernscope::vector
