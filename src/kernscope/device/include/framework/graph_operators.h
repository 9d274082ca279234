// The graph engine's operators. Tiling code includes their header, and needs only these names.
#pragma once

#include "framework/prelude.h"

namespace ge {

using std::function;
using std::make_shared;
using std::map;
using std::shared_ptr;
using std::string;
using std::vector;

class Operator;

}  // namespace ge
