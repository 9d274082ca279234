// Stacks for threads. One thread after another runs on the same fiber, until one has to wait and keeps it.
#pragma once

#include "machine/unset_scalars.h"

namespace kernscope::simt {

// A stack that is not running, or is about to stop.
struct Context {
  void* stack_pointer = nullptr;
  uintptr_t top = 0;
  UnsetScalars* unset = nullptr;
  const void* bottom = nullptr;  // these are for AddressSanitizer
  size_t bytes = 0;
};

class Fiber {
 public:
  // From a pool that all cores share. Once it is switched to it calls `entry`, which must end with `leave`. Findings
  // show `caller` as the rest of its call stack.
  static Fiber& take(void (*entry)(), Site caller);
  // Gives the running fiber back to the pool.
  [[noreturn]] void leave(Context& to);

  Context context;

 private:
  Fiber();
  void write_caller(Site caller);
  static void start(Fiber* fiber);

  UnsetScalars unset_;
  void (*entry_)() = nullptr;
  uintptr_t base_ = 0;  // its own frames lie below this
  Site caller_ = 0;
};

// Returns when something switches back to `from`.
void switch_stacks(Context& from, Context& to);

}  // namespace kernscope::simt
