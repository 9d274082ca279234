// The vector unit's compare register, which holds bits, a scalar or an address for a selection.
#pragma once

#include "compute/values.h"
#include "machine/core.h"
#include "support/text.h"

namespace kernscope {

struct CompareRegister {
  static constexpr uint32_t kBytes = 16;

  Values value{kBytes, 1};
  bool is_set = false;
  const char* spoilt_by = nullptr;  // the high-level function that last used it for itself

  // Reads "it reads the compare register, which ...".
  std::string why_unset() const { return spoilt_by ? text("`%s` has overwritten", spoilt_by) : "nothing has set"; }
};

inline CompareRegister& compare_register() { return this_core().local<CompareRegister>(); }

}  // namespace kernscope
