// The C API, on raw pointers. Each `_sync` form then waits for all pipes.
#pragma once

#include "c_api/copies.h"
#include "c_api/cube.h"
#include "c_api/system.h"
#include "c_api/vector.h"
