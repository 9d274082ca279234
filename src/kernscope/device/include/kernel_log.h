// KERNEL_LOG and ASCENDC_ASSERT. The prelude has the declarations.
#include "kernel_operator.h"
