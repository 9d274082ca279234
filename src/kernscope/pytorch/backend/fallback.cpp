#include "fallback.h"

#include <ATen/EmptyTensor.h>

#include <map>

#include "device.h"
#include "marks.h"
#include "operator_kinds.h"

namespace kernscope::pytorch {
namespace {

using Stack = torch::jit::Stack;
using Convert = std::function<at::Tensor(const at::Tensor&)>;

c10::IValue converted(const c10::IValue& value, const Convert& convert) {
  if (value.isTensor()) return convert(value.toTensor());
  if (!value.isTensorList() && !value.isOptionalTensorList()) return value;
  c10::impl::GenericList list(value.toList().elementType());
  for (const c10::IValue& item : value.toListRef()) list.push_back(converted(item, convert));
  return list;
}

std::vector<at::Tensor> tensors_in(c10::ArrayRef<c10::IValue> values) {
  std::vector<at::Tensor> found;
  for (const c10::IValue& value : values) {
    converted(value, [&](const at::Tensor& tensor) { return tensor.defined() ? found.emplace_back(tensor) : tensor; });
  }
  return found;
}

void require_memory(const tensors::Operator& task, const at::Tensor& tensor) {
  TORCH_CHECK(!has_device_bytes(tensor) || task.admits(view_of(tensor)), "a tensor is not in live device memory");
}

std::string name_of(const c10::OperatorHandle& op) {
  return op.schema().name().substr(op.schema().name().rfind(':') + 1);
}

bool is_view(const c10::FunctionSchema& schema) {
  const c10::AliasInfo* alias = schema.returns().empty() ? nullptr : schema.returns()[0].alias_info();
  return alias && !alias->isWrite();
}

void describe_only(const c10::OperatorHandle& op, Stack* stack) {
  const at::Tensor self = torch::jit::peek(*stack, 0, op.schema().arguments().size()).toTensor();
  const c10::Storage storage = self.storage();
  const void* const data = storage.data();
  const size_t bytes = storage.nbytes();
  const c10::DeviceGuard on_it(self.device());
  op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), stack);
  // It has grown, and the CPU's code has copied the bytes behind the checks' back.
  if (data && storage.data() != data) storage.allocator()->copy_data(storage.mutable_data(), data, bytes);
}

class Call {
 public:
  Call(const c10::OperatorHandle& op, Stack given)
      : op_(op),
        name_(name_of(op)),
        given_(std::move(given)),
        device_(find_device()),
        task_(name_ == "_local_scalar_dense" ? "item" : name_.c_str(), current_stream(device_)) {
    for (size_t index = 0; index < given_.size(); ++index) {
      for (const at::Tensor& tensor : tensors_in(given_[index])) operands_.push_back(operand(index, tensor));
    }
  }

  Stack run() {
    for (const Operand& each : operands_) {
      require_memory(task_, each.tensor);
      const bool only_chosen = each.name == "self" && kMoveChosen.contains(name_);
      if (each.read && !only_chosen) announce(task_, each.tensor, false);
    }
    const Stack arguments = for_the_cpu();
    Stack results = arguments;
    op_.callBoxed(results);
    const at::Tensor marks = marks_of_result(arguments, results);
    for (const Operand& each : operands_) {
      if (each.written) keep_written(each.tensor, marks);
    }
    for (c10::IValue& result : results) {
      result = converted(result, [&](const at::Tensor& tensor) { return to_device(tensor, marks); });
    }
    if (makes_the_host_wait()) aclrtSynchronizeStream(current_stream(device_));
    return results;
  }

 private:
  struct Operand {
    at::Tensor tensor;
    std::string_view name;
    bool read;
    bool written;
  };

  c10::Device find_device() const {
    for (const at::Tensor& tensor : tensors_in(given_)) {
      if (tensor.is_privateuseone()) return tensor.device();
    }
    const auto named = std::ranges::find_if(given_, &c10::IValue::isDevice);
    return named != given_.end() ? named->toDevice() : c10::Device(kNpu);
  }

  c10::IValue argument(const char* name) const {
    const std::optional<int> index = op_.schema().argumentIndexWithName(name);
    return index ? given_[*index] : c10::IValue();
  }

  Operand operand(size_t index, const at::Tensor& tensor) const {
    const c10::Argument& declared = op_.schema().arguments()[index];
    const bool written = declared.alias_info() && declared.alias_info()->isWrite();
    const c10::IValue beta = argument("beta");  // as in `addmm`, which ignores `self` when that is 0
    const bool times_zero = beta.isScalar() && beta.toScalar().equal(0);
    const bool ignored = index == 0 && (kOverwrite.contains(name_) || times_zero);
    return {tensor, declared.name(), !declared.is_out() && !ignored, written};
  }

  Stack for_the_cpu() {
    Stack arguments;
    for (size_t index = 0; index < given_.size(); ++index) {
      c10::IValue value = converted(given_[index], [&](const at::Tensor& tensor) {
        return aliases_.try_emplace(tensor.unsafeGetTensorImpl(), on_host(tensor)).first->second;
      });
      if (value.isDevice()) value = c10::Device(c10::kCPU);
      if (value.isNone() && op_.schema().arguments()[index].name() == "generator") value = default_generator();
      arguments.push_back(std::move(value));
    }
    return arguments;
  }

  bool only_moves() const {
    const c10::IValue accumulates = argument("accumulate");
    const bool combines = (accumulates.isBool() && accumulates.toBool()) || !argument("reduce").isNone();
    return !combines && (kMoveChosen.contains(name_) || kMoveAll.contains(name_));
  }

  // No tensor if all of the result is defined.
  at::Tensor marks_of_result(const Stack& arguments, const Stack& results) const {
    const bool moves = only_moves();
    const bool pointwise = !moves && op_.hasTag(at::Tag::pointwise);
    const bool one_number =
        std::ranges::all_of(tensors_in(results), [](const auto& each) { return each.numel() == 1; });
    at::Tensor marks;
    bool moves_undefined = false;
    for (const Operand& each : operands_) {
      if (!each.read || !may_be_undefined(each.tensor)) continue;
      if (moves && kMovedArguments.contains(each.name)) {
        moves_undefined = true;
      } else if (pointwise) {
        marks = marks.defined() ? marks.maximum(marks_of(each.tensor)) : marks_of(each.tensor);
      } else if (const tensors::Mark mark = marks_of(each.tensor).max().item().toInt()) {
        task_.computes_with(mark, one_number || each.name == "index" || each.name == "indices");
      }
    }
    return moves_undefined ? moved_marks(arguments) : marks;
  }

  // The operator itself says where each mark goes.
  at::Tensor moved_marks(Stack arguments) const {
    for (size_t index = 0; index < given_.size(); ++index) {
      const c10::Argument& declared = op_.schema().arguments()[index];
      if (!kMovedArguments.contains(declared.name())) continue;
      const auto marks = [&](const at::Tensor& tensor) {
        return declared.is_out() ? at::Tensor(at::detail::empty_cpu({0}, c10::kInt)) : marks_of(tensor).contiguous();
      };
      arguments[index] = given_[index].isScalar() ? c10::IValue(0) : converted(given_[index], marks);
    }
    op_.callBoxed(arguments);
    return arguments[0].toTensor();
  }

  void keep_written(const at::Tensor& tensor, const at::Tensor& marks) const {
    if (!tensor.is_privateuseone()) return;
    const at::Tensor& alias = aliases_.at(tensor.unsafeGetTensorImpl());
    if (alias.sizes() != tensor.sizes() || alias.strides() != tensor.strides()) {  // an `out` that was given its shape
      const at::Tensor values = alias.clone();
      on_host(tensor.resize_(values.sizes())).copy_(values);
    }
    const bool only_chosen = kMoveChosen.contains(name_) && tensor.is_same(given_[0].toTensor());
    if (!only_chosen) announce(task_, tensor, true);
    mark(tensor, marks);
  }

  at::Tensor to_device(const at::Tensor& result, const at::Tensor& marks) const {
    if (!result.defined()) return result;
    for (const Operand& each : operands_) {
      if (each.written && result.is_same(aliases_.at(each.tensor.unsafeGetTensorImpl()))) return each.tensor;
    }
    const at::Tensor dense = result.is_non_overlapping_and_dense() ? result : result.contiguous();
    const at::Tensor tensor = empty_on(device_, dense.sizes(), dense.strides(), dense.scalar_type());
    on_host(tensor).copy_(dense);
    announce(task_, tensor, true);
    mark(tensor, marks);
    return tensor;
  }

  // For a value, or for the shape of the result.
  bool makes_the_host_wait() const {
    const auto is_mask = [](const Operand& each) {
      return each.name == "indices" && each.tensor.scalar_type() == c10::kBool;
    };
    if (name_ == "index") return std::ranges::any_of(operands_, is_mask);
    return op_.hasTag(at::Tag::data_dependent_output) || op_.hasTag(at::Tag::dynamic_output_shape);
  }

  const c10::OperatorHandle& op_;
  const std::string name_;
  const Stack given_;
  const c10::Device device_;
  const tensors::Operator task_;
  std::vector<Operand> operands_;
  std::map<const c10::TensorImpl*, at::Tensor> aliases_;
};

}  // namespace

void announce(const tensors::Operator& task, const at::Tensor& tensor, bool writes) {
  require_memory(task, tensor);
  if (has_device_bytes(tensor)) task.touches(view_of(tensor), writes);
}

void run_on_cpu(const c10::OperatorHandle& op, Stack* stack) {
  if (is_view(op.schema()) || kOnlyDescribe.contains(name_of(op))) return describe_only(op, stack);
  const c10::impl::ExcludeDispatchKeyGuard no_autocast(c10::autocast_dispatch_keyset);
  const Stack results = Call(op, torch::jit::pop(*stack, op.schema().arguments().size())).run();
  stack->insert(stack->end(), results.begin(), results.end());
}

}  // namespace kernscope::pytorch
