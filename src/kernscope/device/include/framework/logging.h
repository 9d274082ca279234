// Host code's log. Its errors are usually the only explanation of a refused shape, so they are kept for the report.
#pragma once

#include <cstdarg>
#include <cstdio>
#include <string>
#include <vector>

namespace kernscope::framework {

struct LoggedError {
  const char* file;
  int line;
  std::string text;
};
inline std::vector<LoggedError> logged_errors;

inline void log_error(const char* file, int line, const char* format, ...) {
  char text[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  logged_errors.push_back({file, line, text});
}

}  // namespace kernscope::framework

#define KERNSCOPE_LOG_ERROR(...) ::kernscope::framework::log_error(__FILE__, __LINE__, __VA_ARGS__)
