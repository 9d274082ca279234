// The compiler's intrinsics: the chip's instructions, which the vendor's libraries are written in.
#pragma once

#include "intrinsics/conversions.h"
#include "intrinsics/copies.h"
#include "intrinsics/cube_loads.h"
#include "intrinsics/cube_products.h"
#include "intrinsics/rearranging.h"
#include "intrinsics/registers.h"
#include "intrinsics/scalar.h"
#include "intrinsics/sync.h"
#include "intrinsics/vector.h"
