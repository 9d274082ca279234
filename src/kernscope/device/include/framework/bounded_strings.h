// The bounds-checked string functions, which only host code has.
#pragma once

#include <cstdarg>
#include <cstdio>

#include "securec.h"

inline errno_t strcpy_s(char* dest, size_t destMax, const char* src) {
  return src ? memcpy_s(dest, destMax, src, strlen(src) + 1) : EINVAL;
}

inline errno_t strcat_s(char* dest, size_t destMax, const char* src) {
  if (!dest) return EINVAL;
  const size_t used = strnlen(dest, destMax);
  return strcpy_s(dest + used, destMax - used, src);
}

// -1 if the text was cut short.
inline int vsnprintf_s(char* dest, size_t destMax, size_t count, const char* format, va_list arguments) {
  const size_t room = count < destMax ? count + 1 : destMax;
  const int length = vsnprintf(dest, room, format, arguments);
  return static_cast<size_t>(length) < room ? length : -1;
}

inline int snprintf_s(char* dest, size_t destMax, size_t count, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf_s(dest, destMax, count, format, arguments);
  va_end(arguments);
  return length;
}
