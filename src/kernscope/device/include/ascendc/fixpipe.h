// Cube: moving results out of L0C.
#pragma once

#include "abi/cube.h"
#include "abi/sync.h"
#include "ascendc/tensors.h"
#include "intrinsics/cube_products.h"

namespace AscendC {

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

struct FixpipeConfig {
  constexpr FixpipeConfig(CO2Layout format, bool /*isToUB*/ = false) : format(format) {}

  CO2Layout format;
};
inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR};
inline constexpr FixpipeConfig CFG_COLUMN_MAJOR{CO2Layout::COLUMN_MAJOR};

struct FixpipeParamsV220 {
  FixpipeParamsV220() {}
  FixpipeParamsV220(uint16_t nSize, uint16_t mSize, uint16_t srcStride, uint32_t dstStride, bool reluEn,
                    QuantMode_t quantPre = NoQuant, int64_t deqScalar = 0, uint16_t ndNum = 1, uint16_t srcNdStride = 0,
                    uint16_t dstNdStride = 0, uint8_t unitFlag = 0, bool isChannelSplit = false)
      : nSize(nSize),
        mSize(mSize),
        srcStride(srcStride),
        dstStride(dstStride),
        quantPre(quantPre),
        deqScalar(deqScalar),
        ndNum(ndNum),
        srcNdStride(srcNdStride),
        dstNdStride(dstNdStride),
        reluEn(reluEn),
        unitFlag(unitFlag),
        isChannelSplit(isChannelSplit) {}

  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint16_t dstNdStride = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  bool isChannelSplit = false;
};

struct QuantParams {
  QuantParams(QuantMode_t quantPre = NoQuant, uint64_t deqScalar = 0) : quantPre(quantPre), deqScalar(deqScalar) {}

  QuantMode_t quantPre;
  uint64_t deqScalar;
};

struct Nz2NdParams {
  bool nz2ndEn = false;
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint16_t dstNdStride = 0;
  uint16_t originalNSize = 0;
};

// The older form, which counts a burst for each strip, and gives gaps in place of strides.
template <class T = int32_t>
struct FixpipeParams {
  FixpipeParams(uint16_t count = 1, uint16_t len = 1, uint16_t srcGap = 0, uint32_t dstGap = 0)
      : cburstNum(count), burstLen(len), dstStride(dstGap), srcStride(srcGap) {}

  uint16_t cburstNum;
  uint16_t burstLen;
  uint32_t dstStride;
  uint16_t srcStride;
  QuantParams quantParams;
  bool reluEn = false;
  Nz2NdParams nz2ndParams;
  uint8_t unitFlag = 0;
};

struct DataCopyCO12DstParams {
  DataCopyCO12DstParams() {}
  DataCopyCO12DstParams(uint16_t nSize, uint16_t mSize, uint32_t dstStride, uint16_t srcStride, QuantMode_t quantPre,
                        uint8_t reluPre, bool channelSplit, bool nz2ndEn)
      : nSize(nSize),
        mSize(mSize),
        dstStride(dstStride),
        srcStride(srcStride),
        quantPre(quantPre),
        reluPre(reluPre),
        channelSplit(channelSplit),
        nz2ndEn(nz2ndEn) {}

  uint8_t sid = 0;
  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint32_t dstStride = 0;
  uint16_t srcStride = 0;
  uint8_t unitFlag = 0;
  uint8_t clipReluPre = 0;
  uint8_t eltWiseOp = 0;
  QuantMode_t quantPre = NoQuant;
  uint8_t reluPre = 0;
  bool channelSplit = false;
  bool nz2ndEn = false;
};

}  // namespace AscendC

namespace kernscope {

inline void fixpipe(const Place& dst, DType target, const Place& src, DType source, AscendC::CO2Layout layout,
                    const Place& scales, const AscendC::FixpipeParamsV220& params) {
  if (layout == AscendC::CO2Layout::COLUMN_MAJOR)
    return bad_argument("Fixpipe", "this chip has no column-major output");
  // The scales pass through the Fixpipe buffer, and the call keeps that safe with barriers.
  if (scales.space != Space::None) pipe_barrier("Fixpipe", Pipe::FIX);
  cube::unload("Fixpipe", dst, src,
               {.conversion = {source, target, params.quantPre, params.reluEn, params.deqScalar,
                               scales.space == Space::None ? cube::cube_registers().scales : scales},
                .m = params.mSize,
                .n = params.nSize,
                .source_stride = params.srcStride,
                .target_stride = params.dstStride,
                .row_major = layout == AscendC::CO2Layout::ROW_MAJOR,
                .split_channels = params.isChannelSplit,
                .matrices = params.ndNum,
                .source_matrix_stride = params.srcNdStride,
                .target_matrix_stride = params.dstNdStride,
                .unit_flag = params.unitFlag});
  if (scales.space != Space::None) pipe_barrier("Fixpipe", Pipe::FIX);
}

template <class Target, class Sum>
void fixpipe_bursts(const Place& dst, const Place& src, const Place& scales,
                    const AscendC::FixpipeParams<Sum>& params) {
  const AscendC::Nz2NdParams& rows = params.nz2ndParams;
  const uint32_t m = params.burstLen * kBlockBytes / sizeof(Sum) / cube::kFractalRows;
  const uint32_t n = rows.nz2ndEn ? rows.originalNSize : params.cburstNum * cube::kFractalRows;
  const uint32_t source_stride = params.srcStride * cube::kFractalRows + round_up(m, cube::kFractalRows);
  const uint32_t target_stride = params.dstStride + (rows.nz2ndEn ? 0 : params.burstLen * sizeof(Target) / sizeof(Sum));
  fixpipe(dst, dtype_of<Target>, src, dtype_of<Sum>,
          rows.nz2ndEn ? AscendC::CO2Layout::ROW_MAJOR : AscendC::CO2Layout::NZ, scales,
          AscendC::FixpipeParamsV220(n, m, source_stride, target_stride, params.reluEn, params.quantParams.quantPre,
                                     params.quantParams.deqScalar, rows.ndNum, rows.srcNdStride, rows.dstNdStride,
                                     params.unitFlag));
}

inline void copy_sums(const Place& dst, DType target, const Place& src, DType source,
                      const AscendC::DataCopyCO12DstParams& params, const char* api = "DataCopy") {
  if (params.clipReluPre || params.eltWiseOp || params.reluPre > 1) {
    unsupported("`%s` from L0C with `clipReluPre`, `eltWiseOp` or a `reluPre` above 1", api);
  }
  cube::unload_by_registers(api, dst, src,
                            {.conversion = {source, target, params.quantPre, params.reluPre == 1},
                             .m = params.mSize,
                             .n = params.nSize,
                             .source_stride = params.srcStride,
                             .target_stride = params.dstStride,
                             .row_major = params.nz2ndEn,
                             .split_channels = params.channelSplit,
                             .unit_flag = params.unitFlag});
}

}  // namespace kernscope

namespace AscendC {

#define KERNSCOPE_FIXPIPE(Target)                                                                               \
  template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR>                                      \
  void Fixpipe(const Target<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& params) {              \
    kernscope::fixpipe(dst.place, kernscope::dtype_of<T>, src.place, kernscope::dtype_of<U>, config.format, {}, \
                       params);                                                                                 \
  }                                                                                                             \
  template <class T, class U, const FixpipeConfig& config = CFG_ROW_MAJOR, class S = uint64_t>                  \
  void Fixpipe(const Target<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& cbufWorkspace,            \
               const FixpipeParamsV220& params) {                                                               \
    kernscope::fixpipe(dst.place, kernscope::dtype_of<T>, src.place, kernscope::dtype_of<U>, config.format,     \
                       cbufWorkspace.place, params);                                                            \
  }                                                                                                             \
  template <class T, class U>                                                                                   \
  void Fixpipe(const Target<T>& dst, const LocalTensor<U>& src, const FixpipeParams<U>& params) {               \
    kernscope::fixpipe_bursts<T>(dst.place, src.place, {}, params);                                             \
  }                                                                                                             \
  template <class T, class U>                                                                                   \
  void Fixpipe(const Target<T>& dst, const LocalTensor<U>& src, const LocalTensor<uint64_t>& cbufWorkspace,     \
               const FixpipeParams<U>& params) {                                                                \
    kernscope::fixpipe_bursts<T>(dst.place, src.place, cbufWorkspace.place, params);                            \
  }                                                                                                             \
  template <class T, class U>                                                                                   \
  void DataCopy(const Target<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& params) {         \
    kernscope::copy_sums(dst.place, kernscope::dtype_of<T>, src.place, kernscope::dtype_of<U>, params);         \
  }
KERNSCOPE_FIXPIPE(GlobalTensor)
KERNSCOPE_FIXPIPE(LocalTensor)

inline void SetFixpipeNz2ndFlag(uint16_t ndNum, uint16_t srcNdStride, uint16_t dstNdStride) {
  kernscope::cube::CubeRegisters& set = kernscope::cube::cube_registers();
  set.matrices = ndNum;
  set.source_matrix_stride = srcNdStride;
  set.target_matrix_stride = dstNdStride;
  set.matrices_set = true;
}

inline void SetFixpipePreQuantFlag(uint64_t config) { kernscope::cube::cube_registers().scale = config; }

template <class T, bool setRelu = false>
void SetFixPipeConfig(const LocalTensor<T>& preData, bool isUnitFlag = false) {
  if (setRelu) kernscope::unsupported("`SetFixPipeConfig` with `setRelu`");
  kernscope::cube::cube_registers().scales = preData.place;
  if (isUnitFlag) kernscope::cube::clear_unit_flags("SetFixPipeConfig");
}

template <class T>
void SetFixPipeConfig(const LocalTensor<T>& /*reluPre*/, const LocalTensor<T>& quantPre, bool isUnitFlag = false) {
  SetFixPipeConfig(quantPre, isUnitFlag);
}

}  // namespace AscendC
