// Tiling keys that choose a kernel's template arguments, as host code makes them. launching/templates.py takes them
// apart again.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "framework/logging.h"

namespace kernscope::framework {

inline constexpr uint64_t kInvalidKey = UINT64_MAX;

struct TemplateParameter {
  const char* name;
  uint32_t bits;
  std::vector<uint64_t> values;
  bool by_place = false;  // the key holds a value's place in the list
};

// `numbers` is a mode; for ranges their count and their ends; and then single values.
inline std::vector<uint64_t> declared_integers(const std::vector<uint64_t>& numbers) {
  if (numbers.at(0) == ASCENDC_TPL_UI_LIST) return {numbers.begin() + 1, numbers.end()};
  std::vector<uint64_t> values;
  size_t next = 2;
  for (uint64_t range = 0; range < numbers.at(1); ++range, next += 2) {
    for (uint64_t value = numbers.at(next); value <= numbers.at(next + 1); ++value) values.push_back(value);
  }
  if (numbers[0] == ASCENDC_TPL_UI_MIX) values.insert(values.end(), numbers.begin() + next, numbers.end());
  return values;
}

inline uint64_t template_key(const std::vector<TemplateParameter>& parameters, const std::vector<uint64_t>& values,
                             const char* file, int line) {
  if (values.size() != parameters.size()) {
    log_error(file, line, "the tiling key takes %zu values, and is given %zu", parameters.size(), values.size());
    return kInvalidKey;
  }
  uint64_t key = 0;
  for (size_t index = values.size(); index-- > 0;) {
    const TemplateParameter& parameter = parameters[index];
    const auto place = std::ranges::find(parameter.values, values[index]);
    if (parameter.by_place && place == parameter.values.end()) {
      log_error(file, line, "%lu is not among the declared values of %s", values[index], parameter.name);
      return kInvalidKey;
    }
    key = key << parameter.bits | (parameter.by_place ? place - parameter.values.begin() : values[index]);
  }
  return key;
}

}  // namespace kernscope::framework

#define ASCENDC_TPL_ARGS_DECL(operator_type, ...) \
  static const std::vector<::kernscope::framework::TemplateParameter> kernscope_template_parameters = {__VA_ARGS__};
#define ASCENDC_TPL_DTYPE_DECL(name, ...) {#name, 8}
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) {#name, 8}
#define ASCENDC_TPL_FORMAT_DECL(name, ...) {#name, 8}
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) {#name, 8}
#define ASCENDC_TPL_BOOL_DECL(name, ...) {#name, 1}
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) \
  {#name, bits, ::kernscope::framework::declared_integers({__VA_ARGS__}), true}
// The kernel's build reads the selections, and refuses a key that is in none.
#define ASCENDC_TPL_SEL(...)

#define GET_TPL_TILING_KEY(...) \
  ::kernscope::framework::template_key(kernscope_template_parameters, {__VA_ARGS__}, __FILE__, __LINE__)
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
