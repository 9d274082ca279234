// torch_npu's calls for a tensor's format. Only the plain ones are modelled, in which elements lie as torch lays them.
#pragma once

#include <ATen/ATen.h>

#include "abi/core.h"
#include "pytorch/commands.h"
#include "pytorch/storage.h"

namespace at_npu::native {

inline void require_plain_format(int64_t format) {
  constexpr int64_t kNchw = 0;
  constexpr int64_t kNcdhw = 30;
  if (format == torch_npu::kPlainFormat || format == kNchw || format == kNcdhw) return;
  kernscope::unsupported("a PyTorch tensor in the format %ld", format);
}

inline int64_t get_npu_format(const at::Tensor&) { return torch_npu::kPlainFormat; }

inline at::Tensor npu_format_cast(const at::Tensor& tensor, int64_t format) {
  require_plain_format(format);
  return tensor;
}

inline at::Tensor empty_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options, int64_t format,
                                    bool /*keep_format*/ = false) {
  require_plain_format(format);
  return at::empty(sizes, options);
}

}  // namespace at_npu::native
