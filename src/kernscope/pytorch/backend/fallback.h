// Every operator that no extension gives the device runs on the CPU, as one task of the current stream.
#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

#include "memory.h"

namespace kernscope::pytorch {

void run_on_cpu(const c10::OperatorHandle& op, torch::jit::Stack* stack);
// Raises an error if the tensor's memory is gone.
void announce(const tensors::Operator& task, const at::Tensor& tensor, bool writes);

}  // namespace kernscope::pytorch
