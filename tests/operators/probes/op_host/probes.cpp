// Operators that each use a few of the things that a definition can say.
#include "../op_kernel/plan.h"
#include "log/log.h"
#include "register/op_def_registry.h"

static Plan& Begin(gert::TilingContext* context, size_t workspace = 0) {
  Plan& plan = *context->GetTilingData<Plan>();
  plan = {uint32_t(context->GetInputShape(0)->GetStorageShape().GetShapeSize()), 0, 0};
  context->SetBlockDim(1);
  context->GetWorkspaceSizes(1)[0] = workspace;
  return plan;
}

static ge::graphStatus TileStage(gert::TilingContext* context) {
  const int64_t bytes = *context->GetAttrs()->GetInt(0);
  const std::string mode = context->GetAttrs()->GetStr(1);
  OP_CHECK_IF(mode == "refuse", OP_LOGE(context, "the mode %s is not known", mode.c_str()), return ge::GRAPH_FAILED);
  if (mode == "crash") *static_cast<volatile int*>(nullptr) = 1;
  Plan& plan = Begin(context, bytes);
  plan.count -= mode == "short";
  context->SetTilingKey(mode == "lost" ? 9 : mode == "print" ? 2 : 1);
  return ge::GRAPH_SUCCESS;
}

static ge::graphStatus TileSum(gert::TilingContext* context) {
  Plan& plan = Begin(context);
  while (context->GetDynamicInputShape(0, plan.lists)) ++plan.lists;
  if (const int64_t* steps = context->GetRequiredInputTensor(2)->GetData<int64_t>()) plan.added = steps[1];
  const auto* extra = context->GetAttrs()->GetListInt(0);
  for (size_t i = 0; i < extra->GetSize(); ++i) plan.added += extra->GetData()[i];
  plan.added += *context->GetAttrs()->GetBool(1) ? 1000 : 0;
  return ge::GRAPH_SUCCESS;
}

static ge::graphStatus TilePlainly(gert::TilingContext* context) {
  Begin(context);
  return ge::GRAPH_SUCCESS;
}

namespace ops {

#define INT32 DataType({ge::DT_INT32}).Format({ge::FORMAT_ND})

// y = x, by way of the workspace.
struct Stage : OpDef {
  explicit Stage(const char* name) : OpDef(name) {
    Input("x").INT32;
    Output("y").INT32;
    Attr("bytes").Int();
    Attr("mode").AttrType(OPTIONAL).String("plain");
    AICore().SetTiling(TileStage).AddConfig("ascend910b");
  }
};
OP_ADD(Stage);

// y starts at 5, and gets scale * sum(xs) + steps[0] + steps[1] + sum(extra) added.
struct SumLists : OpDef {
  explicit SumLists(const char* name) : OpDef(name) {
    Input("xs").ParamType(DYNAMIC).INT32.AutoContiguous();
    Input("scale").INT32.Scalar();
    Input("steps").DataType({ge::DT_INT64}).Format({ge::FORMAT_ND}).ValueDepend(REQUIRED);
    Output("y").INT32.InitValue(5);
    Attr("extra").AttrType(OPTIONAL).ListInt({100});
    Attr("large").AttrType(OPTIONAL).Version(2).Bool(false);
    AICore().SetTiling(TileSum).AddConfig("ascend910b");
  }
};
OP_ADD(SumLists);

// y gets the odd elements of x, which are then doubled in place.
struct TakeOdd : OpDef {
  explicit TakeOdd(const char* name) : OpDef(name) {
    Input("x").INT32.AutoContiguous();
    Output("x").INT32;
    Output("y").INT32.OutputShapeDependOnCompute();
    AICore().SetTiling(TilePlainly).AddConfig("ascend910b");
  }
};
OP_ADD(TakeOdd);

// The cube core writes the width of x's type.
struct Width : OpDef {
  explicit Width(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_INT32, ge::DT_INT16}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
    Output("y").DataType({ge::DT_INT32, ge::DT_INT32}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
    AICore().SetTiling(TilePlainly).AddConfig("ascend910b");
  }
};
OP_ADD(Width);

// Each of ys gets the first element of its own of xs, a * b, and the widths of their types.
struct Converted : OpDef {
  explicit Converted(const char* name) : OpDef(name) {
    Input("a").DataTypeList({ge::DT_INT64, ge::DT_INT16}).FormatList({ge::FORMAT_ND}).Scalar().To(ge::DT_INT16);
    Input("b").DataTypeList({ge::DT_INT64, ge::DT_INT32}).FormatList({ge::FORMAT_ND}).ScalarList().To("xs");
    Input("xs").ParamType(DYNAMIC).INT32;
    Input("later").ParamType(OPTIONAL).INT32.Version(2);
    Output("ys").ParamType(DYNAMIC).INT32;
    AICore().SetTiling(TilePlainly).AddConfig("ascend910b");
  }
};
OP_ADD(Converted);

struct Elsewhere : OpDef {
  explicit Elsewhere(const char* name) : OpDef(name) {
    Input("x").INT32;
    AICore().SetTiling(TilePlainly).AddConfig("ascend310p");
  }
};
OP_ADD(Elsewhere);

}  // namespace ops
