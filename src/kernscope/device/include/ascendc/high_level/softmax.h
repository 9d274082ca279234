// The softmax family.
#pragma once

#include "abi/high_level/statistics.h"
#include "ascendc/high_level/arguments.h"
#include "kernel_tiling/high_level.h"

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
  bool isCheckTiling = true;
  uint32_t oriSrcM = 0, oriSrcK = 0;
  SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG;

struct SoftMaxShapeInfo {
  uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};

struct SoftMaxParams {
  uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
  uint32_t loopCnt = 1, splitMeanCnt = 8;
  float alpha = 0.9375;
};

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, uint32_t width, uint32_t sum_width,
                                                 uint32_t bytes, bool = false, bool basic = false,
                                                 bool in_strips = false, bool unspread = false) {
  using namespace kernscope::statistics;
  const uint32_t rows = shape.srcM, columns = shape.srcK, lanes = kernscope::kBlockBytes / sum_width;
  basic = basic && !in_strips && columns % 64 == 0 && rows % 8 == 0;
  const uint32_t each = floats_for_flash_row(columns, width == 2, lanes, basic, in_strips);
  const uint32_t step =
      rows_in_round(rows, columns, bytes / sizeof(float), each, basic, unspread && width == 2 ? 16 : 8);
  const uint32_t tail = step ? rows % step : 0;
  return {.srcM = rows,
          .srcK = columns,
          .srcSize = rows * columns,
          .outMaxM = rows,
          .outMaxK = lanes,
          .outMaxSize = rows * lanes,
          .splitM = step,
          .splitK = columns,
          .splitSize = step * columns,
          .reduceM = step,
          .reduceK = lanes,
          .reduceSize = step * lanes,
          .rangeM = step ? rows / step : 0,
          .tailM = tail,
          .tailSplitSize = tail * columns,
          .tailReduceSize = tail * lanes};
}

}  // namespace AscendC

namespace kernscope::statistics {

// From the shape that is passed, else from the tensor's own.
inline Rows rows_of(const char* api, const AscendC::SoftMaxShapeInfo& given, const AscendC::ShapeInfo& own,
                    bool in_strips) {
  if (given.srcM && given.srcK) return {given.srcM, given.oriSrcK ? given.oriSrcK : given.srcK, given.srcK, in_strips};
  if (in_strips) unsupported("`%s` with `isDataFormatNZ` and no `SoftMaxShapeInfo`", api);
  if (!own.shapeDim) return {};
  const uint32_t pitch = own.shape[own.shapeDim - 1];
  return {pitch ? static_cast<uint32_t>(GetShapeSize(own) / pitch) : 0,
          own.originalShapeDim ? own.originalShape[own.originalShapeDim - 1] : pitch, pitch};
}

// A shape that is fixed in the config decides for itself whether it is made of basic blocks.
inline SoftmaxRounds rounds_of(const SoftMaxTiling& tiling, bool basic = false,
                               const AscendC::SoftmaxConfig& config = {}, bool checked = true) {
  if (config.oriSrcM && config.oriSrcK)
    basic = config.oriSrcM % 8 == 0 && config.oriSrcK % 64 == 0 && config.oriSrcK < 2048;
  return {tiling.srcM, tiling.srcK, tiling.splitM, tiling.reduceK, basic, checked};
}

// When `SoftmaxFlash` updates halves, it works in the TPipe's space even if it is given some.
template <class T>
SoftmaxRounds flash_rounds_of(const SoftMaxTiling& tiling, bool basic, bool update) {
  SoftmaxRounds rounds = rounds_of(tiling, basic);
  if (update && sizeof(T) == 2) rounds.instead = stack_scratch();
  return rounds;
}

}  // namespace kernscope::statistics

namespace AscendC {

#define KERNSCOPE_SOFTMAX_SWITCHES                                                    \
  bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false, \
       const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG
#define KERNSCOPE_CALL_SOFTMAX(Name, scratch, rounds, in_strips, ...)                                             \
  using namespace kernscope;                                                                                      \
  using enum statistics::Softmax::Form;                                                                           \
  statistics::softmax(#Name, {__VA_ARGS__}, scratch, statistics::rows_of(#Name, info, src.shapeInfo_, in_strips), \
                      rounds)

// `T` is the data's type, and `U` that of the rows' sums and maxima.
#define KERNSCOPE_SOFTMAX(TMP, scratch)                                                                               \
  template <class T, bool isReuseSource = false, bool isBasicBlock = false,                                           \
            const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG>                                                        \
  void SoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, TMP() const SoftMaxTiling& tiling,               \
               const SoftMaxShapeInfo& info = {}) {                                                                   \
    KERNSCOPE_CALL_SOFTMAX(SoftMax, scratch, statistics::rounds_of(tiling, isBasicBlock, config), false, Plain,       \
                           plain(dst), {}, {}, plain(src));                                                           \
  }                                                                                                                   \
  template <class T, KERNSCOPE_SOFTMAX_SWITCHES, class U>                                                             \
  void SoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& sum, const LocalTensor<U>& max,                       \
               const LocalTensor<T>& src, TMP() const SoftMaxTiling& tiling, const SoftMaxShapeInfo& info = {}) {     \
    KERNSCOPE_CALL_SOFTMAX(SoftMax, scratch, statistics::rounds_of(tiling, isBasicBlock, config), isDataFormatNZ,     \
                           Plain, plain(dst), plain(sum), plain(max), plain(src));                                    \
  }                                                                                                                   \
  template <class T, KERNSCOPE_SOFTMAX_SWITCHES, class U>                                                             \
  void SimpleSoftMax(const LocalTensor<T>& dst, const LocalTensor<U>& inSum, const LocalTensor<U>& inMax,             \
                     const LocalTensor<T>& src, TMP() const SoftMaxTiling& tiling,                                    \
                     const SoftMaxShapeInfo& info = {}) {                                                             \
    KERNSCOPE_CALL_SOFTMAX(SimpleSoftMax, scratch, statistics::rounds_of(tiling, isBasicBlock, config),               \
                           isDataFormatNZ, Given, plain(dst), {}, {}, plain(src), {}, plain(inSum), plain(inMax));    \
  }                                                                                                                   \
  template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>                                         \
  void LogSoftMax(const LocalTensor<T>& dst, const LocalTensor<T>& sum, const LocalTensor<T>& max,                    \
                  const LocalTensor<T>& src, TMP() const LogSoftMaxTiling&, const SoftMaxShapeInfo& info = {}) {      \
    KERNSCOPE_CALL_SOFTMAX(LogSoftMax, scratch, {}, isDataFormatNZ, Logarithm, plain(dst), plain(sum), plain(max),    \
                           plain(src));                                                                               \
  }                                                                                                                   \
  template <class T, bool isUpdate = false, KERNSCOPE_SOFTMAX_SWITCHES, class U>                                      \
  void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<U>& expSum, const LocalTensor<U>& max,             \
                      const LocalTensor<T>& src, const LocalTensor<T>& expMax, const LocalTensor<U>& inExpSum,        \
                      const LocalTensor<U>& inMax, TMP() const SoftMaxTiling& tiling,                                 \
                      const SoftMaxShapeInfo& info = {}) {                                                            \
    KERNSCOPE_CALL_SOFTMAX(SoftmaxFlashV2, scratch,                                                                   \
                           statistics::rounds_of(isDataFormatNZ ? SoftMaxTiling{} : tiling, isBasicBlock, config,     \
                                                 isDataFormatNZ || config.isCheckTiling),                             \
                           isDataFormatNZ, Undivided, plain(dst), plain(expSum), plain(max), plain(src),              \
                           plain(expMax), plain(inExpSum), plain(inMax), {}, isUpdate,                                \
                           config.mode == SoftmaxMode::SOFTMAX_NORMAL);                                               \
  }                                                                                                                   \
  template <class T, bool isUpdate = false, KERNSCOPE_SOFTMAX_SWITCHES>                                               \
  void SoftmaxFlashV2(const LocalTensor<T>& dst, const LocalTensor<T>& outReduceMax, const LocalTensor<T>& expSum,    \
                      const LocalTensor<T>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,             \
                      const LocalTensor<T>& inExpSum, const LocalTensor<T>& inMax, TMP() const SoftMaxTiling& tiling, \
                      const SoftMaxShapeInfo& info = {}) {                                                            \
    KERNSCOPE_CALL_SOFTMAX(SoftmaxFlashV2, scratch,                                                                   \
                           statistics::rounds_of(isDataFormatNZ ? SoftMaxTiling{} : tiling, isBasicBlock, config,     \
                                                 isDataFormatNZ || config.isCheckTiling),                             \
                           isDataFormatNZ, Undivided, plain(dst), plain(expSum), plain(max), plain(src),              \
                           plain(expMax), plain(inExpSum), plain(inMax), plain(outReduceMax), isUpdate,               \
                           config.mode == SoftmaxMode::SOFTMAX_NORMAL);                                               \
  }                                                                                                                   \
  template <class T, bool isReuseSource = false, bool isDataFormatNZ = false>                                         \
  void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,                  \
                   TMP() const SoftMaxTiling& tiling, bool isFront = false, const SoftMaxShapeInfo& info = {}) {      \
    using namespace kernscope;                                                                                        \
    statistics::softmax_gradient("SoftmaxGrad", plain(dst), plain(grad), plain(src), scratch,                         \
                                 statistics::rows_of("SoftmaxGrad", info, src.shapeInfo_, isDataFormatNZ),            \
                                 statistics::rounds_of(tiling), isFront);                                             \
  }                                                                                                                   \
  template <class T, bool isBasicBlock = false, bool isDataFormatNZ = false>                                          \
  void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,             \
                        TMP() const SoftMaxTiling& tiling, const SoftMaxShapeInfo& info = {}) {                       \
    using namespace kernscope;                                                                                        \
    statistics::softmax_gradient("SoftmaxGradFront", plain(dst), plain(grad), plain(src), scratch,                    \
                                 statistics::rows_of("SoftmaxGradFront", info, src.shapeInfo_, isDataFormatNZ),       \
                                 statistics::rounds_of(tiling, isBasicBlock), true);                                  \
  }
KERNSCOPE_BOTH_FORMS(KERNSCOPE_SOFTMAX)

#define KERNSCOPE_OTHER_FLASH_SOFTMAXES(TMP, scratch)                                                             \
  template <class T, bool isReuseSource = false, bool isBasicBlock = false, class U>                              \
  void SoftmaxFlash(const LocalTensor<T>& dst, const LocalTensor<U>& sum, const LocalTensor<U>& max,              \
                    const LocalTensor<T>& src, const LocalTensor<T>& expMax, const LocalTensor<U>& inSum,         \
                    const LocalTensor<U>& inMax, TMP() const SoftMaxTiling& tiling, bool isUpdate = false,        \
                    const SoftMaxShapeInfo& info = {}) {                                                          \
    KERNSCOPE_CALL_SOFTMAX(SoftmaxFlash, scratch, statistics::flash_rounds_of<T>(tiling, isBasicBlock, isUpdate), \
                           false, Weighted, plain(dst), plain(sum), plain(max), plain(src), plain(expMax),        \
                           plain(inSum), plain(inMax), {}, isUpdate);                                             \
  }                                                                                                               \
  template <class T, class U, bool isUpdate = false, KERNSCOPE_SOFTMAX_SWITCHES>                                  \
  void SoftmaxFlashV3(const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& expSum,        \
                      const LocalTensor<U>& max, const LocalTensor<T>& src, const LocalTensor<T>& expMax,         \
                      const LocalTensor<U>& inMean, const LocalTensor<U>& inExpSum, const LocalTensor<U>& inMax,  \
                      TMP() const SoftMaxTiling& tiling, const SoftMaxParams& params) {                           \
    using namespace kernscope;                                                                                    \
    static_assert(!isDataFormatNZ, "`SoftmaxFlashV3` takes only ND");                                             \
    statistics::shifted_softmax({statistics::Softmax::Form::Undivided,                                            \
                                 plain(dst),                                                                      \
                                 plain(expSum),                                                                   \
                                 plain(max),                                                                      \
                                 plain(src),                                                                      \
                                 plain(expMax),                                                                   \
                                 plain(inExpSum),                                                                 \
                                 plain(inMax),                                                                    \
                                 {},                                                                              \
                                 isUpdate},                                                                       \
                                {plain(mean), plain(inMean), params.loopCnt, params.splitMeanCnt, params.alpha},  \
                                scratch, {params.srcM, params.oriSrcK, params.srcK}, tiling.splitM);              \
  }
KERNSCOPE_BOTH_FORMS(KERNSCOPE_OTHER_FLASH_SOFTMAXES)

template <class T, class U, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(const LocalTensor<T>& softMaxRes, const LocalTensor<U>& maxTensor, uint32_t from,
                      std::type_identity_t<T> to, const SoftMaxShapeInfo& info) {
  using namespace kernscope;
  return statistics::adjust_rows(plain(softMaxRes), plain(maxTensor), from, to,
                                 statistics::rows_of("AdjustSoftMaxRes", info, softMaxRes.shapeInfo_, isDataFormatNZ),
                                 stepSizeMode);
}

}  // namespace AscendC
