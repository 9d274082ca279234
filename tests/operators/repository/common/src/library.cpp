#include <dlfcn.h>

#include "parts.h"

int64_t FromLibrary() { return dlopen("libclosed_tiling.so", RTLD_LAZY) != nullptr; }
