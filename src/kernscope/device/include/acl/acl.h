#pragma once

#include "abi/vendor/acl.h"
#include "abi/vendor/acl_types.h"
#include "securec.h"
