// The calls of framework/definition.h that are compiled once, and not with each operator.
#include "framework/definition.h"

namespace ops {
namespace {

// Each attribute as tiling reads it.
template <class T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}
template <class T>
std::string bytes_of(const std::vector<T>& values) {
  std::string bytes = bytes_of(values.size());
  for (const T value : values) bytes += bytes_of(value);
  return bytes;
}

template <class Entry>
Entry& entry_named(std::deque<Entry>& entries, const char* name) {
  const auto found = std::ranges::find(entries, name, &Entry::kernscope_name);
  return found != entries.end() ? *found : entries.emplace_back(name);
}

}  // namespace

OpParamDef& OpParamDef::DataType(const std::vector<ge::DataType>& types) { return set(kernscope_types, types); }
OpParamDef& OpParamDef::Format(const std::vector<ge::Format>& formats) { return set(kernscope_formats, formats); }
OpParamDef& OpParamDef::DataTypeList(const std::vector<ge::DataType>& types) {
  return set(kernscope_any_type, true).DataType(types);
}
OpParamDef& OpParamDef::FormatList(const std::vector<ge::Format>& formats) {
  return set(kernscope_any_format, true).Format(formats);
}

OpAttrDef& OpAttrDef::Int(int64_t value) { return is("int", bytes_of(value)); }
OpAttrDef& OpAttrDef::Float(float value) { return is("float", bytes_of(value)); }
OpAttrDef& OpAttrDef::Bool(bool value) { return is("bool", bytes_of(value)); }
OpAttrDef& OpAttrDef::String(const char* value) { return is("string", std::string(value) + '\0'); }
OpAttrDef& OpAttrDef::ListInt(const std::vector<int64_t>& values) { return is("ints", bytes_of(values)); }
OpAttrDef& OpAttrDef::ListFloat(const std::vector<float>& values) { return is("floats", bytes_of(values)); }
OpAttrDef& OpAttrDef::ListBool(const std::vector<bool>& values) { return is("bools", bytes_of(values)); }

OpAttrDef& OpAttrDef::is(const char* kind, const std::string& default_bytes) {
  kernscope_kind = kind;
  kernscope_default = default_bytes;
  return *this;
}

OpAICoreConfig::OpAICoreConfig(const char* /* chip */) {}
OpAICoreConfig::OpAICoreConfig(const OpAICoreConfig&) = default;
OpAICoreConfig& OpAICoreConfig::operator=(const OpAICoreConfig&) = default;
OpAICoreConfig::~OpAICoreConfig() = default;

OpParamDef& OpAICoreConfig::Input(const char* name) { return entry_named(kernscope_inputs, name); }
OpParamDef& OpAICoreConfig::Output(const char* name) { return entry_named(kernscope_outputs, name); }

OpAICoreConfig& OpAICoreConfig::ExtendCfgInfo(const char* key, const char* value) {
  kernscope_settings[key] = value;
  return *this;
}

OpAICoreDef& OpAICoreDef::AddConfig(const char* chip, const OpAICoreConfig& config) {
  kernscope_chips[chip] = config;
  return *this;
}

OpDef::OpDef(const char* /* type */) {}
OpDef::OpDef(const OpDef&) = default;
OpDef::~OpDef() = default;

OpAttrDef& OpDef::Attr(const char* name) { return entry_named(kernscope_attributes, name); }

}  // namespace ops

namespace kernscope::framework {

std::map<std::string, std::function<ops::OpDef()>>& definitions() {
  static std::map<std::string, std::function<ops::OpDef()>> registered;
  return registered;
}

bool add_definition(const char* type, ops::OpDef (*make)(const char* type)) {
  return definitions().try_emplace(type, [type, make] { return make(type); }).second;
}

}  // namespace kernscope::framework
