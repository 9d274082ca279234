#include "parts.h"

int64_t FromSibling() { return 2 * FromCommon(); }
