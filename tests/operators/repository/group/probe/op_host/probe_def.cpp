#include "register/op_def_registry.h"

namespace ops {

class Probe : public OpDef {
 public:
  explicit Probe(const char* name) : OpDef(name) {
    Input("parts").ParamType(DYNAMIC).DataTypeList({ge::DT_INT32}).FormatList({ge::FORMAT_ND});
    Input("weight").ParamType(OPTIONAL).DataType({ge::DT_FLOAT16, ge::DT_FLOAT16}).Format({ge::FORMAT_FRACTAL_NZ, ge::FORMAT_ND});
    Input("axes").ParamType(OPTIONAL).ValueDepend(OPTIONAL).DataTypeList({ge::DT_INT64}).FormatList({ge::FORMAT_ND});
    Output("y").DataTypeList({ge::DT_INT32}).FormatList({ge::FORMAT_ND}).InitValue({ScalarType::INT32, -5});
    Attr("ask").AttrType(OPTIONAL).String("");
    Attr("scale").AttrType(OPTIONAL).Int(10);
    Attr("races").AttrType(OPTIONAL).Bool(false);
    Attr("sizes").AttrType(OPTIONAL).ListInt({4, 5});
    AICore().AddConfig("ascend910b").AddConfig("ascend910_93");
  }
};
OP_ADD(Probe);

}  // namespace ops
