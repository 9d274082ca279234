// The tiling structs of the high-level functions, as op_host code sees them.
#pragma once

#include "kernel_tiling/high_level.h"
#include "register/tilingdata_base.h"

namespace optiling {

#define KERNSCOPE_FIELD(type, name) KERNSCOPE_ACCESSORS(type, name)
#define KERNSCOPE_TILING(Name)                                         \
  struct Name : AscendC::tiling::Name {                                \
    KERNSCOPE_FIELDS_OF_##Name(KERNSCOPE_FIELD) KERNSCOPE_SAVING(Name) \
  };
KERNSCOPE_TILINGS(KERNSCOPE_TILING)
#undef KERNSCOPE_TILING
#undef KERNSCOPE_FIELD

}  // namespace optiling
