// Tensors in the virtual NPU's memory.
#pragma once

#include <ATen/core/Tensor.h>

#include "abi/tensors.h"

namespace kernscope::pytorch {

c10::Allocator& pinned_allocator();
// Keeps the bytes that still fit.
void resize(const c10::Storage& storage, size_t bytes);

at::Tensor empty_on(c10::Device device, c10::IntArrayRef sizes, c10::IntArrayRef strides, c10::ScalarType type);

inline bool has_device_bytes(const at::Tensor& tensor) {
  return tensor.defined() && tensor.is_privateuseone() && tensor.numel() > 0;
}
tensors::View view_of(const at::Tensor& tensor);
// Device memory lies in this process, so the CPU's operators can work on it where it is.
at::Tensor on_host(const at::Tensor& tensor);

}  // namespace kernscope::pytorch
