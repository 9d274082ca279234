#include "parts.h"

int64_t FromOtherChip() { return 35; }
