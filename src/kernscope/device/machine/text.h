// Words for findings.
#pragma once

#include <cstdarg>
#include <string>

#include "kernscope/hardware.h"
#include "kernscope/numbers.h"

namespace kernscope {

std::string text(const char* format, ...) __attribute__((format(printf, 1, 2)));
std::string vtext(const char* format, va_list arguments);

const char* name_of(Space space);
const char* name_of(Pipe pipe);
const char* name_of(DType type);
std::string name_of(Event event);
// "UB 0x0..0x200".
std::string range_text(Space space, int64_t begin, int64_t end);
// "1 byte", "32 bytes".
std::string bytes_text(uint64_t bytes);

}  // namespace kernscope
