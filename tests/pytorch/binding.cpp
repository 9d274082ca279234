#include <ATen/core/Tensor.h>
#include <torch/library.h>

#include "aclrtlaunch_negate.h"
#include "exe_graph/runtime/tiling_context.h"
#include "kernel_tiling/kernel_tiling.h"
#include "register/op_def_registry.h"
#include "torch_npu/csrc/core/NPUStorageImpl.h"
#include "torch_npu/csrc/framework/OpCommand.h"

enum Type { DT_FLOAT };  // in a kernel this name is a macro

// Some bindings describe their tensors as the framework does, to reuse an operator's tiling.
gert::Tensor Described(const at::Tensor& x) {
  gert::CompileTimeTensorDesc description;
  description.SetDataType(ge::DT_FLOAT16);
  description.SetOriginFormat(ge::FORMAT_NCHW);
  const gert::StorageFormat format(description.GetOriginFormat(), ge::FORMAT_ND, gert::ExpandDimsType());
  return {gert::StorageShape({x.numel()}, {x.numel()}), format, description.GetDataType()};
}

at::Tensor Negated(const at::Tensor& x) {
  TORCH_CHECK(static_cast<torch_npu::NPUStorageImpl*>(x.storage().unsafeGetStorageImpl())->npu_desc_.npu_format_ == 2);
  if (x.numel() == 1) return x.new_full({1}, -*x.data_ptr<float>());  // reads the device
  const gert::Tensor described = Described(x);
  TORCH_CHECK(described.GetShapeSize() == x.numel() && described.GetDataType() == ge::DT_FLOAT16);
  TORCH_CHECK(described.GetOriginFormat() == ge::FORMAT_NCHW && described.GetStorageFormat() == ge::FORMAT_ND);
  const at::Tensor y = x.new_empty(x.sizes());
  const aclrtStream stream = c10_npu::getCurrentNPUStream().stream(false);
  at_npu::native::OpCommand command;
  command.Name("negate").SetCustomHandler([&] { return ACLRT_LAUNCH_KERNEL(negate)(1, stream, x.data_ptr(), y.data_ptr(), x.numel() / 8 * 8); });
  command.Run();
  return y;
}

TORCH_LIBRARY(tests, library) { library.def("negated", torch::dispatch(c10::DispatchKey::PrivateUse1, Negated)); }
