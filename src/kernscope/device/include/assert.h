// The C library's header defines `assert` anew at each include, which would take it away from kernel code.
#include_next <assert.h>

#ifdef KERNSCOPE_PAST_PRELUDE
#include "ascendc/debug_switches.h"
#endif
