// Printing, dumping and asserting.
#pragma once

#include "ascendc/assertions.h"
