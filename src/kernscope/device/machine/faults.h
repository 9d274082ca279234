// Turns a crash or a silent endless loop in kernel code into a finding on its line.
#pragma once

#include <time.h>

#include <memory>

namespace kernscope {

// Watches the calling core's thread for as long as it lives.
class FaultGuard {
 public:
  FaultGuard();
  ~FaultGuard();

 private:
  std::unique_ptr<char[]> signal_stack_;
  timer_t timer_{};
  bool timed_;
};

}  // namespace kernscope
