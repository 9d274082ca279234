// Turns a crash or a silent endless loop in kernel code into a finding on its line.
#pragma once

#include <time.h>

#include <memory>
#include <string>

#include "support/basics.h"

namespace kernscope {

// A host thread says so from when it gives a block count until the kernel starts its launch.
void set_entering_kernel(bool entering);
[[noreturn]] void report_stray_pointer(Site site, const std::string& target);
[[noreturn]] void report_unfinished_launch();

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
