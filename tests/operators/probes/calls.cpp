// The first argument names a case. One whose name starts with `bad_` has a mistake.
#include <map>

#include "aclnn/aclnn_base.h"
#include "aclnn_by_hand.h"
#include "aclnn_converted.h"
#include "aclnn_elsewhere.h"
#include "aclnn_sum_lists.h"
#include "aclnn_sum_lists_v2.h"
#include "aclnn_take_odd.h"
#include "aclnn_width.h"
#include "aclnnop/aclnn_stage.h"

using Numbers = std::vector<int64_t>;
constexpr int64_t kSystem = 16 << 20;
std::vector<void*> allocations;
aclrtStream stream;
aclOpExecutor* executor;
uint64_t bytes;

void* Allocate(size_t size) {
  void* data = nullptr;
  if (size) aclrtMalloc(&data, size, ACL_MEM_MALLOC_HUGE_FIRST);
  if (size) allocations.push_back(data);
  return data;
}

void* Holding(std::vector<int32_t> values) {
  void* data = Allocate(values.size() * 4);
  aclrtMemcpy(data, values.size() * 4, values.data(), values.size() * 4, ACL_MEMCPY_HOST_TO_DEVICE);
  return data;
}

aclTensor* Tensor(void* data, Numbers shape = {4}, Numbers strides = {}, int64_t offset = 0, aclDataType type = ACL_INT32) {
  return aclCreateTensor(shape.data(), shape.size(), type, strides.empty() ? nullptr : strides.data(), offset,
                         ACL_FORMAT_NCL, shape.data(), shape.size(), data);
}

void Show(aclTensor* tensor, size_t count = 4, bool wait = true) {
  std::vector<int32_t> values(count);
  void* data;
  aclGetRawTensorAddr(tensor, &data);
  if (wait) aclrtSynchronizeStream(stream);
  aclrtMemcpy(values.data(), count * 4, data, count * 4, ACL_MEMCPY_DEVICE_TO_HOST);
  for (const int32_t value : values) std::cout << value << ' ';
}

void Status(aclnnStatus status) { std::cout << status << ' '; }
aclTensor* Input() { return Tensor(Holding({1, 2, 3, 4})); }
aclTensor* Output() { return Tensor(Allocate(16)); }

aclTensor* Stage(aclTensor* x, aclTensor* y, const char* mode = nullptr, int64_t workspace = kSystem + 16) {
  const aclnnStatus status = aclnnStageGetWorkspaceSize(x, workspace, const_cast<char*>(mode), y, &bytes, &executor);
  Status(status ? status : aclnnStage(Allocate(bytes), bytes, executor, stream));
  return y;
}

void PrepareStage(aclTensor* y = Output()) {
  aclnnStageGetWorkspaceSize(Input(), kSystem + 16, nullptr, y, &bytes, &executor);
}

void Lists() {
  const aclTensor* xs[] = {Input(), Tensor(Holding({0, 10, 30, 20, 40}), {2, 2}, {1, 2}, 1)};
  double scale = 2;
  const int64_t steps[] = {1, 2};
  aclTensorList* list = aclCreateTensorList(xs, 2);
  aclScalar* scalar = aclCreateScalar(&scale, ACL_DOUBLE);
  aclIntArray* array = aclCreateIntArray(steps, 2);
  aclTensor* y = Output();
  aclnnSumListsGetWorkspaceSize(list, scalar, array, nullptr, y, &bytes, &executor);
  aclnnSumLists(nullptr, bytes, executor, stream);
  Show(y);
  aclnnSumListsV2GetWorkspaceSize(list, scalar, array, array, true, y, &bytes, &executor);
  aclnnSumListsV2(nullptr, bytes, executor, stream);
  Show(y, 1);
  aclTensor* onDevice = Tensor(Holding({7, 0, 9, 0}), {2}, {}, 0, ACL_INT64);
  aclnnSumListsTensorGetWorkspaceSize(list, scalar, onDevice, nullptr, y, &bytes, &executor);
  aclnnSumLists(nullptr, bytes, executor, stream);
  Show(y, 1);
  Status(aclDestroyTensorList(list) | aclDestroyScalar(scalar) | aclDestroyIntArray(array) | aclDestroyTensor(y));
}

void InPlace() {
  aclTensor *x = Tensor(Holding({1, 9, 2, 9, 3, 9, 4}), {4}, {2}), *y = Output();
  aclnnTakeOddGetWorkspaceSize(x, y, &bytes, &executor);
  aclnnTakeOdd(nullptr, bytes, executor, stream);
  int64_t* shape;
  uint64_t rank;
  aclGetViewShape(y, &shape, &rank);
  Show(y, shape[0], false);
  Show(x, 7);
  delete[] shape;
}

void TwoInstances() {
  for (const aclDataType type : {ACL_INT32, ACL_INT16, ACL_INT32}) {
    aclTensor* y = Output();
    aclnnWidthGetWorkspaceSize(Tensor(Allocate(16), {4}, {}, 0, type), y, &bytes, &executor);
    aclnnWidth(nullptr, bytes, executor, stream);
    Show(y, 1);
  }
}

void Repeated() {
  aclTensor *x = Input(), *y = Output();
  aclnnStageGetWorkspaceSize(x, kSystem + 16, nullptr, y, &bytes, &executor);
  aclSetAclOpExecutorRepeatable(executor);
  void* workspace = Allocate(bytes);
  aclnnStage(workspace, bytes, executor, stream);
  Show(y);
  aclSetInputTensorAddr(executor, 0, x, Holding({5, 6, 7, 8}));
  aclSetOutputTensorAddr(executor, 0, y, Allocate(16));
  aclnnStage(workspace, bytes, executor, stream);
  Show(y);
  aclSetTensorAddr(executor, 1, y, Allocate(16));
  aclnnStage(workspace, bytes, executor, stream);
  Show(y, 1);
  Status(aclDestroyAclOpExecutor(executor));
}

void Converted(size_t member) {
  int64_t number = 3;
  const aclScalar* scalar = aclCreateScalar(&number, ACL_INT64);
  aclTensor *inputs[] = {Input(), Input()}, *outputs[] = {Output(), Output()};
  aclTensorList *xs = aclCreateTensorList(inputs, 2), *ys = aclCreateTensorList(outputs, 2);
  aclnnConvertedGetWorkspaceSize(scalar, aclCreateScalarList(&scalar, 1), xs, ys, &bytes, &executor);
  aclSetAclOpExecutorRepeatable(executor);
  Status(aclSetDynamicInputTensorAddr(executor, 2, member, xs, Holding({7, 0, 0, 0})));
  aclSetDynamicOutputTensorAddr(executor, 0, 0, ys, Allocate(16));
  aclSetDynamicTensorAddr(executor, 3, 1, ys, Allocate(16));
  aclnnConverted(nullptr, bytes, executor, stream);
  Show(outputs[0]), Show(outputs[1], 1);
}

void Queries() {
  aclTensor* x = Tensor(nullptr, {2, 3}, {}, 5);
  int64_t *strides, *stored, offset;
  uint64_t rank, sizes[5];
  aclFormat format;
  aclDataType type;
  void* data;
  aclGetViewStrides(x, &strides, &rank), aclGetStorageShape(x, &stored, &rank), aclGetViewOffset(x, &offset);
  aclGetFormat(x, &format), aclGetDataType(x, &type), aclSetRawTensorAddr(x, &rank), aclGetRawTensorAddr(x, &data);
  std::cout << strides[0] << stored[1] << offset << format << aclDataTypeSize(type) << (data == &rank) << ' ';
  float floats[3] = {};
  const bool bools[4] = {};
  const aclScalar* scalar = aclCreateScalar(floats, ACL_FLOAT);
  aclFloatArray* floatArray = aclCreateFloatArray(floats, 3);
  aclBoolArray* boolArray = aclCreateBoolArray(bools, 4);
  aclScalarList* scalars = aclCreateScalarList(&scalar, 1);
  aclGetIntArraySize(aclCreateIntArray(stored, 2), sizes), aclGetFloatArraySize(floatArray, sizes + 1);
  aclGetBoolArraySize(boolArray, sizes + 2), aclGetScalarListSize(scalars, sizes + 3);
  aclGetTensorListSize(aclCreateTensorList(nullptr, 0), sizes + 4);
  for (const uint64_t size : sizes) std::cout << size;
  aclDestroyFloatArray(floatArray), aclDestroyBoolArray(boolArray), aclDestroyScalarList(scalars);
  Stage(Tensor(nullptr, {0}), Tensor(nullptr, {0}));
  Stage(Input(), Output());
}

void SharedWorkspace() {
  aclrtStream other;
  aclrtCreateStream(&other);
  void* workspace = Allocate(kSystem + 16);
  for (const aclrtStream each : {stream, other}) PrepareStage(), aclnnStage(workspace, bytes, executor, each);
}

const std::map<std::string, void (*)()> kCases = {
    {"plain", [] { Show(Stage(Input(), Output())); }},
    {"print", [] { Stage(Input(), Output(), "print"); }},
    {"lists", Lists},
    {"in_place", InPlace},
    {"two_instances", TwoInstances},
    {"repeated", Repeated},
    {"converted_and_moved", [] { Converted(1); }},
    {"bad_list_index", [] { Converted(2); }},
    {"queries", Queries},
    {"bad_null", [] { Stage(nullptr, Output()); }},
    {"bad_type", [] { Stage(Tensor(Allocate(16), {4}, {}, 0, ACL_FLOAT), Output()); }},
    {"bad_shape", [] { Stage(Input(), Output(), "refuse"); }},
    {"bad_host_code", [] { Stage(Input(), Output(), "crash"); }},
    {"bad_key", [] { Stage(Input(), Output(), "lost"); }},
    {"bad_tail", [] { Show(Stage(Input(), Output(), "short")); }},
    {"bad_tiling_workspace", [] { Stage(Tensor(Holding(std::vector(64, 1)), {64}), Tensor(Allocate(256), {64}), nullptr, 256); }},
    {"bad_workspace_size", [] { PrepareStage(), Status(aclnnStage(Allocate(bytes), 8, executor, stream)); }},
    {"bad_workspace_null", [] { PrepareStage(), Status(aclnnStage(nullptr, bytes, executor, stream)); }},
    {"bad_workspace_memory", [] { PrepareStage(), aclnnStage(Allocate(bytes - 4), bytes, executor, stream); }},
    {"bad_workspace_shared", SharedWorkspace},
    {"bad_short_input", [] { Stage(Tensor(Holding({1, 2, 3})), Output()); }},
    {"bad_short_output", [] { Show(Stage(Input(), Tensor(Allocate(16), {4}, {}, 1)), 0); }},
    {"bad_host_pointer", [] { Stage(Tensor(&bytes, {2}), Output()); }},
    {"bad_strides", [] { Stage(Tensor(Holding({1, 2, 3, 4}), {2, 2}, {1, 2}), Output()); }},
    {"bad_no_wait", [] { Show(Stage(Input(), Output()), 4, false); }},
    {"bad_second_launch", [] { Stage(Input(), Output()), aclnnStage(Allocate(bytes), bytes, executor, stream); }},
    {"bad_destroyed", [] { aclTensor* x = Input(); aclDestroyTensor(x), Stage(x, Output()); }},
    {"bad_member", [] { aclTensor* x = Input(); aclDestroyTensorList(aclCreateTensorList(&x, 1)), aclDestroyTensor(x); }},
    {"by_hand", [] { aclnnByHandGetWorkspaceSize(Input(), &bytes, &executor); }},
    {"elsewhere", [] { aclnnElsewhereGetWorkspaceSize(Input(), &bytes, &executor); }},
};

int main(int, char** words) {
  aclInit(nullptr), aclnnInit(nullptr), aclrtSetDevice(0), aclrtCreateStream(&stream);
  kCases.at(words[1])();
  aclrtSynchronizeDevice();
  for (void* data : allocations) aclrtFree(data);
  return aclnnFinalize() != ACLNN_SUCCESS;
}
