// The graph engine's view of an operator, for the functions that only it calls. They compile and never run.
#pragma once

#include "framework/prelude.h"

namespace ge {

using std::function;
using std::make_shared;
using std::map;
using std::shared_ptr;
using std::string;
using std::vector;

class TensorDesc {
 public:
  Shape GetShape() const;
  Shape GetOriginShape() const;
  DataType GetDataType() const;
  Format GetFormat() const;
  Format GetOriginFormat() const;
};

class Operator {
 public:
  TensorDesc GetInputDesc(uint32_t index) const;
  TensorDesc GetInputDesc(const std::string& name) const;
  TensorDesc GetInputDescByName(const char* name) const;
  TensorDesc GetOutputDesc(uint32_t index) const;
  TensorDesc GetOutputDesc(const std::string& name) const;
  TensorDesc GetOutputDescByName(const char* name) const;
  graphStatus GetName(AscendString& name) const;
  template <class T>
  graphStatus GetAttr(const std::string& name, T& value) const;
};

}  // namespace ge
