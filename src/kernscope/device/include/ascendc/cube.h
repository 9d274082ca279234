// The cube unit and the copies that feed it.
#pragma once

#include "ascendc/cube_loads.h"
#include "ascendc/fixpipe.h"
#include "ascendc/mmad.h"
