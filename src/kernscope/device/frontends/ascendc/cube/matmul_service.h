// How the cube core of a mixed kernel serves its vector cores' Matmul objects.
#pragma once

#include "abi/matmul.h"
#include "machine/core.h"

namespace kernscope::cube {

// Whether the results of this core's objects saturate. A vector core's follow the cube core, which ran the kernel as
// far as the registration.
bool products_saturate();
// The cube core answers this vector core with a cross-core flag.
void expect_answer(Core& core);

// Both vector cores may ask for the very same product. Their one cube core then writes the same bytes twice in turn,
// so the later request waits for the earlier one.
class SharedRequest {
 public:
  SharedRequest(const char* api, const MatmulState& state, const Output& output);
  void finish() const;

 private:
  const char* api_;
  uint64_t target_ = 0;  // 0 if nothing can be waiting for this request
  uint64_t key_ = 0;
};

}  // namespace kernscope::cube
