#pragma once

#include "abi/aclnn.h"
#include "abi/vendor/aclnn_status.h"
#include "acl/acl.h"

#define ACL_FUNC_VISIBILITY __attribute__((visibility("default")))
constexpr aclnnStatus OK = 0;

// A name from their namespace makes the toolchain link the functions that have C's names.
__attribute__((used)) static constexpr auto kernscope_uses_aclnn = &kernscope::aclnn::execute;
