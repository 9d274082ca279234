#include <ATen/core/Tensor.h>
#include <torch/library.h>

#include "aclrtlaunch_negate.h"
#include "exe_graph/runtime/tiling_context.h"
#include "torch_npu/csrc/core/NPUStorageImpl.h"
#include "torch_npu/csrc/framework/OpCommand.h"

enum Type { DT_FLOAT };  // in a kernel this name is a macro

at::Tensor Negated(const at::Tensor& x) {
  TORCH_CHECK(static_cast<torch_npu::NPUStorageImpl*>(x.storage().unsafeGetStorageImpl())->npu_desc_.npu_format_ == 2);
  if (x.numel() == 1) return x.new_full({1}, -*x.data_ptr<float>());  // reads the device
  const at::Tensor y = x.new_empty(x.sizes());
  const aclrtStream stream = c10_npu::getCurrentNPUStream().stream(false);
  at_npu::native::OpCommand command;
  command.Name("negate").SetCustomHandler([&] { return ACLRT_LAUNCH_KERNEL(negate)(1, stream, x.data_ptr(), y.data_ptr(), x.numel() / 8 * 8); });
  command.Run();
  return y;
}

TORCH_LIBRARY(tests, library) { library.def("negated", torch::dispatch(c10::DispatchKey::PrivateUse1, Negated)); }
