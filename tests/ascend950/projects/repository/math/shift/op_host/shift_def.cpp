#include "register/op_def_registry.h"

namespace ops {

class Shift : public OpDef {
 public:
  explicit Shift(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    OpAICoreConfig config;
    config.ExtendCfgInfo("opFile.value", "shift_apt");
    AICore().AddConfig("ascend950", config);
  }
};
OP_ADD(Shift);

}  // namespace ops
