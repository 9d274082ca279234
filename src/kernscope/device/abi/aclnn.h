// What the functions that operators/aclnn/signatures.py generates call.
#pragma once

#include <initializer_list>

#include "abi/vendor/aclnn.h"

namespace kernscope::aclnn {

enum class Kind : uint8_t {
  Tensor,
  TensorList,
  Scalar,
  ScalarList,
  IntArray,
  FloatArray,
  BoolArray,
  Executor,
  Int,
  Float,
  Bool,
  String
};

struct Given {
  const char* name;  // in the operator's definition
  Kind kind;
  const void* value;  // a handle or a string as it is, and a number by its address
};

// `service` names the Python class that plans the call, and `origin` tells it where the operator is.
aclnnStatus prepare(const char* api, const char* service, const char* origin, std::initializer_list<Given> arguments,
                    uint64_t* workspace_bytes, aclOpExecutor** executor);
aclnnStatus execute(const char* api, void* workspace, uint64_t workspace_bytes, aclOpExecutor* executor,
                    aclrtStream stream);
[[noreturn]] void stop(const char* api, const char* reason, const char* help);

}  // namespace kernscope::aclnn
