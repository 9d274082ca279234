#include "host/aclnn/objects.h"

#include <algorithm>
#include <memory>
#include <unordered_map>

#include "abi/core.h"
#include "support/call_stacks.h"
#include "support/findings.h"
#include "support/host_lock.h"
#include "support/text.h"

namespace kernscope::aclnn {
namespace {

constexpr const char* kNames[] = {"aclTensor",   "aclTensorList", "aclScalar",    "aclScalarList",
                                  "aclIntArray", "aclFloatArray", "aclBoolArray", "aclOpExecutor"};

auto& objects = *new std::unordered_map<const void*, std::unique_ptr<Object>>;

template <class Handle>
Handle* with_values(const char* api, Kind kind, aclDataType type, const void* values, uint64_t count) {
  const HostLock lock;
  if (!values && count) return nullptr;
  Object& object = new_object(here(api), kind);
  object.view.type = type;
  if (count) object.values.assign(static_cast<const char*>(values), count * aclDataTypeSize(type));
  return reinterpret_cast<Handle*>(&object);
}

template <class Handle, class Member>
Handle* with_members(const char* api, Kind kind, const Member* const* members, uint64_t count) {
  const HostLock lock;
  Object& object = new_object(here(api), kind);
  if (members) object.members.assign(members, members + count);
  return reinterpret_cast<Handle*>(&object);
}

void destroy_at(Site site, const void* handle, Kind kind) {
  Object* object = handle ? live_object(site, handle, kind, "bad-free") : nullptr;
  if (!object) return;
  for (const void* member : object->members) {
    destroy_at(site, member, kind == Kind::TensorList ? Kind::Tensor : Kind::Scalar);
  }
  *object = {kind, object->created, site};
}

aclnnStatus destroy(const char* api, const void* handle, Kind kind) {
  const HostLock lock;
  destroy_at(here(api), handle, kind);
  return ACLNN_SUCCESS;
}

template <class Result, class Read>
aclnnStatus query(const char* api, const void* handle, Kind kind, Result* result, Read read) {
  const HostLock lock;
  if (!handle || !result) return ACLNN_ERR_PARAM_NULLPTR;
  Object* object = live_object(here(api), handle, kind);
  if (!object) return ACLNN_ERR_PARAM_INVALID;
  *result = read(*object);
  return ACLNN_SUCCESS;
}

template <class Field>
aclnnStatus get_field(const char* api, const aclTensor* tensor, Field View::* field, Field* result) {
  return query(api, tensor, Kind::Tensor, result, [&](const Object& object) { return object.view.*field; });
}

aclnnStatus get_numbers(const char* api, const aclTensor* tensor, std::vector<int64_t> View::* field, int64_t** numbers,
                        uint64_t* count) {
  if (!numbers) return ACLNN_ERR_PARAM_NULLPTR;
  return query(api, tensor, Kind::Tensor, count, [&](const Object& object) {
    const std::vector<int64_t>& held = object.view.*field;
    *numbers = new int64_t[held.size()];
    std::ranges::copy(held, *numbers);
    return held.size();
  });
}

aclnnStatus get_size(const char* api, const void* handle, Kind kind, uint64_t* size) {
  return query(api, handle, kind, size, [](const Object& object) {
    return object.values.empty() ? object.members.size() : object.values.size() / aclDataTypeSize(object.view.type);
  });
}

}  // namespace

int64_t View::elements() const {
  int64_t count = 1;
  for (const int64_t extent : shape) count *= extent;
  return count;
}

size_t View::strided_axes() const {
  size_t axis = shape.size();
  for (int64_t dense = 1; axis > 0 && (shape[axis - 1] == 1 || strides[axis - 1] == dense); --axis) {
    dense *= shape[axis - 1];
  }
  return elements() ? axis : 0;
}

void View::reshape(std::vector<int64_t> extents) {
  shape = storage_shape = std::move(extents);
  strides.assign(shape.size(), 1);
  for (size_t axis = shape.size(); axis > 1; --axis) strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
}

Object& new_object(Site site, Kind kind) {
  auto* object = new Object{kind, site};
  objects[object].reset(object);
  return *object;
}

Object* live_object(Site site, const void* handle, Kind kind, const char* finding) {
  const char* name = kNames[static_cast<int>(kind)];
  const auto found = objects.find(handle);
  if (found == objects.end() || found->second->kind != kind) {
    report_error("bad-argument", site, text("%s is given a pointer that is no `%s`", actor(site).c_str(), name));
    return nullptr;
  }
  Object& object = *found->second;
  if (!object.destroyed) return &object;
  const char* help = kind == Kind::Executor
                         ? "an executor serves one launch: get a new one, or call `aclSetAclOpExecutorRepeatable` first"
                         : "destroy it once, after its last use; destroying a list destroys its members too";
  report_error(finding, site, text("%s is given an `%s` that has been destroyed", actor(site).c_str(), name), help,
               {{object.destroyed, "destroyed here"}, {object.created, "created here"}});
  return nullptr;
}

}  // namespace kernscope::aclnn

using namespace kernscope;
using namespace kernscope::aclnn;

aclnnStatus aclnnInit(const char*) { return ACLNN_SUCCESS; }
aclnnStatus aclnnFinalize() { return ACLNN_SUCCESS; }

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType, const int64_t* stride,
                           int64_t offset, aclFormat format, const int64_t* storageDims, uint64_t storageDimsNum,
                           void* tensorData) {
  const HostLock lock;
  if ((!viewDims && viewDimsNum) || (!storageDims && storageDimsNum)) return nullptr;
  Object& tensor = new_object(here("aclCreateTensor"), Kind::Tensor);
  tensor.view = {.type = dataType, .format = format, .offset = offset, .data = tensorData};
  tensor.view.reshape({viewDims, viewDims + viewDimsNum});
  if (stride) tensor.view.strides.assign(stride, stride + viewDimsNum);
  if (storageDimsNum) tensor.view.storage_shape.assign(storageDims, storageDims + storageDimsNum);
  return reinterpret_cast<aclTensor*>(&tensor);
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  return with_values<aclScalar>("aclCreateScalar", Kind::Scalar, dataType, value, 1);
}

aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size) {
  return with_values<aclIntArray>("aclCreateIntArray", Kind::IntArray, ACL_INT64, value, size);
}

aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size) {
  return with_values<aclFloatArray>("aclCreateFloatArray", Kind::FloatArray, ACL_FLOAT, value, size);
}

aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size) {
  return with_values<aclBoolArray>("aclCreateBoolArray", Kind::BoolArray, ACL_BOOL, value, size);
}

aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size) {
  return with_members<aclTensorList>("aclCreateTensorList", Kind::TensorList, value, size);
}

aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size) {
  return with_members<aclScalarList>("aclCreateScalarList", Kind::ScalarList, value, size);
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return destroy("aclDestroyTensor", tensor, Kind::Tensor); }

aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return destroy("aclDestroyScalar", scalar, Kind::Scalar); }

aclnnStatus aclDestroyIntArray(const aclIntArray* array) {
  return destroy("aclDestroyIntArray", array, Kind::IntArray);
}

aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) {
  return destroy("aclDestroyFloatArray", array, Kind::FloatArray);
}

aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) {
  return destroy("aclDestroyBoolArray", array, Kind::BoolArray);
}

aclnnStatus aclDestroyTensorList(const aclTensorList* array) {
  return destroy("aclDestroyTensorList", array, Kind::TensorList);
}

aclnnStatus aclDestroyScalarList(const aclScalarList* array) {
  return destroy("aclDestroyScalarList", array, Kind::ScalarList);
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum) {
  return get_numbers("aclGetViewShape", tensor, &View::shape, viewDims, viewDimsNum);
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims, uint64_t* storageDimsNum) {
  return get_numbers("aclGetStorageShape", tensor, &View::storage_shape, storageDims, storageDimsNum);
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** stridesValue, uint64_t* stridesNum) {
  return get_numbers("aclGetViewStrides", tensor, &View::strides, stridesValue, stridesNum);
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  return get_field("aclGetViewOffset", tensor, &View::offset, offset);
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  return get_field("aclGetFormat", tensor, &View::format, format);
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
  return get_field("aclGetDataType", tensor, &View::type, dataType);
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** addr) {
  return get_field("aclGetRawTensorAddr", tensor, &View::data, addr);
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr) {
  return query("aclSetRawTensorAddr", tensor, Kind::Tensor, &addr,
               [&](Object& object) { return object.view.data = addr; });
}

aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size) {
  return get_size("aclGetIntArraySize", array, Kind::IntArray, size);
}

aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size) {
  return get_size("aclGetFloatArraySize", array, Kind::FloatArray, size);
}

aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size) {
  return get_size("aclGetBoolArraySize", array, Kind::BoolArray, size);
}

aclnnStatus aclGetTensorListSize(const aclTensorList* tensorList, uint64_t* size) {
  return get_size("aclGetTensorListSize", tensorList, Kind::TensorList, size);
}

aclnnStatus aclGetScalarListSize(const aclScalarList* scalarList, uint64_t* size) {
  return get_size("aclGetScalarListSize", scalarList, Kind::ScalarList, size);
}
