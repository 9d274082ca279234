// The operator libraries' readers of an input whose values tiling depends on.
#pragma once

#include "framework/operator_log.h"

namespace kernscope::framework {

// None unless it has values, of 32 or 64 bits.
inline std::optional<std::vector<int64_t>> integers_in(const gert::Tensor* tensor) {
  if (!tensor || !tensor->GetAddr()) return {};
  const auto widened = [&](const auto* first) { return std::vector<int64_t>(first, first + tensor->GetShapeSize()); };
  switch (tensor->GetDataType()) {
    case ge::DT_INT32: return widened(tensor->GetData<int32_t>());
    case ge::DT_UINT32: return widened(tensor->GetData<uint32_t>());
    case ge::DT_INT64:
    case ge::DT_UINT64: return widened(tensor->GetData<int64_t>());
    default: return {};
  }
}

}  // namespace kernscope::framework

namespace Ops::Base {

using namespace ge;

template <class Context, class T>
bool GetConstInt(const Context* context, int64_t input, T& value) {
  const auto integers = kernscope::framework::integers_in(context->GetInputTensor(input));
  if (integers) value = static_cast<T>(integers->at(0));
  return integers.has_value();
}

template <class Context>
bool GetConstIntToShape(const Context* context, int64_t input, gert::Shape& shape) {
  const auto integers = kernscope::framework::integers_in(context->GetInputTensor(input));
  if (!integers) return false;
  shape.SetScalar();
  for (const int64_t extent : *integers) shape.AppendDim(extent);
  return true;
}

}  // namespace Ops::Base
