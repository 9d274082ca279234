// The contexts of shape and type inference. Callers supply their outputs, so these functions compile and never run.
#pragma once

#include "framework/contexts.h"

namespace gert {

class InferShapeContext : public ExtendedKernelContext {
 public:
  const Shape* GetInputShape(size_t index) const;
  const Shape* GetRequiredInputShape(size_t index) const;
  const Shape* GetOptionalInputShape(size_t index) const;
  const Shape* GetDynamicInputShape(size_t index, size_t nth) const;
  Shape* GetOutputShape(size_t index);
};

class InferDataTypeContext : public ExtendedKernelContext {
 public:
  ge::DataType GetInputDataType(size_t index) const;
  ge::DataType GetRequiredInputDataType(size_t index) const;
  ge::DataType GetOptionalInputDataType(size_t index) const;
  ge::DataType GetDynamicInputDataType(size_t index, size_t nth) const;
  ge::DataType GetOutputDataType(size_t index) const;
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type);
};

}  // namespace gert
