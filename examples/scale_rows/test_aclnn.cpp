// Calls the operator as an application would. Its arguments are the rows and the columns.
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"
#include "aclnn_scale_rows.h"

#define CHECK(call)                                     \
  if (const int status = (call)) {                      \
    std::printf("%s returns %d\n", #call, status);      \
    std::exit(1);                                       \
  }

struct DeviceTensor {
  DeviceTensor(const std::vector<int64_t>& shape, size_t elements) : bytes(elements * sizeof(float)) {
    CHECK(aclrtMalloc(&data, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
    tensor = aclCreateTensor(shape.data(), shape.size(), ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, shape.data(),
                             shape.size(), data);
  }
  ~DeviceTensor() {
    aclDestroyTensor(tensor);
    aclrtFree(data);
  }

  size_t bytes;
  void* data = nullptr;
  aclTensor* tensor = nullptr;
};

size_t CountWrong(int64_t rows, int64_t columns, aclrtStream stream) {
  std::vector<float> x(rows * columns), bias(columns), y(x.size());
  for (size_t i = 0; i < x.size(); ++i) x[i] = i % 101;
  for (size_t i = 0; i < bias.size(); ++i) bias[i] = i % 7;
  const DeviceTensor xDevice({rows, columns}, x.size()), biasDevice({columns}, bias.size());
  const DeviceTensor yDevice({rows, columns}, y.size());
  CHECK(aclrtMemcpy(xDevice.data, xDevice.bytes, x.data(), xDevice.bytes, ACL_MEMCPY_HOST_TO_DEVICE));
  CHECK(aclrtMemcpy(biasDevice.data, biasDevice.bytes, bias.data(), biasDevice.bytes, ACL_MEMCPY_HOST_TO_DEVICE));

  uint64_t workspaceSize = 0;
  aclOpExecutor* executor = nullptr;
  void* workspace = nullptr;
  CHECK(aclnnScaleRowsGetWorkspaceSize(xDevice.tensor, biasDevice.tensor, 2.0, yDevice.tensor, &workspaceSize,
                                       &executor));
  if (workspaceSize > 0) CHECK(aclrtMalloc(&workspace, workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST));
  CHECK(aclnnScaleRows(workspace, workspaceSize, executor, stream));
  CHECK(aclrtSynchronizeStream(stream));
  if (workspace) CHECK(aclrtFree(workspace));

  CHECK(aclrtMemcpy(y.data(), yDevice.bytes, yDevice.data, yDevice.bytes, ACL_MEMCPY_DEVICE_TO_HOST));
  size_t wrong = 0;
  for (size_t i = 0; i < y.size(); ++i) wrong += y[i] != 2 * x[i] + bias[i % columns];
  return wrong;
}

int main(int argc, char** argv) {
  const int64_t rows = argc > 1 ? std::atoll(argv[1]) : 64;
  const int64_t columns = argc > 2 ? std::atoll(argv[2]) : 1024;
  aclrtStream stream = nullptr;
  CHECK(aclInit(nullptr));
  CHECK(aclrtSetDevice(0));
  CHECK(aclrtCreateStream(&stream));
  const size_t wrong = CountWrong(rows, columns, stream);
  std::printf("%ld x %ld: %zu elements are wrong\n", rows, columns, wrong);
  CHECK(aclrtDestroyStream(stream));
  CHECK(aclrtResetDevice(0));
  CHECK(aclFinalize());
  return wrong != 0;
}
