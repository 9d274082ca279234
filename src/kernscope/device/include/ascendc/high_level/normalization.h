// Normalisation and its gradients.
#pragma once

#include "abi/high_level/statistics.h"
#include "ascendc/high_level/arguments.h"
#include "kernel_tiling/high_level.h"

namespace kernscope::statistics {

template <class Tiling>
Rows rows_of(const Tiling& tiling) {
  return {tiling.bLength * tiling.sLength, tiling.originalHLength, tiling.hLength};
}

// Three working copies of a round, of which a source of floats may be one.
template <class T, bool reuse, class Tiling>
NormRounds rounds_of(const Tiling& tiling, Events events = Events::None) {
  constexpr bool kReuses = reuse && sizeof(T) == sizeof(float);
  return {tiling.bshCurLength, (kReuses ? tiling.secondTmpStartPos : tiling.thirdTmpStartPos) + tiling.bshCurLength,
          events, kReuses};
}

template <class U>
NormRounds rounds_of(const LayerNormSeparateTiling& tiling) {
  return {tiling.arCurLength, tiling.secondTmpStartPos + tiling.arCurLength, Events::ThereAndBack, false,
          NormRounds::Last{tiling.firstTmpStartPos, sizeof(U) == 2}};
}

template <class T, bool basic>
NormRounds rounds_of(const RmsNormTiling& tiling) {
  const bool by_blocks = basic && tiling.mainBsLength % 8 == 0 && tiling.hLength > 64;
  return {tiling.mainBshLength, tiling.mainBsLengthAlign + tiling.mainBshLength * (sizeof(T) == 2 ? 2 : 1),
          by_blocks ? Events::None : Events::ToScalar};
}

// Rows that do not fill a group of 8 are spread by the scalar unit.
template <class T, bool reuse>
NormRounds rounds_of(const LayerNormGradTiling& tiling) {
  const uint32_t longest = tiling.loopNum ? tiling.oneCalSize : tiling.tailSize;
  const bool ragged = (tiling.loopNum && tiling.nohCalSize % 8) || tiling.nohTailSize % 8;
  return {longest, (sizeof(T) == 2 ? tiling.tmpTensor2Pos : tiling.x3TensorPos) + longest,
          ragged ? Events::ToScalar : Events::None, reuse && sizeof(T) == sizeof(float)};
}

template <class T, bool reuse>
NormRounds rounds_of(const LayerNormGradBetaTiling& tiling) {
  constexpr bool kReuses = reuse && sizeof(T) == sizeof(float);
  const uint32_t last = sizeof(T) == 2 ? tiling.resForGammaTmpTensorPos : 0;
  return {tiling.bshCurLength, kReuses ? 0 : last + tiling.bshCurLength, Events::None, kReuses};
}

inline Normalization with(Normalization::Padding padding, Normalization call) {
  call.padding = padding;
  return call;
}

template <class T>
Tensor unless(bool left_out, const AscendC::LocalTensor<T>& tensor) {
  return left_out ? Tensor{} : plain(tensor);
}

}  // namespace kernscope::statistics

namespace AscendC {

struct LayerNormConfig {
  bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false, isOutputRstd = true;
};
inline constexpr LayerNormConfig LNCFG_NORM;

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false;
};
inline constexpr NormalizeConfig NLCFG_NORM;

struct LayerNormPara {
  uint32_t aLength, rLength, rLengthWithPadding;
};
struct NormalizePara {
  uint32_t aLength, rLength, rLengthWithPadding;
};

struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

struct WelfordUpdateConfig {
  bool isInplace = false;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG;

struct WelfordUpdateParam {
  uint32_t rnLength, abLength, abComputeLength;
  float nRec;
};

struct WelfordFinalizePara {
  uint32_t rnLength, abLength, headCount, headCountLength, tailCount, tailCountLength;
  float abRec, rRec, rRecWithCorrection;
};

struct WelfordFinalizeConfig {
  bool isCorrection = false;
};
inline constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG;

#define KERNSCOPE_NORMALIZATION(TMP, scratch)                                                                          \
  template <class T, bool isReuseSource = false>                                                                       \
  void LayerNorm(const LocalTensor<T>& output, const LocalTensor<T>& mean, const LocalTensor<T>& variance,             \
                 const LocalTensor<T>& x, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,                     \
                 TMP() float epsilon, const LayerNormTiling& tiling) {                                                 \
    using namespace kernscope;                                                                                         \
    statistics::normalize(                                                                                             \
        "LayerNorm",                                                                                                   \
        statistics::with(statistics::Normalization::Padding::Summed,                                                   \
                         {plain(output), plain(x), plain(gamma), plain(beta), epsilon, plain(mean), plain(variance)}), \
        scratch, statistics::rows_of(tiling), statistics::rounds_of<T, isReuseSource>(tiling));                        \
  }                                                                                                                    \
  template <class U, class T, bool isReuseSource = false, const LayerNormConfig& config = LNCFG_NORM>                  \
  void LayerNorm(const LocalTensor<T>& output, const LocalTensor<float>& mean, const LocalTensor<float>& rstd,         \
                 const LocalTensor<T>& x, const LocalTensor<U>& gamma, const LocalTensor<U>& beta, float epsilon,      \
                 TMP() const LayerNormPara& para, const LayerNormSeparateTiling& tiling) {                             \
    using namespace kernscope;                                                                                         \
    using statistics::unless;                                                                                          \
    statistics::normalize("LayerNorm",                                                                                 \
                          statistics::with(statistics::Normalization::Padding::Zeroed,                                 \
                                           {plain(output), plain(x), unless(config.isNoGamma, gamma),                  \
                                            unless(config.isNoBeta, beta), epsilon, unless(config.isOnlyOutput, mean), \
                                            unless(config.isOnlyOutput || config.isOutputRstd, rstd),                  \
                                            unless(config.isOnlyOutput || !config.isOutputRstd, rstd)}),               \
                          scratch, {para.aLength, para.rLength, para.rLengthWithPadding},                              \
                          statistics::rounds_of<U>(tiling));                                                           \
  }                                                                                                                    \
  template <class U, class T, bool isReuseSource = false, const NormalizeConfig& config = NLCFG_NORM>                  \
  void Normalize(const LocalTensor<T>& output, const LocalTensor<float>& rstd, const LocalTensor<float>& mean,         \
                 const LocalTensor<float>& variance, const LocalTensor<T>& x, const LocalTensor<U>& gamma,             \
                 const LocalTensor<U>& beta, TMP() float epsilon, const NormalizePara& para) {                         \
    using namespace kernscope;                                                                                         \
    using statistics::unless;                                                                                          \
    static_assert(config.reducePattern == ReducePattern::AR, "`Normalize` takes only the pattern AR");                 \
    statistics::normalize(                                                                                             \
        "Normalize",                                                                                                   \
        statistics::with(statistics::Normalization::Padding::Zeroed, {plain(output),                                   \
                                                                      plain(x),                                        \
                                                                      unless(config.isNoGamma, gamma),                 \
                                                                      unless(config.isNoBeta, beta),                   \
                                                                      epsilon,                                         \
                                                                      {},                                              \
                                                                      {},                                              \
                                                                      unless(config.isOnlyOutput, rstd),               \
                                                                      plain(mean),                                     \
                                                                      plain(variance)}),                               \
        scratch, {para.aLength, para.rLength, para.rLengthWithPadding},                                                \
        {1, 0, Events::ThereAndBack, false, statistics::NormRounds::Last{0, sizeof(U) == 2}});                         \
  }                                                                                                                    \
  template <class T, bool isBasicBlock = false>                                                                        \
  void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma, TMP() float epsilon, \
               const RmsNormTiling& tiling) {                                                                          \
    using namespace kernscope;                                                                                         \
    statistics::normalize(                                                                                             \
        "RmsNorm",                                                                                                     \
        {.dst = plain(dst), .src = plain(src), .gamma = plain(gamma), .epsilon = epsilon, .centred = false}, scratch,  \
        statistics::rows_of(tiling), statistics::rounds_of<T, isBasicBlock>(tiling));                                  \
  }                                                                                                                    \
  template <class T, bool isReuseSrc = false, bool isBasicBlock = false>                                               \
  void DeepNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance,                 \
                const LocalTensor<T>& src, const LocalTensor<T>& gx, const LocalTensor<T>& beta,                       \
                const LocalTensor<T>& gamma, TMP() float alpha, float epsilon, const DeepNormTiling& tiling) {         \
    using namespace kernscope;                                                                                         \
    statistics::normalize("DeepNorm",                                                                                  \
                          {plain(dst),                                                                                 \
                           plain(src),                                                                                 \
                           plain(gamma),                                                                               \
                           plain(beta),                                                                                \
                           epsilon,                                                                                    \
                           plain(mean),                                                                                \
                           plain(variance),                                                                            \
                           {},                                                                                         \
                           {},                                                                                         \
                           {},                                                                                         \
                           plain(gx),                                                                                  \
                           alpha},                                                                                     \
                          scratch, statistics::rows_of(tiling),                                                        \
                          statistics::rounds_of<T, isReuseSrc>(tiling, Events::ToScalar));                             \
  }                                                                                                                    \
  template <class T, bool isReuseSource = false, bool isBasicBlock = false>                                            \
  void BatchNorm(const LocalTensor<T>& output, const LocalTensor<T>& mean, const LocalTensor<T>& variance,             \
                 const LocalTensor<T>& x, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,                     \
                 TMP() float epsilon, const BatchNormTiling& tiling) {                                                 \
    using namespace kernscope;                                                                                         \
    statistics::Normalization call{plain(output), plain(x),    plain(gamma),   plain(beta),                            \
                                   epsilon,       plain(mean), plain(variance)};                                       \
    call.by_columns = true;                                                                                            \
    statistics::normalize("BatchNorm", call, scratch,                                                                  \
                          {tiling.originalBLength, tiling.meanVarSize, tiling.meanVarSize},                            \
                          statistics::rounds_of<T, false>(tiling, sizeof(T) == 2 ? Events::ToScalar : Events::None));  \
  }                                                                                                                    \
  template <class T, bool isReuseSource = false>                                                                       \
  void GroupNorm(const LocalTensor<T>& output, const LocalTensor<T>& mean, const LocalTensor<T>& variance,             \
                 const LocalTensor<T>& x, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,                     \
                 TMP() float epsilon, const GroupNormTiling& tiling) {                                                 \
    using namespace kernscope;                                                                                         \
    statistics::Normalization call{plain(output), plain(x),    plain(gamma),   plain(beta),                            \
                                   epsilon,       plain(mean), plain(variance)};                                       \
    call.rows_in_group = tiling.d, call.channels = tiling.c;                                                           \
    call.padding = statistics::Normalization::Padding::InMean;                                                         \
    statistics::normalize(                                                                                             \
        "GroupNorm", call, scratch, {tiling.n * tiling.c, tiling.hw, tiling.hwAlignSize},                              \
        statistics::rounds_of<T, isReuseSource>(tiling, tiling.smallShape ? Events::ToScalar : Events::OfReduceSum));  \
  }                                                                                                                    \
  template <class T, bool isReuseSource = false>                                                                       \
  void LayerNormGrad(const LocalTensor<T>& pdX, const LocalTensor<T>& resForGamma, const LocalTensor<T>& dy,           \
                     const LocalTensor<T>& x, const LocalTensor<T>& variance, const LocalTensor<T>& mean,              \
                     const LocalTensor<T>& gamma, TMP() float epsilon, const LayerNormGradTiling& tiling,              \
                     const LayerNormGradShapeInfo& = {}) {                                                             \
    using namespace kernscope;                                                                                         \
    statistics::normalization_gradient(                                                                                \
        {plain(pdX), plain(resForGamma), plain(dy), plain(x), plain(variance), plain(mean), plain(gamma), epsilon},    \
        scratch, statistics::rows_of(tiling), statistics::rounds_of<T, isReuseSource>(tiling));                        \
  }                                                                                                                    \
  template <class T, bool isReuseSource = false>                                                                       \
  void LayerNormGradBeta(const LocalTensor<T>& pdGamma, const LocalTensor<T>& pdBeta,                                  \
                         const LocalTensor<T>& resForGamma, const LocalTensor<T>& dy,                                  \
                         TMP() const LayerNormGradBetaTiling& tiling) {                                                \
    using namespace kernscope;                                                                                         \
    statistics::scale_gradients(plain(pdGamma), plain(pdBeta), plain(resForGamma), plain(dy), scratch,                 \
                                statistics::rows_of(tiling), statistics::rounds_of<T, isReuseSource>(tiling));         \
  }                                                                                                                    \
  template <class T, class U, bool isReuseSource = false, const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG>    \
  void WelfordUpdate(const LocalTensor<U>& mean, const LocalTensor<U>& variance, const LocalTensor<U>& inMean,         \
                     const LocalTensor<U>& inVariance, const LocalTensor<T>& x,                                        \
                     TMP() const WelfordUpdateParam& para) {                                                           \
    using namespace kernscope;                                                                                         \
    statistics::welford_update({plain(mean), plain(variance)}, {plain(inMean), plain(inVariance)}, plain(x), scratch,  \
                               config.isInplace ? para.abLength : para.abComputeLength, para.abComputeLength,          \
                               para.nRec, isReuseSource);                                                              \
  }                                                                                                                    \
  template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG>                  \
  void WelfordFinalize(const LocalTensor<float>& mean, const LocalTensor<float>& variance,                             \
                       const LocalTensor<float>& inMean, const LocalTensor<float>& inVariance,                         \
                       const LocalTensor<int32_t>& counts, TMP() const WelfordFinalizePara& para) {                    \
    using namespace kernscope;                                                                                         \
    const bool even = para.tailCountLength == 0;                                                                       \
    statistics::welford_finalize({plain(mean), plain(variance)}, {plain(inMean), plain(inVariance)}, scratch,          \
                                 {plain(counts), para.abLength, even ? para.abLength : para.headCountLength,           \
                                  even ? para.rnLength : para.headCount, para.tailCount, para.rRec,                    \
                                  config.isCorrection ? para.rRecWithCorrection : para.rRec});                         \
  }
KERNSCOPE_BOTH_FORMS(KERNSCOPE_NORMALIZATION)

template <bool isReuseSource = false, const WelfordFinalizeConfig& config = WFFINALIZE_DEFAULT_CFG, class... Rest>
  requires(!(std::is_same_v<Rest, LocalTensor<int32_t>> || ...))
void WelfordFinalize(const LocalTensor<float>& mean, const LocalTensor<float>& variance,
                     const LocalTensor<float>& inMean, const LocalTensor<float>& inVariance, const Rest&... rest) {
  WelfordFinalize<isReuseSource, config>(mean, variance, inMean, inVariance, LocalTensor<int32_t>(), rest...);
}

}  // namespace AscendC
