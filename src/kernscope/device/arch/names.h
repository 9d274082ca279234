// The hardware's parts in the words of a finding.
#pragma once

#include <string>

#include "arch/element_types.h"
#include "arch/hardware.h"
#include "support/text.h"

namespace kernscope {

const char* name_of(Space space);
const char* name_of(Pipe pipe);
inline const char* name_of(DType type) { return about(type).cpp_name; }
// "MTE2_V".
std::string name_of(Event event);
// "half, float or int32_t".
std::string names_of(TypeSet types);
// "UB 0x0..0x200".
std::string range_text(Space space, int64_t begin, int64_t end);

}  // namespace kernscope
