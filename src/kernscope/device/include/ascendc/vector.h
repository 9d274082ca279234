// The vector unit and the copies that feed it.
#pragma once

#include "ascendc/data_copy.h"
#include "ascendc/vector_arithmetic.h"
