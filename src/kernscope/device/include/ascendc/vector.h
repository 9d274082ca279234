// The vector unit and the copies that feed it.
#pragma once

#include "ascendc/atomics.h"
#include "ascendc/data_copy.h"
#include "ascendc/scalar.h"
#include "ascendc/vector_arithmetic.h"
#include "ascendc/vector_cast.h"
#include "ascendc/vector_compare.h"
#include "ascendc/vector_mask.h"
#include "ascendc/vector_operators.h"
#include "ascendc/vector_rearrange.h"
#include "ascendc/vector_reduce.h"
#include "ascendc/vector_sort.h"
