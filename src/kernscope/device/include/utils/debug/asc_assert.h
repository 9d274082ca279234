// assert in a kernel. The prelude has the declarations.
#include "kernel_operator.h"
