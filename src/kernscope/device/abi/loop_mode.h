// The 950's loop mode, which puts two loops around each later copy between GM and UB.
#pragma once

#include "support/basics.h"

namespace kernscope {

struct CopyLoop {
  uint64_t count = 1;
  uint64_t source_stride = 0;  // bytes
  uint64_t target_stride = 0;
};

struct LoopMode {
  bool on() const { return loops[0].count != 1 || loops[1].count != 1; }

  CopyLoop loops[2];  // the inner one first
  Site set_at = 0;
};

LoopMode& loop_mode(bool into_ub);
void set_loop_mode(const char* api, bool into_ub, const CopyLoop& inner, const CopyLoop& outer);

}  // namespace kernscope
