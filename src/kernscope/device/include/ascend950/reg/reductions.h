// Reductions and histograms of a register.
#pragma once

#include "ascend950/reg/operands.h"
#include "ascendc/vector_reduce.h"

namespace kernscope::reg {

consteval Op op_of(AscendC::ReduceType type) {
  if (type == AscendC::ReduceType::SUM) return Op::Add;
  return type == AscendC::ReduceType::MAX ? Op::Max : Op::Min;
}

}  // namespace kernscope::reg

namespace AscendC::Reg {

using ReduceType = AscendC::ReduceType;
enum class PairReduce { SUM };
enum class HistogramsBinType { BIN0, BIN1, BIN2, BIN3, BIN4, BIN5, BIN6, BIN7 };
enum class HistogramsType { FREQUENCY, ACCUMULATE };

// The last arguments are the template parameters that come before the mode.
#define KERNSCOPE_REG_REDUCE(Name, rule, Covered, ...)                                                            \
  template <__VA_ARGS__, MaskMergeMode mode = MaskMergeMode::ZEROING, kernscope::reg::Tensor S,                   \
            kernscope::reg::Tensor V>                                                                             \
  KERNSCOPE_THIN void Name(S& dstReg, const V& srcReg, const MaskReg& mask) {                                     \
    using namespace kernscope::reg;                                                                               \
    reduce(#Name, {op_of(rule), Span::Covered, shape_of<S>, shape_of<V>, merge_of<mode>}, dstReg.reg, srcReg.reg, \
           mask);                                                                                                 \
  }
KERNSCOPE_REG_REDUCE(Reduce, type, Register, ReduceType type = ReduceType::SUM, class T = DefaultType,
                     class U = DefaultType)
KERNSCOPE_REG_REDUCE(ReduceSum, ReduceType::SUM, Register, class T = DefaultType, class U = DefaultType)
KERNSCOPE_REG_REDUCE(ReduceMax, ReduceType::MAX, Register, class T = DefaultType)
KERNSCOPE_REG_REDUCE(ReduceMin, ReduceType::MIN, Register, class T = DefaultType)
KERNSCOPE_REG_REDUCE(ReduceDataBlock, type, Block, ReduceType type = ReduceType::SUM, class T = DefaultType,
                     class U = DefaultType)
KERNSCOPE_REG_REDUCE(ReduceSumWithDataBlock, ReduceType::SUM, Block, class T = DefaultType)
KERNSCOPE_REG_REDUCE(ReduceMaxWithDataBlock, ReduceType::MAX, Block, class T = DefaultType)
KERNSCOPE_REG_REDUCE(ReduceMinWithDataBlock, ReduceType::MIN, Block, class T = DefaultType)
KERNSCOPE_REG_REDUCE(PairReduceElem, ReduceType::SUM, Pair, PairReduce type = PairReduce::SUM, class T = DefaultType)
KERNSCOPE_REG_REDUCE(PairReduceSum, ReduceType::SUM, Pair, class T = DefaultType)

template <ReduceType type, class T, MaskMergeMode mode, kernscope::reg::Tensor U>
KERNSCOPE_THIN void ReduceDataBlock(U& dstReg, const U& srcReg, const MaskReg& mask) {
  ReduceDataBlock<type, T, T, mode>(dstReg, srcReg, mask);
}

template <class T = DefaultType, class U = DefaultType, HistogramsBinType mode, HistogramsType type>
KERNSCOPE_THIN void Histograms(RegTensor<uint16_t>& dstReg, RegTensor<uint8_t>& srcReg, const MaskReg& mask) {
  kernscope::reg::histogram("Histograms", static_cast<uint32_t>(mode), type == HistogramsType::ACCUMULATE, dstReg.reg,
                            srcReg.reg, mask);
}

}  // namespace AscendC::Reg
