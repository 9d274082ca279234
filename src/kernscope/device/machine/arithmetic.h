// Integer arithmetic in kernel code that loses bits. The compiler's checks call arithmetic.cpp.
#pragma once

#include <string>

#include "support/basics.h"

namespace kernscope {

// As the compiler lays it out.
struct SourcePosition {
  const char* file = "";
  uint32_t line = 0;
  uint32_t column = 0;
};

// What the result of the operation at `site` goes on to decide, by kernscope.flow: "an address at add.asc:26", or
// nothing. `subject` is one of that package's.
const std::string& decided_by(Site site, const char* subject, const SourcePosition& position = {});

}  // namespace kernscope
