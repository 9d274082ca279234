#include "machine/system.h"

#include "support/text.h"

namespace kernscope {

System& the_system = *new System;

Core& System::core(CoreKind kind, uint32_t index) {
  const uint32_t id = kind == CoreKind::Cube ? chip().vector_cores + index : index;
  return cores_.try_emplace(id, id, core_name(id), architecture().units_of(kind)).first->second;
}

std::string core_name(uint32_t id) {
  return id < chip().vector_cores ? text("aiv%u", id) : text("aic%u", id - chip().vector_cores);
}

}  // namespace kernscope
