// OpDef: an operator's inputs, outputs and attributes. Its calls only record what they are told. Those that use
// containers are in hosting/definition.cpp, since they would double the time that each operator takes to compile.
#pragma once

#include <deque>

#include "framework/graph_operators.h"
#include "framework/registration.h"

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope { ALL, TILING };
enum class ScalarType { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
  ScalarVar(ScalarType, auto number) {
    std::ostringstream text;
    text.precision(17);
    text << +number;
    kernscope_text = text.str();
  }

  std::string kernscope_text;
};

class OpParamDef {
 public:
  explicit OpParamDef(const char* name) : kernscope_name(name) {}

  OpParamDef& ParamType(Option option) { return set(kernscope_option, option); }
  OpParamDef& DataType(const std::vector<ge::DataType>& types);
  OpParamDef& Format(const std::vector<ge::Format>& formats);
  // These go with every entry of the other tensors' lists, and not with the one in the same place.
  OpParamDef& DataTypeList(const std::vector<ge::DataType>& types);
  OpParamDef& FormatList(const std::vector<ge::Format>& formats);
  OpParamDef& Follow(const char* leader, FollowType = FollowType::ALL) { return set(kernscope_follows, {leader}); }
  OpParamDef& ValueDepend(Option, DependScope = DependScope::ALL) { return set(kernscope_form, {"values"}); }
  OpParamDef& Scalar() { return set(kernscope_form, {"scalar"}); }
  OpParamDef& ScalarList() { return set(kernscope_form, {"scalars"}); }
  // The type that aclnn converts a scalar to: this one, or that of the input with this name.
  OpParamDef& To(ge::DataType type) { return set(kernscope_to_type, type); }
  OpParamDef& To(const char* input) { return set(kernscope_to_input, {input}); }
  OpParamDef& InitValue(uint64_t value) { return set(kernscope_initial, {std::to_string(value)}); }
  OpParamDef& InitValue(const ScalarVar& value) { return set(kernscope_initial, value.kernscope_text); }
  OpParamDef& OutputShapeDependOnCompute() { return set(kernscope_reports_shape, true); }
  OpParamDef& AutoContiguous() { return set(kernscope_contiguous, true); }
  OpParamDef& IgnoreContiguous() { return set(kernscope_any_strides, true); }
  OpParamDef& Version(uint32_t version) { return set(kernscope_version, version); }
  // For the graph engine, and for choosing among prebuilt binaries.
  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>&) { return *this; }
  OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>&) { return *this; }
  OpParamDef& FormatForBinQuery(const std::vector<ge::Format>&) { return *this; }
  OpParamDef& Comment(const char*) { return *this; }

  std::string kernscope_name;
  Option kernscope_option = REQUIRED;
  std::vector<ge::DataType> kernscope_types;
  std::vector<ge::Format> kernscope_formats;
  bool kernscope_any_type = false;
  bool kernscope_any_format = false;
  std::string kernscope_follows;
  std::string kernscope_form = "tensor";
  ge::DataType kernscope_to_type = ge::DT_UNDEFINED;
  std::string kernscope_to_input;
  std::string kernscope_initial;
  bool kernscope_reports_shape = false;
  bool kernscope_contiguous = false;
  bool kernscope_any_strides = false;
  uint32_t kernscope_version = 0;

 private:
  template <class T>
  OpParamDef& set(T& field, T value) {
    field = value;
    return *this;
  }
};

class OpAttrDef {
 public:
  explicit OpAttrDef(const char* name) : kernscope_name(name) {}

  OpAttrDef& AttrType(Option option) {
    kernscope_option = option;
    return *this;
  }
  OpAttrDef& Version(uint32_t version) {
    kernscope_version = version;
    return *this;
  }
  OpAttrDef& Comment(const char*) { return *this; }
  OpAttrDef& Int(int64_t value = 0);
  OpAttrDef& Float(float value = 0);
  OpAttrDef& Bool(bool value = false);
  OpAttrDef& String(const char* value = "");
  OpAttrDef& ListInt(const std::vector<int64_t>& values = {});
  OpAttrDef& ListFloat(const std::vector<float>& values = {});
  OpAttrDef& ListBool(const std::vector<bool>& values = {});

  std::string kernscope_name;
  Option kernscope_option = REQUIRED;
  std::string kernscope_kind;
  std::string kernscope_default;
  uint32_t kernscope_version = 0;

 private:
  OpAttrDef& is(const char* kind, const std::string& default_bytes);
};

// What one chip has of its own.
class OpAICoreConfig {
 public:
  OpAICoreConfig(const char* chip = nullptr);
  OpAICoreConfig(const OpAICoreConfig&);
  OpAICoreConfig& operator=(const OpAICoreConfig&);
  ~OpAICoreConfig();

  OpParamDef& Input(const char* name);
  OpParamDef& Output(const char* name);
  OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value);
  // For the graph engine.
  OpAICoreConfig& DynamicCompileStaticFlag(bool) { return *this; }
  OpAICoreConfig& DynamicFormatFlag(bool) { return *this; }
  OpAICoreConfig& DynamicRankSupportFlag(bool) { return *this; }
  OpAICoreConfig& DynamicShapeSupportFlag(bool) { return *this; }
  OpAICoreConfig& NeedCheckSupportFlag(bool) { return *this; }
  OpAICoreConfig& PrecisionReduceFlag(bool) { return *this; }

  std::deque<OpParamDef> kernscope_inputs;
  std::deque<OpParamDef> kernscope_outputs;
  std::map<std::string, std::string> kernscope_settings;
};

class OpAICoreDef {
 public:
  OpAICoreDef& SetTiling(kernscope::framework::TilingFunction function) {
    kernscope_tiling = function;
    return *this;
  }
  OpAICoreDef& AddConfig(const char* chip, const OpAICoreConfig& config = {});
  // For the graph engine.
  OpAICoreDef& SetCheckSupport(auto&&) { return *this; }
  OpAICoreDef& SetOpSelectFormat(auto&&) { return *this; }
  std::nullptr_t GetCheckSupport() const { return nullptr; }

  kernscope::framework::TilingFunction kernscope_tiling = nullptr;
  std::map<std::string, OpAICoreConfig> kernscope_chips;
};

class OpDef {
 public:
  explicit OpDef(const char* type);
  OpDef(const OpDef&);
  ~OpDef();

  OpParamDef& Input(const char* name) { return kernscope_tensors.Input(name); }
  OpParamDef& Output(const char* name) { return kernscope_tensors.Output(name); }
  OpAttrDef& Attr(const char* name);
  OpAICoreDef& AICore() { return kernscope_core; }
  OpDef& SetInferShape(auto&&) { return *this; }
  OpDef& SetInferShapeRange(auto&&) { return *this; }
  OpDef& SetInferDataType(auto&&) { return *this; }

  OpAICoreConfig kernscope_tensors;
  std::deque<OpAttrDef> kernscope_attributes;
  OpAICoreDef kernscope_core;
};

}  // namespace ops

// For the graph engine.
#define FUNC_CHECK_SUPPORTED "check_supported"
namespace optiling {
struct OpCheckFuncHelper {
  OpCheckFuncHelper(const char* /* kind */, const char* /* type */, auto /* function */) {}
};
}  // namespace optiling

namespace kernscope::framework {

// By operator type. Each is made when it is asked for, since it may use the file's other static objects.
std::map<std::string, std::function<ops::OpDef()>>& definitions();
bool add_definition(const char* type, ops::OpDef (*make)(const char* type));

template <class Definition>
bool define(const char* type) {
  return add_definition(type, [](const char* name) -> ops::OpDef { return Definition(name); });
}

}  // namespace kernscope::framework

#define OP_ADD(Type, ...) static const bool KERNSCOPE_UNIQUE(__COUNTER__) = ::kernscope::framework::define<Type>(#Type)
