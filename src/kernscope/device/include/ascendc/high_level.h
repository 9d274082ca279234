// The high-level functions.
#pragma once

#include "ascendc/high_level/activation.h"
#include "ascendc/high_level/interpolation.h"
#include "ascendc/high_level/math.h"
#include "ascendc/high_level/normalization.h"
#include "ascendc/high_level/quantization.h"
#include "ascendc/high_level/reduction.h"
#include "ascendc/high_level/shaping.h"
#include "ascendc/high_level/softmax.h"
#include "ascendc/high_level/sort.h"
#include "ascendc/high_level/transposes.h"
