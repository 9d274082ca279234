// The log macros of the operator libraries. Below the level of errors, their arguments are not evaluated.
#pragma once

#include <cinttypes>

#include "framework/error_reports.h"
#include "framework/prelude.h"

#define OPBASE_API  // what the base library exports; here its sources are linked into the one program

namespace Ops::Base {

inline const char* GetSafeStr(const char* text) { return text; }
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }
inline const char* GetOpInfo(const char* name) { return name ? name : "nil"; }
inline const std::string& GetOpInfo(const std::string& name) { return name; }
inline std::string GetOpInfo(const gert::ExtendedKernelContext* context) {
  return context ? std::string(context->GetNodeType()) + ":" + context->GetNodeName() : "nil:nil";
}

inline std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }
inline std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }
inline std::string ToString(const gert::Shape& shape) {
  std::string text;
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) text += (axis ? ", " : "") + std::to_string(shape[axis]);
  return "[" + text + "]";
}
inline std::string ToString(const std::vector<const gert::Shape*>& shapes) {
  std::string text;
  for (const gert::Shape* shape : shapes) text += (text.empty() ? "" : ", ") + ToString(*shape);
  return "[" + text + "]";
}

}  // namespace Ops::Base

inline constexpr int32_t OP_MODULE_ID = 63;

#define likely(condition) __builtin_expect((condition), 1)
#define unlikely(condition) __builtin_expect((condition), 0)

#define OP_LOGE(who, ...) KERNSCOPE_LOG_ERROR(__VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(who, ...) KERNSCOPE_LOG_ERROR(__VA_ARGS__)
#define OP_LOGE_LIBOPAPI_REPORT(who, ...) KERNSCOPE_LOG_ERROR(__VA_ARGS__)
#define D_OP_LOGE(who, ...) KERNSCOPE_LOG_ERROR(__VA_ARGS__)
#define OpLogErrSub(module, level, who, ...) KERNSCOPE_LOG_ERROR(__VA_ARGS__)
#define OpLogSub(module, level, who, ...) ((level) == DLOG_ERROR ? KERNSCOPE_LOG_ERROR(__VA_ARGS__) : void())
#define OP_LOGW(...) static_cast<void>(0)
#define OP_LOGI(...) static_cast<void>(0)
#define OP_LOGD(...) static_cast<void>(0)
#define D_OP_LOGW(...) static_cast<void>(0)
#define D_OP_LOGI(...) static_cast<void>(0)
#define D_OP_LOGD(...) static_cast<void>(0)

#define OP_CHECK_IF(condition, log, statement) \
  do {                                         \
    if (condition) {                           \
      log;                                     \
      statement;                               \
    }                                          \
  } while (0)
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
  OP_CHECK_IF((pointer) == nullptr, KERNSCOPE_LOG_ERROR("%s is nullptr!", #pointer), return ge::GRAPH_FAILED)

// These take names and values, each a C string or a std::string.
#define KERNSCOPE_LOG_WORDS(...) ::kernscope::framework::log_words(__FILE__, __LINE__, __VA_ARGS__)
#define KERNSCOPE_EXPECTED(kind, what, who, name, found, wanted) \
  KERNSCOPE_LOG_WORDS(kind " ", name, " of ", who, " has " what " ", found, ". It should be ", wanted, ".")
#define KERNSCOPE_WRONG(what, ...) KERNSCOPE_EXPECTED("Parameter", "incorrect " what, __VA_ARGS__)
#define KERNSCOPE_WRONG_AS(what, who, name, found, reason) \
  KERNSCOPE_LOG_WORDS("Parameter ", name, " of ", who, " has incorrect " what " ", found, ". Reason: ", reason, ".")
#define KERNSCOPE_SEVERAL(what, who, names, found, reason) \
  KERNSCOPE_LOG_WORDS("Parameters ", names, " of ", who, " have " what " ", found, ". Reason: ", reason, ".")

#define OP_LOGE_FOR_INVALID_SHAPE(...) KERNSCOPE_WRONG("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) KERNSCOPE_WRONG_AS("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) KERNSCOPE_SEVERAL("incorrect shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) KERNSCOPE_WRONG("shape dim", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) KERNSCOPE_WRONG_AS("shape dim", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) KERNSCOPE_SEVERAL("incorrect shape dims", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) KERNSCOPE_WRONG("shape size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) KERNSCOPE_WRONG_AS("shape size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) KERNSCOPE_SEVERAL("incorrect shape sizes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) KERNSCOPE_WRONG("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) KERNSCOPE_WRONG_AS("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) KERNSCOPE_SEVERAL("incorrect formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(...) KERNSCOPE_WRONG("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) KERNSCOPE_WRONG_AS("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) KERNSCOPE_SEVERAL("incorrect dtypes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) KERNSCOPE_WRONG("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) KERNSCOPE_WRONG_AS("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) KERNSCOPE_SEVERAL("incorrect values", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) KERNSCOPE_WRONG("element nums", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(...) KERNSCOPE_WRONG_AS("element nums", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) KERNSCOPE_WRONG("stride", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(...) KERNSCOPE_EXPECTED("Parameter", "invalid tensor num", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) KERNSCOPE_SEVERAL("invalid tensor nums", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(who, name, reason) \
  KERNSCOPE_LOG_WORDS("Parameter ", name, " of ", who, " is invalid. Reason: ", reason, ".")
#define OP_LOGE_WITH_INVALID_ATTR(...) KERNSCOPE_EXPECTED("Attribute", "incorrect value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) KERNSCOPE_EXPECTED("Attribute", "incorrect size", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(...) KERNSCOPE_EXPECTED("Input parameter", "incorrect format", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) KERNSCOPE_EXPECTED("Input parameter", "incorrect dtype", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(...) KERNSCOPE_EXPECTED("Input", "incorrect shape", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(...) KERNSCOPE_EXPECTED("Input", "incorrect shape size", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT(who, name) \
  KERNSCOPE_LOG_WORDS("Parameter ", name, " of ", who, " is required, but it is empty.")
#define KERNSCOPE_BECAUSE(reason, ...) KERNSCOPE_LOG_WORDS(__VA_ARGS__, ". Reason: ", reason, ".")
#define OP_LOGE_FOR_FILE_PATH(who, path, reason) KERNSCOPE_BECAUSE(reason, "Input path ", path, " is invalid")
#define OP_LOGE_FOR_FILE_OPEN(who, path, reason) KERNSCOPE_BECAUSE(reason, "Failed to open file ", path)
#define OP_LOGE_FOR_FILE_PARSE(who, path, reason) KERNSCOPE_BECAUSE(reason, "Failed to parse file ", path)
#define OP_LOGE_FOR_INVALID_GRAPH_NODE(node, reason) \
  KERNSCOPE_BECAUSE(reason, "The input graph contains an invalid node ", node)
#define KERNSCOPE_ITEM(file, item, value) \
  "Value ", value, " of configuration item ", item, " in configuration file ", file, " is invalid"
#define OP_LOGE_FOR_INVALID_CONFIG(who, file, item, value, wanted) \
  KERNSCOPE_LOG_WORDS(KERNSCOPE_ITEM(file, item, value), ", it should be ", wanted, ".")
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(who, file, item, value, reason) \
  KERNSCOPE_BECAUSE(reason, KERNSCOPE_ITEM(file, item, value))
#define OP_LOGE_FOR_INVALID_CONFIGS_WITH_REASON(who, file, items, values, reason)                                  \
  KERNSCOPE_BECAUSE(reason, "Values ", values, " of configuration items ", items, " in configuration file ", file, \
                    " are invalid")
