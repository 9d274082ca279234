#include "compute/copy.h"

namespace kernscope {

void copy_bytes(Values& to, uint64_t at, const Values& from, uint64_t first, uint64_t bytes) {
  if (bytes == 0) return;
  memmove(to.data() + at, from.data() + first, bytes);
  if (from.all_defined() && to.all_defined()) return;
  to.origins.resize(to.bytes());
  if (from.all_defined()) {
    std::fill_n(&to.origins[at], bytes, kDefined);
  } else {
    std::copy_n(&from.origins[first], bytes, &to.origins[at]);
  }
}

}  // namespace kernscope
