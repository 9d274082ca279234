#pragma once

#include "abi/vendor/acl.h"
#include "securec.h"
