#include "acl/acl.h"
#include "aclnn_shift.h"

int main() {
  aclInit(nullptr);
  aclrtSetDevice(0);
  const int64_t count = 600;
  float values[count] = {};
  void* data = nullptr;
  aclrtMalloc(&data, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(data, sizeof values, values, sizeof values, ACL_MEMCPY_HOST_TO_DEVICE);
  aclTensor* tensor = aclCreateTensor(&count, 1, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, &count, 1, data);
  uint64_t workspace = 0;
  aclOpExecutor* executor = nullptr;
  aclnnShiftGetWorkspaceSize(tensor, tensor, &workspace, &executor);
  aclnnShift(nullptr, 0, executor, nullptr);
  aclrtSynchronizeDevice();
  aclrtMemcpy(values, sizeof values, data, sizeof values, ACL_MEMCPY_DEVICE_TO_HOST);
  aclDestroyTensor(tensor);
  aclrtFree(data);
  aclrtResetDevice(0);
  aclFinalize();
  return values[count - 1] == 2 ? 0 : 1;
}
