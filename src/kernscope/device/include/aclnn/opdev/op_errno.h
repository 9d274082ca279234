#pragma once

#include "abi/vendor/aclnn_status.h"
