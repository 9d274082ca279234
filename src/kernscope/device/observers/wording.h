// What the observers need to word a finding.
#pragma once

#include "arch/names.h"
#include "machine/observer.h"
#include "support/call_stacks.h"
#include "support/findings.h"

namespace kernscope {

inline const char* verb(Mode mode) {
  if (mode == Mode::Atomic) return "atomically updates";
  return mode == Mode::Read ? "reads" : "writes";
}

}  // namespace kernscope
