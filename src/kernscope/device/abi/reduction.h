// Sums, maxima and minima on the vector unit.
#pragma once

#include "abi/lanes.h"

namespace kernscope::vector {

enum class Reduction : uint8_t { Sum, Max, Min };
// What is reduced to one result.
enum class Group : uint8_t { Pair, Block, Repeat };
// In the order of Ascend C's ReduceOrder.
enum class Yield : uint8_t { ValueIndex, IndexValue, Value, Index };

// `dst_stride` is in units of what one repeat yields.
void reduce_groups(const char* api, Reduction reduction, Group group, const Lanes& lanes, const Place& dst,
                   int64_t dst_stride, const Strided& src, Yield yield = Yield::Value);
// All lanes to one value, in rounds that go through `scratch`.
void reduce_repeats(const char* api, Reduction reduction, const Mask& mask, int64_t repeats, const Place& dst,
                    const Strided& src, const Place& scratch, bool with_index);
void extreme_of_first(const char* api, Reduction reduction, int64_t count, const Place& dst, const Strided& src,
                      const Place& scratch, bool with_index);
// On registers.
void sum_of_first(const char* api, int64_t count, const Place& dst, const Strided& src, const Place& scratch);
// This one needs no scratch, and sums the repeats in order.
void sum_in_order(const char* api, const Lanes& lanes, const Place& dst, const Strided& src);

// The same sum, left in its special register alone.
void sum_into_register(const char* api, const Lanes& lanes, const Strided& src);

// The special registers that reductions leave their overall result in.
Scalar reduced_sum(const char* api);
Scalar reduced_extreme(const char* api);
Scalar reduced_index(const char* api);

}  // namespace kernscope::vector
