// Reductions of pairs, blocks, repeats and whole tensors.
#pragma once

#include "abi/reduction.h"
#include "ascendc/vector_mask.h"

namespace AscendC {

enum class ReduceType : uint8_t { SUM, MAX, MIN };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };

#define KERNSCOPE_REDUCE_GROUPS(Name, type, group, order)                                                             \
  using namespace kernscope::vector;                                                                                  \
  reduce_groups(#Name, Reduction(type), Group::group, repeated(mask, isSetMask, repeatTime), dst.place, dstRepStride, \
                strided(src, srcBlkStride, srcRepStride), Yield(order))

template <ReduceType reduceType, class T, class U = T, bool isSetMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, kernscope::vector::Mask mask,
                  int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
  static_assert(std::is_same_v<T, U> || kernscope::vector::kOnRegisters,
                "on this chip `dst` and `src` have the same type");
  if (!std::is_same_v<T, U>) kernscope::unsupported("`ReduceRepeat` into a wider type");
  KERNSCOPE_REDUCE_GROUPS(ReduceRepeat, reduceType, Repeat, order);
}

#define KERNSCOPE_REDUCE_PARTS(Name, group)                                                                         \
  template <ReduceType reduceType, class T, class U = T, bool isSetMask = true>                                     \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, kernscope::vector::Mask mask, int32_t repeatTime, \
            int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {                                     \
    static_assert(std::is_same_v<T, U>, "on this chip `dst` and `src` have the same type");                         \
    KERNSCOPE_REDUCE_GROUPS(Name, reduceType, group, ReduceOrder::ORDER_ONLY_VALUE);                                \
  }
KERNSCOPE_REDUCE_PARTS(ReduceDataBlock, Block)
KERNSCOPE_REDUCE_PARTS(ReducePairElem, Pair)

#define KERNSCOPE_OLD_REDUCE_REPEAT(Name, type)                                                                     \
  template <class T, bool isSetMask = true>                                                                         \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, kernscope::vector::Mask mask, int32_t repeatTime, \
            int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride,                                       \
            ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                                                   \
    KERNSCOPE_REDUCE_GROUPS(Name, ReduceType::type, Repeat, order);                                                 \
  }
KERNSCOPE_OLD_REDUCE_REPEAT(WholeReduceSum, SUM)
KERNSCOPE_OLD_REDUCE_REPEAT(WholeReduceMax, MAX)
KERNSCOPE_OLD_REDUCE_REPEAT(WholeReduceMin, MIN)

// These take the repeats before the mask.
#define KERNSCOPE_OLD_REDUCE_PARTS(Name, type, group)                                                               \
  template <class T, bool isSetMask = true>                                                                         \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, kernscope::vector::Mask mask, \
            int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride) {                                     \
    KERNSCOPE_REDUCE_GROUPS(Name, ReduceType::type, group, ReduceOrder::ORDER_ONLY_VALUE);                          \
  }
KERNSCOPE_OLD_REDUCE_PARTS(BlockReduceSum, SUM, Block)
KERNSCOPE_OLD_REDUCE_PARTS(BlockReduceMax, MAX, Block)
KERNSCOPE_OLD_REDUCE_PARTS(BlockReduceMin, MIN, Block)
KERNSCOPE_OLD_REDUCE_PARTS(PairReduceSum, SUM, Pair)

template <class T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime, int32_t mask,
                     int32_t /* dstBlkStride */, int32_t srcBlkStride, int32_t dstRepStride, int32_t srcRepStride) {
  KERNSCOPE_REDUCE_GROUPS(RepeatReduceSum, ReduceType::SUM, Repeat, ReduceOrder::ORDER_ONLY_VALUE);
}

#define KERNSCOPE_REDUCE_EXTREME(Name, Rule)                                                                   \
  template <class T>                                                                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,       \
            int32_t count, bool calIndex = false) {                                                            \
    using namespace kernscope::vector;                                                                         \
    extreme_of_first(#Name, Reduction::Rule, count, dst.place, strided(src), sharedTmpBuffer.place, calIndex); \
  }                                                                                                            \
  template <class T>                                                                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,       \
            kernscope::vector::Mask mask, int32_t repeatTime, int32_t srcRepStride, bool calIndex = false) {   \
    using namespace kernscope::vector;                                                                         \
    reduce_repeats(#Name, Reduction::Rule, mask, repeatTime, dst.place, strided(src, 1, srcRepStride),         \
                   sharedTmpBuffer.place, calIndex);                                                           \
  }
KERNSCOPE_REDUCE_EXTREME(ReduceMax, Max)
KERNSCOPE_REDUCE_EXTREME(ReduceMin, Min)

template <class T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               int32_t count) {
  using namespace kernscope::vector;
  if (kOnRegisters) return sum_of_first("ReduceSum", count, dst.place, strided(src), sharedTmpBuffer.place);
  if (count) sum_in_order("ReduceSum", first(count, isSetMask), dst.place, strided(src));
}

template <class T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& sharedTmpBuffer,
               kernscope::vector::Mask mask, int32_t repeatTime, int32_t srcRepStride) {
  using namespace kernscope::vector;
  reduce_repeats("ReduceSum", Reduction::Sum, mask, repeatTime, dst.place, strided(src, 1, srcRepStride),
                 sharedTmpBuffer.place, false);
}

#define KERNSCOPE_GET_SUM(Name)                           \
  template <class T>                                      \
  T Name() {                                              \
    return kernscope::vector::reduced_sum(#Name).as<T>(); \
  }
KERNSCOPE_GET_SUM(GetReduceRepeatSumSpr)
KERNSCOPE_GET_SUM(GetAccVal)
inline int64_t GetAccVal() { return std::bit_cast<uint32_t>(GetAccVal<float>()); }

#define KERNSCOPE_GET_EXTREME(Name)                            \
  template <class T>                                           \
  void Name(T& value) {                                        \
    value = kernscope::vector::reduced_extreme(#Name).as<T>(); \
  }                                                            \
  template <class T>                                           \
  void Name(T& value, T& index) {                              \
    Name(value);                                               \
    index = kernscope::vector::reduced_index(#Name).as<T>();   \
  }
KERNSCOPE_GET_EXTREME(GetReduceRepeatMaxMinSpr)
KERNSCOPE_GET_EXTREME(GetReduceMaxMinCount)

}  // namespace AscendC
