// The "npu" device as torch's core sees it.
#pragma once

#include <ATen/core/Generator.h>
#include <c10/core/Allocator.h>

#include "pytorch/streams.h"

namespace kernscope::pytorch {

using c10_npu::detail::kNpu;

aclrtStream current_stream(c10::Device device);
// The CPU draws the device's random numbers, from a generator of the device's own.
at::Generator& default_generator();

}  // namespace kernscope::pytorch
