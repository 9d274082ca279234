// A call between its two halves: what it was given, and the launch that the operator's tiling asks for.
#pragma once

#include <map>

#include "host/aclnn/objects.h"
#include "support/channel.h"

namespace kernscope::aclnn {

struct Tensor {
  View view;  // as it was at the first call
  Object* object;
};

// One of the kernel's, before its workspace and its tiling data.
struct Parameter {
  enum class Strides : uint8_t { Refused, Packed, Ignored };

  std::string name;
  bool is_output, is_list, reports_shape;
  Strides strides;      // what becomes of a tensor that is not contiguous
  std::string initial;  // one element, which an output is filled with
  std::string values;   // for numbers that were given on the host
  std::vector<Tensor> tensors;
  bool in_signature;  // an input of a later version is not
};

struct Executor {
  const char* service;
  int64_t plan = 0;                                 // the service's number for it
  void (*entry)(void* const* arguments) = nullptr;  // null if there is nothing to launch
  uint64_t key = 0, blocks = 0, dynamic_ub = 0, workspace = 0, kernel_workspace = 0;
  bool takes_any_key = false;
  std::string tiling = {};
  std::vector<Parameter> parameters = {};
  bool repeatable = false;
};

// Those that are live, by their handles.
extern std::map<const void*, Executor>& executors;

// The service's answer also explains the findings that follow, until the next request.
std::string ask(const char* service, const char* request, Json record = {});

// False, after a finding, if the stream is not a live one.
bool launch(Site site, Executor& executor, void* workspace, aclrtStream stream);

}  // namespace kernscope::aclnn
