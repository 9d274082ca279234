// Makes the operator `torch.ops.example.scale_rows`. These are the steps that a project's EXEC_NPU_CMD macro takes.
#include <ATen/core/Tensor.h>
#include <dlfcn.h>
#include <torch/library.h>

#include "aclnn/acl_meta.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"
#include "torch_npu/csrc/framework/OpCommand.h"

namespace {

using GetWorkspaceSize = aclnnStatus(const aclTensor* x, const aclTensor* bias, double alpha, const aclTensor* y,
                                     uint64_t* workspaceSize, aclOpExecutor** executor);
using Launch = aclnnStatus(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

template <class Function>
Function* Find(const char* name) {
  void* library = dlopen("libcust_opapi.so", RTLD_LAZY);
  void* function = library ? dlsym(library, name) : nullptr;
  TORCH_CHECK(function, name, " was not found; is the operator installed?");
  return reinterpret_cast<Function*>(function);
}

auto Describe(const at::Tensor& tensor) {
  aclTensor* described = nullptr;
  if (tensor.defined()) {
    TORCH_CHECK(tensor.dtype() == at::kFloat || tensor.dtype() == at::kHalf, "the type must be float or half");
    const int64_t stored = tensor.storage().nbytes() / tensor.itemsize();
    described = Find<decltype(aclCreateTensor)>("aclCreateTensor")(
        tensor.sizes().data(), tensor.dim(), tensor.dtype() == at::kFloat ? ACL_FLOAT : ACL_FLOAT16,
        tensor.strides().data(), tensor.storage_offset(), ACL_FORMAT_ND, &stored, 1, tensor.storage().mutable_data());
  }
  return std::unique_ptr<aclTensor, decltype(&aclDestroyTensor)>(described,
                                                                 Find<decltype(aclDestroyTensor)>("aclDestroyTensor"));
}

at::Tensor ScaleRows(const at::Tensor& input, const std::optional<at::Tensor>& given, double alpha) {
  const at::Tensor x = input.contiguous(), bias = given ? given->contiguous() : at::Tensor();
  const at::Tensor y = x.new_empty(x.sizes());
  const auto xAcl = Describe(x), biasAcl = Describe(bias), yAcl = Describe(y);

  uint64_t workspaceSize = 0;
  aclOpExecutor* executor = nullptr;
  const aclnnStatus status = Find<GetWorkspaceSize>("aclnnScaleRowsGetWorkspaceSize")(
      xAcl.get(), biasAcl.get(), alpha, yAcl.get(), &workspaceSize, &executor);
  TORCH_CHECK(status == 0, "aclnnScaleRowsGetWorkspaceSize failed: ", aclGetRecentErrMsg());

  const at::Tensor workspace = x.new_empty({static_cast<int64_t>(workspaceSize)}, at::kByte);
  const aclrtStream stream = c10_npu::getCurrentNPUStream().stream(false);
  at_npu::native::OpCommand::RunOpApi("aclnnScaleRows", [=] {
    return Find<Launch>("aclnnScaleRows")(workspace.data_ptr(), workspaceSize, executor, stream);
  });
  return y;
}

}  // namespace

TORCH_LIBRARY(example, library) {
  library.def("scale_rows(Tensor x, Tensor? bias=None, float alpha=1.0) -> Tensor");
  library.impl("scale_rows", c10::DispatchKey::PrivateUse1, ScaleRows);
}
