#include "register/op_impl_registry.h"

static ge::graphStatus Tile(gert::TilingContext* context) {
  context->SetTilingKey(35);
  return context->SetBlockDim(1);
}

IMPL_OP_OPTILING(Either).Tiling(Tile);
