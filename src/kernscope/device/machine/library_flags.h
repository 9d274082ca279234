// The cross-core flags, from id 0 on, with which a cube core answers a vector core's Matmul objects.
#pragma once

#include "machine/core.h"

namespace kernscope {

struct LibraryFlags {
  int count = 0;
  Site taken = 0;
  // Each answer reaches both vector cores, and only one of them takes it.
  bool answers_pile_up = false;
};

// Reports a wait of the user's for one of them.
void check_flag_is_free(Core& core, Site site, int id);

}  // namespace kernscope
