#include "kernscope/platform.h"

#include "machine/settings.h"

namespace kernscope::platform {

uint32_t cores(CoreKind kind) { return kind == CoreKind::Cube ? settings().cube_cores : settings().vector_cores; }
uint32_t capacity(Space space) { return capacity_of(space); }

}  // namespace kernscope::platform
