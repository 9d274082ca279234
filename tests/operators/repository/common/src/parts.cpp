#include "parts.h"

int64_t FromCommon() { return 11; }
