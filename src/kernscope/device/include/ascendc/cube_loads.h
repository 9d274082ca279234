// Cube: loads into L1, L0A and L0B.
#pragma once

#include "abi/cube.h"
#include "abi/narrow.h"
#include "ascendc/tensors.h"

namespace AscendC {

constexpr uint32_t BLOCK_CUBE = kernscope::cube::kFractalRows;
constexpr int32_t CUBE_MAX_SIZE = BLOCK_CUBE * BLOCK_CUBE;
constexpr uint8_t PAD_SIZE = 4;

struct LoadData2DParams {
  LoadData2DParams() {}
  LoadData2DParams(kernscope::Narrow<uint16_t> startIndex, kernscope::Narrow<uint8_t> repeatTimes,
                   kernscope::Narrow<uint16_t> srcStride, kernscope::Narrow<uint8_t> sid,
                   kernscope::Narrow<uint16_t> dstGap, bool ifTranspose, kernscope::Narrow<uint8_t> addrMode)
      : startIndex(startIndex),
        dstGap(dstGap),
        srcStride(srcStride),
        ifTranspose(ifTranspose),
        repeatTimes(repeatTimes),
        sid(sid),
        addrMode(addrMode) {}

  uint16_t startIndex = 0;
  uint16_t dstGap = 0;
  uint16_t srcStride = 0;
  bool ifTranspose = false;
  uint8_t repeatTimes = 0;
  uint8_t sid = 0;
  uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

// For later chips; kernels name it in branches that this one does not take.
struct LoadData2DParamsV2 {
  uint32_t mStartPosition = 0;
  uint32_t kStartPosition = 0;
  uint16_t mStep = 0;
  uint16_t kStep = 0;
  int32_t srcStride = 0;
  uint16_t dstStride = 0;
  bool ifTranspose = false;
  uint8_t sid = 0;
};

struct LoadData2dTransposeParams {
  LoadData2dTransposeParams() {}
  LoadData2dTransposeParams(kernscope::Narrow<uint16_t> startIndex, kernscope::Narrow<uint8_t> repeatTimes,
                            kernscope::Narrow<uint16_t> srcStride, kernscope::Narrow<uint16_t> dstGap,
                            kernscope::Narrow<uint16_t> dstFracGap, kernscope::Narrow<uint8_t> addrMode = 0)
      : startIndex(startIndex),
        repeatTimes(repeatTimes),
        srcStride(srcStride),
        dstGap(dstGap),
        dstFracGap(dstFracGap),
        addrMode(addrMode) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint16_t dstGap = 0;
  uint16_t dstFracGap = 0;
  uint8_t addrMode = 0;
};

template <class T>
struct LoadData3DParamsV2 {
  LoadData3DParamsV2() {}
  LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], uint16_t l1H, uint16_t l1W, uint16_t channelSize,
                     uint16_t kExtension, uint16_t mExtension, uint16_t kStartPt, uint16_t mStartPt, uint8_t strideW,
                     uint8_t strideH, uint8_t filterW, uint8_t filterH, uint8_t dilationFilterW,
                     uint8_t dilationFilterH, bool enTranspose, bool enSmallK, T padValue, bool filterSizeW = false,
                     bool filterSizeH = false, bool fMatrixCtrl = false)
      : padList{pads[0], pads[1], pads[2], pads[3]},
        l1H(l1H),
        l1W(l1W),
        channelSize(channelSize),
        kExtension(kExtension),
        mExtension(mExtension),
        kStartPt(kStartPt),
        mStartPt(mStartPt),
        strideW(strideW),
        strideH(strideH),
        filterW(filterW),
        filterH(filterH),
        dilationFilterW(dilationFilterW),
        dilationFilterH(dilationFilterH),
        enTranspose(enTranspose),
        enSmallK(enSmallK),
        padValue(padValue),
        filterSizeW(filterSizeW),
        filterSizeH(filterSizeH),
        fMatrixCtrl(fMatrixCtrl) {}

  uint8_t padList[PAD_SIZE] = {};
  uint16_t l1H = 0;
  uint16_t l1W = 0;
  uint16_t channelSize = 0;
  uint16_t kExtension = 0;
  uint16_t mExtension = 0;
  uint16_t kStartPt = 0;
  uint16_t mStartPt = 0;
  uint8_t strideW = 1;
  uint8_t strideH = 1;
  uint8_t filterW = 1;
  uint8_t filterH = 1;
  uint8_t dilationFilterW = 1;
  uint8_t dilationFilterH = 1;
  bool enTranspose = false;
  bool enSmallK = false;
  T padValue = 0;
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
};

struct LoadData3DParamsV2Pro {
  LoadData3DParamsV2Pro() {}
  LoadData3DParamsV2Pro(uint16_t channelSize, bool enTranspose, bool enSmallK, bool filterSizeW, bool filterSizeH,
                        bool fMatrixCtrl, uint64_t extConfig, uint64_t filterConfig)
      : channelSize(channelSize),
        enTranspose(enTranspose),
        enSmallK(enSmallK),
        filterSizeW(filterSizeW),
        filterSizeH(filterSizeH),
        fMatrixCtrl(fMatrixCtrl),
        extConfig(extConfig),
        filterConfig(filterConfig) {}

  uint16_t channelSize = 0;
  bool enTranspose = false;
  bool enSmallK = false;
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
  uint64_t extConfig = 0;                  // from the low end, 16 bits each: kExtension, mExtension, kStartPt, mStartPt
  uint64_t filterConfig = 0x010101010101;  // 8 bits each for W and H: stride, filter, dilation
};

struct IsResetLoad3dConfig {
  bool isSetFMatrix = true;
  bool isSetPadding = true;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG;

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

struct LoadDataRepeatParam {
  LoadDataRepeatParam() {}
  LoadDataRepeatParam(uint16_t repeatStride, uint8_t repeatTime, uint8_t repeatMode)
      : repeatStride(repeatStride), repeatTime(repeatTime), repeatMode(repeatMode) {}

  uint16_t repeatStride = 0;
  uint8_t repeatTime = 1;
  uint8_t repeatMode = 0;
};

template <class T>
struct InitConstValueParams {
  InitConstValueParams() {}
  InitConstValueParams(uint16_t repeatTimes, uint16_t blockNum, uint16_t dstGap, T initValue)
      : repeatTimes(repeatTimes), blockNum(blockNum), dstGap(dstGap), initValue(initValue) {}
  InitConstValueParams(uint16_t repeatTimes, T initValue) : repeatTimes(repeatTimes), initValue(initValue) {}

  uint16_t repeatTimes = 0;
  uint16_t blockNum = 0;
  uint16_t dstGap = 0;
  T initValue = 0;
};

}  // namespace AscendC

namespace kernscope {

inline void load_2d(const Place& dst, const Place& src, DType type, uint32_t bits,
                    const AscendC::LoadData2DParams& params) {
  if (params.ifTranspose && bits != 16 && src.space != Space::GM) {
    bad_argument("LoadData", "`ifTranspose` needs 16-bit elements; use `LoadDataWithTranspose`");
  }
  cube::load_fractals("LoadData", dst, src, type,
                      {.first = params.startIndex,
                       .count = params.repeatTimes,
                       .source_stride = params.addrMode ? -params.srcStride : params.srcStride,
                       .target_gap = params.dstGap,
                       .transpose = params.ifTranspose && bits == 16 && dst.space != Space::L1});
}

template <class T>
void load_3d(const Place& dst, const Place& src, const AscendC::LoadData3DParamsV2<T>& params) {
  if (params.enSmallK) unsupported("`LoadData` with `enSmallK`");
  const cube::CubeRegisters& set = cube::cube_registers();
  cube::load_windows("LoadData", dst, src, dtype_of<T>,
                     {.map = set.maps[params.fMatrixCtrl],
                      .channels = params.channelSize,
                      .first_row = params.mStartPt,
                      .rows = params.mExtension,
                      .first_column = params.kStartPt,
                      .columns = params.kExtension,
                      .stride_w = params.strideW,
                      .stride_h = params.strideH,
                      .filter_w = params.filterW + 256u * params.filterSizeW,
                      .filter_h = params.filterH + 256u * params.filterSizeH,
                      .dilation_w = params.dilationFilterW,
                      .dilation_h = params.dilationFilterH,
                      .transpose = params.enTranspose,
                      .padding = set.padding,
                      .repeat = set.repeat,
                      .boundary = set.boundary});
}

}  // namespace kernscope

namespace AscendC {

inline void SetFmatrix(uint16_t l1H, uint16_t l1W, const uint8_t padList[4], const FmatrixMode& fmatrixMode) {
  kernscope::cube::cube_registers().maps[fmatrixMode == FmatrixMode::FMATRIX_RIGHT] = {
      l1H, l1W, padList[0], padList[1], padList[2], padList[3]};
}

inline void Load3DSetFMatrixCal(uint16_t l1H, uint16_t l1W, const uint8_t padList[4]) {
  SetFmatrix(l1H, l1W, padList, FmatrixMode::FMATRIX_LEFT);
}
inline void Load3DSetFMatrixBCal(uint16_t l1H, uint16_t l1W, const uint8_t padList[4]) {
  SetFmatrix(l1H, l1W, padList, FmatrixMode::FMATRIX_RIGHT);
}
template <class T>
void SetLoadDataPaddingValue(const T padValue) {
  kernscope::cube::cube_registers().padding = kernscope::Scalar::of(padValue);
}

template <class T>
void Load3DSetPaddingCal(const T padValue) {
  SetLoadDataPaddingValue(padValue);
}
inline void SetLoadDataBoundary(uint32_t boundaryValue) { kernscope::cube::cube_registers().boundary = boundaryValue; }

inline void SetLoadDataRepeat(const LoadDataRepeatParam& params) {
  kernscope::cube::cube_registers().repeat = {params.repeatStride, params.repeatTime, params.repeatMode != 0};
}

template <class T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParams& params) {
  kernscope::load_2d(dst.place, src.place, kernscope::dtype_of<T>, kernscope::bits_of<T>, params);
}

template <class T>
void LoadData(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const LoadData2DParams& params) {
  kernscope::load_2d(dst.place, src.place, kernscope::dtype_of<T>, kernscope::bits_of<T>, params);
}

template <class T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
              const LoadData3DParamsV2<std::type_identity_t<T>>& params) {
  if (config.isSetFMatrix) SetFmatrix(params.l1H, params.l1W, params.padList, FmatrixMode::FMATRIX_LEFT);
  if (config.isSetPadding) SetLoadDataPaddingValue(params.padValue);
  kernscope::load_3d(dst.place, src.place, params);
}

template <class T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2Pro& params) {
  const uint8_t unused[PAD_SIZE] = {};
  const uint64_t extent = params.extConfig, filter = params.filterConfig;
  kernscope::load_3d(
      dst.place, src.place,
      LoadData3DParamsV2<T>(unused, 0, 0, params.channelSize, extent, extent >> 16, extent >> 32, extent >> 48, filter,
                            filter >> 8, filter >> 16, filter >> 24, filter >> 32, filter >> 40, params.enTranspose,
                            params.enSmallK, 0, params.filterSizeW, params.filterSizeH, params.fMatrixCtrl));
}

template <class T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParams& params) {
  kernscope::cube::load_fractals("LoadDataWithTranspose", dst.place, src.place, kernscope::dtype_of<T>,
                                 {.first = params.startIndex,
                                  .count = params.repeatTimes,
                                  .source_stride = params.addrMode ? -params.srcStride : params.srcStride,
                                  .target_gap = params.dstGap,
                                  .square_gap = params.dstFracGap,
                                  .transpose = true});
}

template <class T = int8_t, class U = uint8_t>
void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& idx,
                        const LoadData2DParams& params) {
  static_assert(std::is_same_v<T, int8_t> && std::is_same_v<U, uint8_t>,
                "sparse data is int8_t, and its index uint8_t");
  kernscope::cube::load_sparse("LoadDataWithSparse", dst.place, src.place, idx.place, params.startIndex,
                               params.repeatTimes);
}

#define KERNSCOPE_CUBE_FILL(Name)                                                                                   \
  template <class T, class U = T>                                                                                   \
  void Name(const LocalTensor<T>& dst, const InitConstValueParams<U>& params) {                                     \
    static_assert(std::is_same_v<T, U>, "the value must have the tensor's type");                                   \
    kernscope::cube::fill(#Name, dst.place, sizeof(T), kernscope::Scalar::of(params.initValue), params.repeatTimes, \
                          params.blockNum, params.dstGap);                                                          \
  }
KERNSCOPE_CUBE_FILL(Fill)
KERNSCOPE_CUBE_FILL(InitConstValue)

}  // namespace AscendC
