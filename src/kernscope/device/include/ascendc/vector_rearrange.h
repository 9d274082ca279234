// Copying, broadcasting, gathering and transposing within UB.
#pragma once

#include "abi/rearrange.h"
#include "abi/sync.h"
#include "ascendc/vector_mask.h"

namespace AscendC {

struct CopyRepeatParams {
  constexpr CopyRepeatParams() {}
  constexpr CopyRepeatParams(kernscope::Narrow<uint16_t> dstBlock, kernscope::Narrow<uint16_t> srcBlock,
                             kernscope::Narrow<uint16_t> dstRepeat, kernscope::Narrow<uint16_t> srcRepeat)
      : dstStride(dstBlock), srcStride(srcBlock), dstRepeatSize(dstRepeat), srcRepeatSize(srcRepeat) {}

  uint16_t dstStride = 0;
  uint16_t srcStride = 0;
  uint16_t dstRepeatSize = DEFAULT_REPEAT_STRIDE;
  uint16_t srcRepeatSize = DEFAULT_REPEAT_STRIDE;
};

template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, kernscope::vector::Mask mask,
          kernscope::Narrow<uint8_t> repeatTime, const CopyRepeatParams& params) {
  using namespace kernscope::vector;
  copy_lanes("Copy", repeated(mask, isSetMask, repeatTime), strided(dst, params.dstStride, params.dstRepeatSize),
             strided(src, params.srcStride, params.srcRepeatSize));
}

// Only the target's strides count; the other fields are the vendor's reserved ones.
#define KERNSCOPE_TARGET_STRIDES(Name, Stride)                                                   \
  struct Name {                                                                                  \
    constexpr Name() {}                                                                          \
    constexpr Name(Stride dstBlk, Stride dstRep) : dstRepStride(dstRep), dstBlkStride(dstBlk) {} \
    uint32_t blockNumber = DEFAULT_BLK_NUM;                                                      \
    uint16_t dstRepStride = DEFAULT_REPEAT_STRIDE;                                               \
    Stride dstBlkStride = DEFAULT_BLK_STRIDE;                                                    \
    uint8_t src0BlkStride = DEFAULT_BLK_STRIDE, src1BlkStride = DEFAULT_BLK_STRIDE;              \
    uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE, src1RepStride = DEFAULT_REPEAT_STRIDE;        \
    bool repeatStrideMode = false, strideSizeMode = false;                                       \
  }
KERNSCOPE_TARGET_STRIDES(BrcbRepeatParams, uint16_t);
KERNSCOPE_TARGET_STRIDES(GatherRepeatParams, uint8_t);

template <class T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, kernscope::Narrow<uint8_t> repeatTime,
          const BrcbRepeatParams& repeatParams) {
  if (!kernscope::vector::kOnRegisters) ResetMask();
  kernscope::vector::broadcast_to_blocks(
      "Brcb", repeatTime, kernscope::vector::strided(dst, repeatParams.dstBlkStride, repeatParams.dstRepStride),
      src.place);
}

template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, std::type_identity_t<T> firstValue, uint32_t count) {
  using namespace kernscope::vector;
  count_from("CreateVecIndex", count, strided(dst), scalar_of(firstValue));
}

template <class T>
void CreateVecIndex(const LocalTensor<T>& dst, std::type_identity_t<T> firstValue, kernscope::vector::Mask mask,
                    kernscope::Narrow<uint8_t> repeatTime, uint16_t dstBlkStride, uint8_t dstRepStride) {
  using namespace kernscope::vector;
  count_from("CreateVecIndex", mask, repeatTime, strided(dst, dstBlkStride, dstRepStride), scalar_of(firstValue));
}

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
            uint32_t srcBaseAddr, uint32_t count) {
  using namespace kernscope::vector;
  gather_first("Gather", count, strided(dst), src.place, srcOffset.place, srcBaseAddr);
}

template <class T>
void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
            uint32_t srcBaseAddr, kernscope::vector::Mask mask, kernscope::Narrow<uint8_t> repeatTime,
            uint16_t dstRepStride) {
  using namespace kernscope::vector;
  gather_elements("Gather", repeated(mask, true, repeatTime), strided(dst, 1, dstRepStride), src.place, srcOffset.place,
                  srcBaseAddr);
}

template <class T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offset,
             kernscope::Narrow<uint8_t> repeatTime, const GatherRepeatParams& repeatParams) {
  if (!kernscope::vector::kOnRegisters) ResetMask();
  kernscope::vector::gather_blocks(
      "Gatherb", repeatTime, kernscope::vector::strided(dst, repeatParams.dstBlkStride, repeatParams.dstRepStride),
      src.place, offset.place);
}

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND_UB_GM,
  TRANSPOSE_GRAD_ND_UB_GM,
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW
};

struct TransposeParamsExt {
  constexpr TransposeParamsExt() {}
  constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}

  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src) {
  kernscope::vector::transpose_square("Transpose", kernscope::dtype_of<T>, dst.place, src.place);
}

template <class T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
               const TransposeParamsExt& params) {
  const TransposeType type = params.transposeType;
  if (type == TransposeType::TRANSPOSE_TYPE_NONE) return;
  if (type == TransposeType::TRANSPOSE_ND2ND_B16) {
    if (params.hSize != 16 || params.wSize != 16) {
      kernscope::bad_argument("Transpose", "`TRANSPOSE_ND2ND_B16` does nothing unless `hSize` and `wSize` are 16");
    }
    return Transpose(dst, src);
  }
  if (type < TransposeType::TRANSPOSE_ND2ND_B16) {
    return kernscope::bad_argument(
        "Transpose", "`transposeType` must be `TRANSPOSE_ND2ND_B16`, `TRANSPOSE_NCHW2NHWC` or `TRANSPOSE_NHWC2NCHW`");
  }
  kernscope::vector::transpose_images(
      "Transpose", kernscope::dtype_of<T>, dst.place, src.place, sharedTmpBuffer.place,
      {params.nSize, params.cSize, uint32_t{params.hSize} * params.wSize, type == TransposeType::TRANSPOSE_NCHW2NHWC});
}

constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = kernscope::vector::kTransposedBlocks;

struct TransDataTo5HDParams {
  constexpr TransDataTo5HDParams() {}
  constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, uint8_t repeats, uint16_t dstRep, uint16_t srcRep)
      : dstHighHalf(dstHigh), srcHighHalf(srcHigh), repeatTimes(repeats), dstRepStride(dstRep), srcRepStride(srcRep) {}

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0;
  uint16_t srcRepStride = 0;
};

template <class T>
void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE], const TransDataTo5HDParams& params) {
  kernscope::vector::BlockList dst{{}, params.dstRepStride, params.dstHighHalf},
      src{{}, params.srcRepStride, params.srcHighHalf};
  for (int index = 0; index < NCHW_CONV_ADDR_LIST_SIZE; ++index) {
    dst.places[index] = dstList[index].place;
    src.places[index] = srcList[index].place;
  }
  kernscope::vector::transpose_blocks("TransDataTo5HD", kernscope::dtype_of<T>, params.repeatTimes, dst, src);
}

template <class T>
void TransDataTo5HD(const uint64_t dstList[], const uint64_t srcList[], const TransDataTo5HDParams& params) {
  using namespace kernscope::vector;
  transpose_blocks("TransDataTo5HD", kernscope::dtype_of<T>, params.repeatTimes,
                   block_list(dstList, params.dstRepStride, params.dstHighHalf),
                   block_list(srcList, params.srcRepStride, params.srcHighHalf));
}

template <class T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& params) {
  using namespace kernscope::vector;
  const char* api = "TransDataTo5HD";
  const BlockList to = block_list(api, dst.place, params.dstRepStride, params.dstHighHalf);
  const BlockList from = block_list(api, src.place, params.srcRepStride, params.srcHighHalf);
  kernscope::order_pipes(api, {kernscope::Pipe::S, kernscope::Pipe::V});
  transpose_blocks(api, kernscope::dtype_of<T>, params.repeatTimes, to, from);
}

}  // namespace AscendC
