// The toolkit's logger and error reports, on which repositories build log macros of their own.
#pragma once

#include "framework/logging.h"

#ifndef DLOG_ERROR
#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3
#endif

enum { OP = 63 };  // the log's module for operators

inline int32_t CheckLogLevel(int32_t /* module */, int32_t level) { return level >= DLOG_ERROR; }
inline int32_t AlogCheckDebugLevel(int32_t module, int32_t level) { return CheckLogLevel(module, level); }
#define AlogRecord(module, type, level, ...) DlogRecord(module, level, __VA_ARGS__)
#define DlogRecord(module, level, ...) ((level) == DLOG_ERROR ? KERNSCOPE_LOG_ERROR(__VA_ARGS__) : void())

#define REPORT_INNER_ERR_MSG(code, ...) KERNSCOPE_LOG_ERROR(__VA_ARGS__)
#define REPORT_INNER_ERROR(code, ...) KERNSCOPE_LOG_ERROR(__VA_ARGS__)
#define REPORT_CALL_ERROR(code, ...) KERNSCOPE_LOG_ERROR(__VA_ARGS__)
#define REPORT_PREDEFINED_ERR_MSG(...) ::kernscope::framework::log_report(__FILE__, __LINE__, __VA_ARGS__)
#define REPORT_INPUT_ERROR(...) REPORT_PREDEFINED_ERR_MSG(__VA_ARGS__)

namespace kernscope::framework {

template <class Word = const char*>
void log_report(const char* file, int line, const std::string& code, const std::vector<Word>& names,
                const std::vector<Word>& values) {
  std::string text = code;
  for (size_t index = 0; index < names.size() && index < values.size(); ++index)
    text += std::string(index ? ", " : ": ") + names[index] + "=" + values[index];
  log_words(file, line, text);
}

}  // namespace kernscope::framework
