// The operator's definition and its tiling. The tiling has a bug that the usual shapes hide; -DFIXED mends it.
#include "../op_kernel/scale_rows_tiling.h"
#include "log/log.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

static ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  const gert::StorageShape* bias = context->GetOptionalInputShape(1);
  OP_CHECK_IF(shape.GetDimNum() != 2, OP_LOGE(context, "x has %zu dimensions, not 2", shape.GetDimNum()),
              return ge::GRAPH_FAILED);
  OP_CHECK_IF(bias && bias->GetStorageShape().GetShapeSize() != shape[1],
              OP_LOGE(context, "bias needs %ld elements", shape[1]), return ge::GRAPH_FAILED);

  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  uint64_t ubBytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);
  const uint32_t width = context->GetInputDesc(0)->GetDataType() == ge::DT_FLOAT ? 4 : 2;
#ifdef FIXED
  const uint32_t buffers = bias ? 6 : 4;
#else
  const uint32_t buffers = 4;  // x and y, each twice; the bias is forgotten
#endif
  const uint32_t mostColumns = ubBytes / buffers / 32 * 32 / width;

  ScaleRowsTiling* tiling = context->GetTilingData<ScaleRowsTiling>();
  tiling->rows = shape[0];
  tiling->columns = shape[1];
  tiling->rowsPerCore = (tiling->rows + platform.GetCoreNumAiv() - 1) / platform.GetCoreNumAiv();
  tiling->tileColumns = std::min(tiling->columns, mostColumns);
  tiling->alpha = *context->GetAttrs()->GetFloat(0);
  context->SetBlockDim((tiling->rows + tiling->rowsPerCore - 1) / tiling->rowsPerCore);
  context->SetTilingKey(bias ? 2 : 1);
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ops {

class ScaleRows : public OpDef {
 public:
  explicit ScaleRows(const char* name) : OpDef(name) {
    const std::vector<ge::DataType> types = {ge::DT_FLOAT, ge::DT_FLOAT16};
    const std::vector<ge::Format> formats = {ge::FORMAT_ND, ge::FORMAT_ND};
    Input("x").ParamType(REQUIRED).DataType(types).Format(formats);
    Input("bias").ParamType(OPTIONAL).DataType(types).Format(formats);
    Output("y").ParamType(REQUIRED).DataType(types).Format(formats);
    Attr("alpha").AttrType(OPTIONAL).Float(1.0f);
    AICore().SetTiling(optiling::Tile).AddConfig("ascend910b").AddConfig("ascend910_93");
  }
};

OP_ADD(ScaleRows);

}  // namespace ops
