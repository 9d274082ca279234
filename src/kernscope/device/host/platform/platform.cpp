#include "abi/platform.h"

#include "arch/chip.h"

namespace kernscope::platform {

uint32_t cores(CoreKind kind) { return kind == CoreKind::Cube ? chip().cube_cores : chip().vector_cores; }
uint32_t capacity(Space space) { return capacity_of(space); }

}  // namespace kernscope::platform
