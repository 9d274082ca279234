// torch_npu's `OpCommand`, for a handler of the user's own. It runs at once, where torch_npu may queue it.
#pragma once

#include <functional>
#include <string>

#include "pytorch/streams.h"

// Bindings rely on torch_npu's headers for these.
using std::string;
using std::vector;

namespace at_npu::native {

using PROC_FUNC = std::function<int()>;

class OpCommand {
 public:
  OpCommand& Name(const std::string& name) {
    name_ = name;
    return *this;
  }
  OpCommand& SetCustomHandler(PROC_FUNC handler) {
    handler_ = std::move(handler);
    return *this;
  }
  OpCommand& Sync() {
    c10_npu::getCurrentNPUStream().synchronize();
    return *this;
  }
  void Run() { RunOpApi(name_, handler_); }

  static void RunOpApi(const std::string& name, const PROC_FUNC& handler, bool sync = false) {
    TORCH_CHECK(handler, "kernscope does not model the built-in operator ", name);
    const int status = handler();
    TORCH_CHECK(status == 0, name, " failed with the error code ", status);
    if (sync) c10_npu::getCurrentNPUStream().synchronize();
  }
  static void RunOpApiV2(const std::string& name, const PROC_FUNC& handler, bool sync = false) {
    RunOpApi(name, handler, sync);
  }

 private:
  std::string name_;
  PROC_FUNC handler_;
};

}  // namespace at_npu::native
