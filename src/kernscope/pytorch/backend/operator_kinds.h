// What the checks must know of torch's operators, beyond what their schemas and tags say.
#pragma once

#include <set>
#include <string_view>

namespace kernscope::pytorch {

using Names = std::set<std::string_view>;

// These read no element. The CPU's code for them serves any device, as that of every view does.
inline const Names kOnlyDescribe = {"resize_", "set_", "is_set_to"};

// In place, and what `self` held does not matter.
inline const Names kOverwrite = {"fill_",      "zero_",        "normal_",    "uniform_", "random_",
                                 "bernoulli_", "exponential_", "geometric_", "cauchy_",  "log_normal_"};

// These move elements without looking at them. The first kind touches only those of `self` that are chosen.
inline const Names kMoveChosen = {"index",           "_index_put_impl_", "index_select", "gather",
                                  "scatter",         "index_copy",       "index_fill_",  "masked_fill_",
                                  "masked_scatter_", "masked_select",    "take",         "put_"};
inline const Names kMoveAll = {"cat", "where", "flip", "roll", "tril", "triu", "fill_"};
// Their arguments that hold what is moved. The others choose.
inline const Names kMovedArguments = {"self", "other", "tensors", "src", "source", "value", "values", "out"};

}  // namespace kernscope::pytorch
