// torch_npu's copy of the ACL headers. It may come first on the include path, where "acl/acl.h" would find itself.
#pragma once

#include "../acl/acl.h"
