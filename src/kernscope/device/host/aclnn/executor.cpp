// The second half of a call, and the life of an executor.
#include "host/aclnn/executor.h"

#include <optional>

#include "abi/core.h"
#include "support/call_stacks.h"
#include "support/findings.h"
#include "support/host_lock.h"

namespace kernscope::aclnn {
namespace {

void retire(Site site, Object& handle) {
  handle.destroyed = site;
  ask(executors[&handle].service, "forget", Json().number("plan", executors[&handle].plan));
  executors.erase(&handle);
}

void move_tensor(Executor& executor, const std::string& name, size_t member, const View& moved) {
  for (Parameter& parameter : executor.parameters) {
    if (parameter.name != name) continue;  // one that is updated in place is there twice
    View& view = parameter.tensors[member].view;
    view.data = moved.data;
    view.offset = moved.offset;
  }
}

// `of_outputs` is empty if the index runs over both sides.
aclnnStatus set_address(const char* api, aclOpExecutor* executor, std::optional<bool> of_outputs, size_t index,
                        aclTensor* tensor, void* address) {
  const HostLock lock;
  const Site site = here(api);
  if (!executor || !tensor) return ACLNN_ERR_INNER_NULLPTR;
  Object* object = live_object(site, tensor, Kind::Tensor);
  if (!object || !live_object(site, executor, Kind::Executor)) return ACLNN_ERR_PARAM_INVALID;
  object->view.data = address;
  size_t first = 0;
  for (Parameter& parameter : executors[executor].parameters) {
    if (of_outputs && parameter.is_output != *of_outputs) continue;
    if (index - first < parameter.tensors.size()) {
      move_tensor(executors[executor], parameter.name, index - first, object->view);
      return ACLNN_SUCCESS;
    }
    first += std::max<size_t>(parameter.tensors.size(), !parameter.is_list);  // an absent tensor keeps its place
  }
  bad_argument(api, "the executor has no tensor at index %zu", index);
  return ACLNN_ERR_PARAM_INVALID;
}

aclnnStatus set_member_address(const char* api, aclOpExecutor* executor, std::optional<bool> of_outputs, size_t index,
                               size_t member, aclTensorList* tensors, void* address) {
  const HostLock lock;
  const Site site = here(api);
  if (!executor || !tensors) return ACLNN_ERR_INNER_NULLPTR;
  const Object* list = live_object(site, tensors, Kind::TensorList);
  if (!list || !live_object(site, executor, Kind::Executor)) return ACLNN_ERR_PARAM_INVALID;
  std::vector<const Parameter*> counted;
  for (const Parameter& parameter : executors[executor].parameters) {
    if (parameter.in_signature && (!of_outputs || parameter.is_output == *of_outputs)) counted.push_back(&parameter);
  }
  if (index >= counted.size() || member >= std::min(counted[index]->tensors.size(), list->members.size())) {
    bad_argument(api, "the executor and the list have no tensor %zu at index %zu", member, index);
    return ACLNN_ERR_PARAM_INVALID;
  }
  Object* tensor = live_object(site, list->members[member], Kind::Tensor);
  if (!tensor) return ACLNN_ERR_PARAM_INVALID;
  tensor->view.data = address;
  move_tensor(executors[executor], counted[index]->name, member, tensor->view);
  return ACLNN_SUCCESS;
}

}  // namespace

std::map<const void*, Executor>& executors = *new std::map<const void*, Executor>;

aclnnStatus execute(const char* api, void* workspace, uint64_t workspace_bytes, aclOpExecutor* handle,
                    aclrtStream stream) {
  const HostLock lock;
  const Site site = here(api);
  if (!handle || (workspace_bytes && !workspace)) {
    bad_argument(api, "`%s` is null, so the call returns %d", handle ? "workspace" : "executor",
                 ACLNN_ERR_PARAM_NULLPTR);
    return ACLNN_ERR_PARAM_NULLPTR;
  }
  Object* object = live_object(site, handle, Kind::Executor);
  if (!object) return ACLNN_ERR_PARAM_INVALID;
  Executor& executor = executors[handle];
  if (workspace_bytes < executor.workspace) {
    bad_argument(api, "`workspaceSize` is %lu, and the operator asked for %lu, so the call returns %d", workspace_bytes,
                 executor.workspace, ACLNN_ERR_PARAM_INVALID);
    return ACLNN_ERR_PARAM_INVALID;
  }
  const bool launched = !executor.entry || launch(site, executor, workspace, stream);
  if (!executor.repeatable) retire(site, *object);
  return launched ? ACLNN_SUCCESS : ACLNN_ERR_RUNTIME_ERROR;
}

}  // namespace kernscope::aclnn

using namespace kernscope;
using namespace kernscope::aclnn;

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  const HostLock lock;
  if (!executor) return ACLNN_ERR_INNER_NULLPTR;
  if (!live_object(here("aclSetAclOpExecutorRepeatable"), executor, Kind::Executor)) return ACLNN_ERR_PARAM_INVALID;
  executors[executor].repeatable = true;
  return ACLNN_SUCCESS;
}

// The vendor's own guide destroys an executor that its launch has already used up.
aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  const HostLock lock;
  if (!executor) return ACLNN_ERR_INNER_NULLPTR;
  if (executors.contains(executor)) retire(here("aclDestroyAclOpExecutor"), *reinterpret_cast<Object*>(executor));
  return ACLNN_SUCCESS;
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return set_address("aclSetInputTensorAddr", executor, false, index, tensor, addr);
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return set_address("aclSetOutputTensorAddr", executor, true, index, tensor, addr);
}

aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) {
  return set_address("aclSetTensorAddr", executor, std::nullopt, index, tensor, addr);
}

aclnnStatus aclSetDynamicInputTensorAddr(aclOpExecutor* executor, size_t irIndex, size_t relativeIndex,
                                         aclTensorList* tensors, void* addr) {
  return set_member_address("aclSetDynamicInputTensorAddr", executor, false, irIndex, relativeIndex, tensors, addr);
}

aclnnStatus aclSetDynamicOutputTensorAddr(aclOpExecutor* executor, size_t irIndex, size_t relativeIndex,
                                          aclTensorList* tensors, void* addr) {
  return set_member_address("aclSetDynamicOutputTensorAddr", executor, true, irIndex, relativeIndex, tensors, addr);
}

aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t irIndex, size_t relativeIndex,
                                    aclTensorList* tensors, void* addr) {
  return set_member_address("aclSetDynamicTensorAddr", executor, std::nullopt, irIndex, relativeIndex, tensors, addr);
}
