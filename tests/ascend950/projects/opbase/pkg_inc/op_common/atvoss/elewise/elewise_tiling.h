// A stand-in of our own, at the place where the vendor's library has its header.
#pragma once

#include "op_common/op_host/util/opbase_export.h"

namespace Ops::Base {
class OPBASE_API ElewiseBaseTiling {
 public:
  int32_t PerCore(int32_t total, int32_t cores) const;
};
}  // namespace Ops::Base
