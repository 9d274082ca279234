// Dumping through raw pointers. The prelude has the declarations.
#include "kernel_operator.h"
