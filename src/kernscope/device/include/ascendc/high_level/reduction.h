// High-level reductions.
#pragma once

#include "abi/high_level/math.h"
#include "ascendc/high_level/arguments.h"

#if __NPU_ARCH__ == 3510
#include "abi/high_level/regbase.h"
#endif

namespace AscendC {

struct SumParams {
  uint32_t outter = 1;
  uint32_t inner;
  uint32_t n;
};

struct MeanParams {
  uint32_t outter = 1;
  uint32_t inner;
  uint32_t n;
};

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
inline constexpr CumSumConfig defaultCumSumConfig = {true, false, true};

struct CumSumInfo {
  uint32_t outter = 0;
  uint32_t inner = 0;
};

namespace Pattern::Reduce {

struct AR {
  static constexpr auto kAlong = kernscope::math::Along::Rows;
};
struct RA {
  static constexpr auto kAlong = kernscope::math::Along::Columns;
};
struct R {
  static constexpr auto kAlong = kernscope::math::Along::OtherAxes;
};
struct ARA : R {};
struct RAR : R {};

}  // namespace Pattern::Reduce
}  // namespace AscendC

namespace kernscope {

template <class T>
math::Reduction reduction(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                          const Scratch& scratch, uint32_t rows, uint32_t columns, bool reuse_source = false) {
  return {plain(dst), plain(src), scratch, rows, columns, reuse_source};
}

template <const AscendC::CumSumConfig& config, class T>
void cumulative_sum(const math::Reduction& operands, const AscendC::LocalTensor<T>& last_row) {
  math::cumulative_sum(operands, config.isLastAxis ? math::Along::Rows : math::Along::Columns,
                       config.outputLastRow ? plain(last_row) : Tensor{});
}

}  // namespace kernscope

#if __NPU_ARCH__ == 3510
#define KERNSCOPE_REDUCE_WITH(api, fold, scratch)                               \
  kernscope::regbase::reduce(api, kernscope::math::Fold::fold, pattern::kAlong, \
                             kernscope::reduction(dst, src, scratch, srcShape[0], srcShape[1], isReuseSource))
#else
#define KERNSCOPE_REDUCE_WITH(api, fold, scratch)                                                           \
  kernscope::math::reduce(api, kernscope::math::Fold::fold, pattern::kAlong,                                \
                          kernscope::reduction(dst, src, scratch, srcShape[0], srcShape[1], isReuseSource), \
                          srcInnerPad)
#endif
#define KERNSCOPE_PATTERN_REDUCTION(Name, fold)                                                                  \
  template <class T, class pattern, bool isReuseSource = false>                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const kernscope::Temporary& tmp,               \
            const uint32_t srcShape[], bool srcInnerPad) {                                                       \
    KERNSCOPE_REDUCE_WITH(#Name, fold, kernscope::scratch_in(tmp));                                              \
  }                                                                                                              \
  template <class T, class pattern, bool isReuseSource = false>                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t srcShape[], bool srcInnerPad) { \
    KERNSCOPE_REDUCE_WITH(#Name, fold, kernscope::stack_scratch());                                              \
  }

namespace AscendC {

KERNSCOPE_PATTERN_REDUCTION(ReduceSum, Sum)
KERNSCOPE_PATTERN_REDUCTION(ReduceMean, Mean)
KERNSCOPE_PATTERN_REDUCTION(ReduceProd, Product)
KERNSCOPE_PATTERN_REDUCTION(ReduceMax, Max)
KERNSCOPE_PATTERN_REDUCTION(ReduceMin, Min)
KERNSCOPE_PATTERN_REDUCTION(ReduceAny, Any)
KERNSCOPE_PATTERN_REDUCTION(ReduceAll, All)

template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const kernscope::Temporary& tmp,
         const SumParams& params) {
  using namespace kernscope;
  math::sum_rows("Sum", reduction(dst, src, scratch_in(tmp), params.outter, params.n), params.inner, dtype_of<T>,
                 false);
}

template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const SumParams& params) {
  using namespace kernscope;
  math::sum_rows("Sum", reduction(dst, src, stack_scratch(), params.outter, params.n), params.inner, dtype_of<T>,
                 false);
}

template <class T, class accType = T, bool isReuseSource = false, bool isBasicBlock = false, int32_t reduceDim = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const kernscope::Temporary& tmp,
          const MeanParams& params) {
  using namespace kernscope;
  math::sum_rows("Mean", reduction(dst, src, scratch_in(tmp), params.outter, params.n), params.inner, dtype_of<accType>,
                 true);
}

template <class T, class accType = T, bool isReuseSource = false, bool isBasicBlock = false, int32_t reduceDim = -1>
void Mean(const LocalTensor<T>& dst, const LocalTensor<T>& src, const MeanParams& params) {
  using namespace kernscope;
  math::sum_rows("Mean", reduction(dst, src, stack_scratch(), params.outter, params.n), params.inner, dtype_of<accType>,
                 true);
}

template <class T, bool isReuseSource = false>
void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                  const kernscope::Temporary& tmp, uint32_t count) {
  using namespace kernscope;
  math::xor_sum(reduction(dst, src0, scratch_in(tmp), 1, count, isReuseSource), plain(src1));
}

template <class T, bool isReuseSource = false>
void ReduceXorSum(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, uint32_t count) {
  using namespace kernscope;
  math::xor_sum(reduction(dst, src0, stack_scratch(), 1, count, isReuseSource), plain(src1));
}

template <class T, const CumSumConfig& config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src,
            const kernscope::Temporary& tmp, const CumSumInfo& info) {
  using namespace kernscope;
  cumulative_sum<config>(reduction(dst, src, scratch_in(tmp), info.outter, info.inner), lastRow);
}

template <class T, const CumSumConfig& config = defaultCumSumConfig>
void CumSum(const LocalTensor<T>& dst, const LocalTensor<T>& lastRow, const LocalTensor<T>& src,
            const CumSumInfo& info) {
  using namespace kernscope;
  cumulative_sum<config>(reduction(dst, src, stack_scratch(), info.outter, info.inner), lastRow);
}

}  // namespace AscendC
