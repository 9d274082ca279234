// Time stamps. The prelude has the declarations.
#include "kernel_operator.h"
