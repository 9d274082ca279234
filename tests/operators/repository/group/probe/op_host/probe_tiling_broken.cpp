#include "atvoss/reduce/reduce_tiling.h"
#include "parts.h"

int64_t FromBrokenFile() { return 0; }
