#include "machine/text.h"

#include <cstdio>
#include <cstdlib>

namespace kernscope {

std::string vtext(const char* format, va_list arguments) {
  char* buffer = nullptr;
  if (vasprintf(&buffer, format, arguments) < 0) return format;
  std::string result = buffer;
  free(buffer);
  return result;
}

std::string text(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::string result = vtext(format, arguments);
  va_end(arguments);
  return result;
}

const char* name_of(Space space) {
  static constexpr const char* kNames[kSpaces] = {"nowhere", "GM", "UB", "L1", "L0A", "L0B", "L0C", "BT", "FB"};
  return kNames[static_cast<int>(space)];
}

const char* name_of(Pipe pipe) {
  static constexpr const char* kNames[kPipes] = {"S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX"};
  return kNames[static_cast<int>(pipe)];
}

const char* name_of(DType type) {
  static constexpr const char* kNames[] = {"a struct", "bool",     "int4b_t",    "int8_t",   "uint8_t",
                                           "int16_t",  "uint16_t", "int32_t",    "uint32_t", "int64_t",
                                           "uint64_t", "half",     "bfloat16_t", "float",    "double"};
  return kNames[static_cast<int>(type)];
}

std::string name_of(Event event) { return text("%s_%s", name_of(event.source), name_of(event.target)); }

std::string range_text(Space space, int64_t begin, int64_t end) {
  const auto hex = [](int64_t value) { return text("%s0x%lx", value < 0 ? "-" : "", std::abs(value)); };
  return text("%s %s..%s", name_of(space), hex(begin).c_str(), hex(end).c_str());
}

std::string bytes_text(uint64_t bytes) { return text("%lu byte%s", bytes, bytes == 1 ? "" : "s"); }

}  // namespace kernscope
