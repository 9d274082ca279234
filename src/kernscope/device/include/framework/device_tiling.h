// Tiling that the graph engine runs on the device's own CPU. A single operator is tiled on the host.
#pragma once

#include "framework/prelude.h"

#define DEVICE_IMPL_OP_OPTILING(type) \
  static gert::OpImplRegisterV2 KERNSCOPE_UNIQUE(__COUNTER__) = gert::OpImplRegisterV2(#type " on the device")
