// The function on registers that a core is running.
#pragma once

#include "frontends/reg/journal.h"
#include "machine/vector_function.h"

namespace kernscope::reg {

// The AR register. `Squeeze` adds to `squeezed`, and the store that follows it catches up.
struct SqueezeOffsets {
  uint64_t squeezed = 0;
  uint64_t stored = 0;
  bool cleared = false;  // in this block
};

class Function final : public VectorFunction {
 public:
  // `registers` are the core's when it was issued.
  Function(Core& core, const Issue& issue, const Registers& registers);
  ~Function() override;

  void raw_access(uint64_t pointer, uint64_t bytes, Mode mode, uint32_t alignment, bool is_volatile) override;
  void annotate(Finding& finding) const override;

  // Before each call or raw access.
  void take_step();

  Journal& journal;
  const uint64_t vector_mask[2];
  // The unaligned stores whose last bytes are still in their carry.
  std::vector<Site> unflushed;

 private:
  void judge_journal();
  void record_accesses();
};

extern constinit thread_local Function* running_function __attribute__((tls_model("initial-exec")));

[[noreturn]] void called_outside_a_function(const char* api);
// For a call that reads it.
SqueezeOffsets& offsets_for(const char* api);
void report_unflushed(Site store, Site next_store = 0);

inline Function& function_for(const char* api) {
  if (!running_function) called_outside_a_function(api);
  return *running_function;
}

}  // namespace kernscope::reg
