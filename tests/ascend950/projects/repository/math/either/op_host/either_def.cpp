#include "register/op_def_registry.h"

namespace ops {

class Either : public OpDef {
 public:
  explicit Either(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    AICore().AddConfig("ascend910b").AddConfig("ascend950");
  }
};
OP_ADD(Either);

}  // namespace ops
