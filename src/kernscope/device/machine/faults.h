// Turns a crash or a silent endless loop in kernel code into a finding on its line.
#pragma once

#include <time.h>

#include <memory>
#include <string>

#include "kernscope/hardware.h"

namespace kernscope {

// Called by a host thread before it enters a kernel.
void prepare_for_faults();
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
