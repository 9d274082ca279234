// Undefined elements on their way through torch's operators, as a CPU tensor of marks beside each tensor.
#pragma once

#include "memory.h"

namespace kernscope::pytorch {

inline bool may_be_undefined(const at::Tensor& tensor) {
  return has_device_bytes(tensor) && tensors::may_be_undefined(view_of(tensor));
}

// In the tensor's shape.
at::Tensor marks_of(const at::Tensor& tensor);
// `marks` is broadcast. Without any, the tensor is defined.
void mark(const at::Tensor& tensor, const at::Tensor& marks);

}  // namespace kernscope::pytorch
