#include "marks.h"

#include <ATen/EmptyTensor.h>

namespace kernscope::pytorch {
namespace {

at::Tensor filled(c10::IntArrayRef sizes, tensors::Mark value) {
  return at::Tensor(at::detail::empty_cpu(sizes, c10::kInt)).fill_(value);
}

tensors::Mark* data_of(const at::Tensor& marks) { return static_cast<tensors::Mark*>(marks.data_ptr()); }

}  // namespace

at::Tensor marks_of(const at::Tensor& tensor) {
  if (!tensor.defined()) return tensor;
  if (!may_be_undefined(tensor)) return filled(tensor.sizes(), 0);
  const tensors::View view = view_of(tensor);
  const at::Tensor marks = at::detail::empty_cpu({view.extent()}, c10::kInt);
  tensors::get_marks(view, data_of(marks));
  return marks.as_strided(tensor.sizes(), tensor.strides());
}

void mark(const at::Tensor& tensor, const at::Tensor& marks) {
  if (!has_device_bytes(tensor)) return;
  const tensors::View view = view_of(tensor);
  if (!marks.defined()) return tensors::define(view);
  const at::Tensor whole = filled({view.extent()}, tensors::kKeepMark);
  whole.as_strided(tensor.sizes(), tensor.strides()).copy_(marks);
  tensors::set_marks(view, data_of(whole));
}

}  // namespace kernscope::pytorch
