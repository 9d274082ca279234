// The toolkit's platform headers bring these into the global namespace, and host code relies on it.
#pragma once

#include "framework/prelude.h"

using std::map;
using std::string;
using std::vector;
