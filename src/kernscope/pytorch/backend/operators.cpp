// The operators that the CPU cannot stand in for.
#include <ATen/EmptyTensor.h>
#include <torch/library.h>

#include "device.h"
#include "fallback.h"
#include "marks.h"
#include "support/unchecked.h"

namespace kernscope::pytorch {
namespace {

using std::optional;

at::Tensor empty_strided(c10::IntArrayRef sizes, c10::IntArrayRef strides, optional<c10::ScalarType> type,
                         optional<c10::Layout>, optional<c10::Device> device, optional<bool> pinned) {
  TORCH_CHECK(!pinned.value_or(false), "Only dense CPU tensors can be pinned");
  return empty_on(device.value_or(kNpu), sizes, strides, c10::dtype_or_default(type));
}

at::Tensor empty(c10::IntArrayRef sizes, optional<c10::ScalarType> type, optional<c10::Layout> layout,
                 optional<c10::Device> device, optional<bool> pinned, optional<c10::MemoryFormat> format) {
  const at::TensorBase shaped = at::detail::empty_meta(sizes, c10::kByte, format);
  return empty_strided(sizes, shaped.strides(), type, layout, device, pinned);
}

at::Tensor& copy_(at::Tensor& to, const at::Tensor& from, bool non_blocking) {
  if (to.is_same(from)) return to;
  const bool reads_back = !to.is_privateuseone();
  const bool on_device = !reads_back && from.is_privateuseone();
  const bool between_devices = on_device && to.device() != from.device();
  const aclrtStream stream = current_stream(reads_back ? from.device() : to.device());
  if (between_devices) aclrtSynchronizeStream(current_stream(from.device()));

  const tensors::Operator task("copy_", stream);
  announce(task, from, false);
  announce(task, to, true);
  on_host(to).copy_(on_host(from));
  if (reads_back && has_device_bytes(from)) task.reads_back(view_of(from));
  mark(to, on_device && may_be_undefined(from) ? marks_of(from) : at::Tensor());

  const bool in_background =
      on_device ? !between_devices : non_blocking && tensors::is_pinned((reads_back ? to : from).const_data_ptr());
  if (!in_background) aclrtSynchronizeStream(stream);
  if (in_background && reads_back)
    leave_unchecked("whether the host waits before it reads what a `non_blocking` copy brings");
  return to;
}

void record_stream(at::Tensor& tensor, c10::Stream) { tensors::share_among_streams(tensor.storage().mutable_data()); }

}  // namespace

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
  library.impl("empty.memory_format", empty);
  library.impl("empty_strided", empty_strided);
  library.impl("copy_", copy_);
  library.impl("record_stream", record_stream);
  // For a device that it does not know, torch's own code for these raises an error.
  for (const char* name : {"convolution", "convolution_backward"}) {
    library.impl(name, torch::CppFunction::makeFromBoxedFunction<run_on_cpu>());
  }
}

TORCH_LIBRARY_IMPL(_, PrivateUse1, library) {
  library.fallback(torch::CppFunction::makeFromBoxedFunction<run_on_cpu>());
}

}  // namespace kernscope::pytorch
