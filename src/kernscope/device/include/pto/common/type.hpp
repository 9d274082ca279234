#pragma once

#include "abi/vendor/pto_types.h"
