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
// All lanes to one value. `scratch` is null where the chip needs none, and then repeats are summed in order.
void reduce_all(const char* api, Reduction reduction, const Lanes& lanes, const Place& dst, const Strided& src,
                const Place* scratch, bool with_index);

// The same sum as `reduce_all` with no scratch, left in its special register alone.
void sum_into_register(const char* api, const Lanes& lanes, const Strided& src);

// The special registers that reductions leave their overall result in.
Scalar reduced_sum(const char* api);
Scalar reduced_extreme(const char* api);
Scalar reduced_index(const char* api);

}  // namespace kernscope::vector
