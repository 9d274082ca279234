// IMPL_OP_OPTILING and its kin: static objects that name an operator's functions.
#pragma once

#include <functional>
#include <map>

#include "abi/project.h"
#include "framework/contexts.h"

namespace kernscope::framework {

using TilingFunction = ge::graphStatus (*)(gert::TilingContext*);

struct Implementation {
  TilingFunction tiling = nullptr;
  std::function<const void*()> parse;  // gives the compile information, or null
  std::vector<int32_t> value_inputs;
};

// By operator type.
inline std::map<std::string, Implementation>& implementations() {
  static std::map<std::string, Implementation> registered;
  return registered;
}

}  // namespace kernscope::framework

namespace gert {

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
 public:
  explicit OpImplRegisterV2(const char* type) : registered_(&kernscope::framework::implementations()[type]) {}

  OpImplRegisterV2& Tiling(kernscope::framework::TilingFunction function, size_t /* capacity */ = 0) {
    registered_->tiling = function;
    return *this;
  }
  template <class Info>
  OpImplRegisterV2& TilingParse(ge::graphStatus (*function)(TilingParseContext*)) {
    registered_->parse = [function]() -> const void* {
      TilingParseContext context;
      context.kernscope_compile_info = new Info();
      return !function || function(&context) == ge::GRAPH_SUCCESS ? context.kernscope_compile_info : nullptr;
    };
    return *this;
  }
  OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> inputs,
                                               std::initializer_list<TilingPlacement> = {}) {
    registered_->value_inputs.insert(registered_->value_inputs.end(), inputs);
    return *this;
  }
  OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> inputs) {
    return TilingInputsDataDependency(inputs);
  }
  // For the graph engine.
  OpImplRegisterV2& InferShape(auto&&) { return *this; }
  OpImplRegisterV2& InferShapeRange(auto&&) { return *this; }
  OpImplRegisterV2& InferDataType(auto&&) { return *this; }
  OpImplRegisterV2& OutputShapeDependOnCompute(std::initializer_list<int32_t>) { return *this; }
  OpImplRegisterV2& GenSimplifiedKey(auto&&) { return *this; }

 private:
  kernscope::framework::Implementation* registered_;
};

}  // namespace gert

#define IMPL_OP(type) static gert::OpImplRegisterV2 KERNSCOPE_UNIQUE(__COUNTER__) = gert::OpImplRegisterV2(#type)
#define IMPL_OP_OPTILING(type) IMPL_OP(type)
#define IMPL_OP_INFERSHAPE(type) IMPL_OP(type)
