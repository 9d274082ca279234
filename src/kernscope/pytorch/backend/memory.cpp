#include "memory.h"

#include <ATen/EmptyTensor.h>

#include <atomic>

#include "device.h"
#include "pytorch/storage.h"

namespace kernscope::pytorch {
namespace {

std::atomic<int64_t> allocated_bytes;
std::atomic<int64_t> peak_bytes;

struct Allocation {
  void* data;
  size_t bytes;
};

struct DeviceAllocator final : c10::Allocator {
  c10::DataPtr allocate(size_t bytes) override {
    const c10::Device device(kNpu, c10_npu::current_device());
    if (bytes == 0) return {nullptr, device};
    void* data = tensors::allocate(bytes, current_stream(device));
    TORCH_CHECK_WITH(OutOfMemoryError, data, "the virtual NPU cannot allocate ", bytes, " bytes");
    peak_bytes = std::max(peak_bytes.load(), allocated_bytes += bytes);
    return {data, new Allocation{data, bytes}, release, device};
  }
  void copy_data(void* to, const void* from, size_t bytes) const override {
    aclrtMemcpyAsync(to, bytes, from, bytes, ACL_MEMCPY_DEVICE_TO_DEVICE, c10_npu::getCurrentNPUStream());
  }
  static void release(void* context) {
    const std::unique_ptr<Allocation> allocation(static_cast<Allocation*>(context));
    allocated_bytes -= allocation->bytes;
    tensors::release(allocation->data);
  }
};

struct PinnedAllocator final : c10::Allocator {
  c10::DataPtr allocate(size_t bytes) override {
    void* data = tensors::allocate_pinned(std::max<size_t>(bytes, 1));
    TORCH_CHECK_WITH(OutOfMemoryError, data, "the host cannot pin ", bytes, " bytes");
    return {data, data, tensors::release_pinned, c10::kCPU};
  }
  void copy_data(void* to, const void* from, size_t bytes) const override { default_copy_data(to, from, bytes); }
};

// Never destroyed: tensors are released while the program exits.
DeviceAllocator& device_allocator = *new DeviceAllocator;

c10::intrusive_ptr<c10::StorageImpl> new_storage(c10::StorageImpl::use_byte_size_t in_bytes, c10::SymInt bytes,
                                                 c10::DataPtr data, c10::Allocator* allocator, bool resizable) {
  if (!data) data = allocator->allocate(bytes.expect_int());
  return c10::make_intrusive<torch_npu::NPUStorageImpl>(in_bytes, bytes, std::move(data), allocator, resizable);
}

const bool registered =
    (c10::SetAllocator(kNpu, &device_allocator), c10::SetStorageImplCreate(kNpu, new_storage), true);

at::Tensor tensor_of(c10::Storage storage, c10::DispatchKey key, caffe2::TypeMeta type, c10::IntArrayRef sizes,
                     c10::IntArrayRef strides) {
  at::Tensor tensor = at::detail::make_tensor<c10::TensorImpl>(std::move(storage), c10::DispatchKeySet(key), type);
  tensor.unsafeGetTensorImpl()->set_sizes_and_strides(sizes, strides);
  return tensor;
}

}  // namespace

c10::Allocator& pinned_allocator() {
  static auto& allocator = *new PinnedAllocator;
  return allocator;
}

void resize(const c10::Storage& storage, size_t bytes) {
  TORCH_CHECK(storage.resizable(), "Trying to resize storage that is not resizable");
  const c10::DeviceGuard on_it(storage.device());
  c10::DataPtr data = device_allocator.allocate(bytes);
  device_allocator.copy_data(data.get(), storage.data(), std::min(bytes, storage.nbytes()));
  storage.set_data_ptr_noswap(std::move(data));
  storage.set_nbytes(bytes);
}

at::Tensor empty_on(c10::Device device, c10::IntArrayRef sizes, c10::IntArrayRef strides, c10::ScalarType type) {
  at::detail::check_size_nonnegative(sizes);
  const c10::DeviceGuard on_it(device);
  const caffe2::TypeMeta meta = c10::scalarTypeToTypeMeta(type);
  const auto bytes = static_cast<int64_t>(at::detail::computeStorageNbytes(sizes, strides, meta.itemsize()));
  auto storage = new_storage({}, bytes, {}, &device_allocator, true);
  torch_npu::NPUStorageDesc& description = static_cast<torch_npu::NPUStorageImpl&>(*storage).npu_desc_;
  description.base_sizes_ = description.storage_sizes_ = sizes;
  description.base_strides_ = strides;
  description.data_type_ = meta;
  return tensor_of(std::move(storage), c10::DispatchKey::PrivateUse1, meta, sizes, strides);
}

tensors::View view_of(const at::Tensor& tensor) {
  return {tensor.const_data_ptr(), tensor.element_size(), tensor.sizes(), tensor.strides()};
}

at::Tensor on_host(const at::Tensor& tensor) {
  if (!tensor.defined() || !tensor.is_privateuseone()) return tensor;
  const size_t bytes = at::detail::computeStorageNbytes(tensor.sizes(), tensor.strides(), tensor.itemsize());
  c10::DataPtr data(const_cast<void*>(tensor.const_data_ptr()), c10::kCPU);
  c10::Storage storage({}, bytes, std::move(data), c10::GetAllocator(c10::kCPU), true);
  at::Tensor alias =
      tensor_of(std::move(storage), c10::DispatchKey::CPU, tensor.dtype(), tensor.sizes(), tensor.strides());
  alias._set_conj(tensor.is_conj());
  alias._set_neg(tensor.is_neg());
  return alias;
}

}  // namespace kernscope::pytorch

// For `torch.npu`.
extern "C" int64_t kernscope_allocated_bytes() { return kernscope::pytorch::allocated_bytes; }
extern "C" int64_t kernscope_peak_bytes() { return kernscope::pytorch::peak_bytes; }
extern "C" void kernscope_reset_peak() { kernscope::pytorch::peak_bytes = kernscope_allocated_bytes(); }
