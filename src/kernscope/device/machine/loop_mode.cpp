#include "abi/loop_mode.h"

#include "machine/core.h"
#include "support/call_stacks.h"

namespace kernscope {
namespace {

struct LoopModes {
  LoopMode by_direction[2];
};

bool check_loop(const char* api, int number, const CopyLoop& loop, bool into_ub) {
  constexpr uint64_t kShortField = 1 << 21;
  constexpr uint64_t kLongField = uint64_t{1} << 40;
  const uint64_t in_ub = into_ub ? loop.target_stride : loop.source_stride;
  const uint64_t in_gm = into_ub ? loop.source_stride : loop.target_stride;
  if (loop.count >= kShortField) {
    bad_argument(api, "`loop%dSize` is %lu, and must be under %lu", number, loop.count, kShortField);
  } else if (loop.count > 1 && (in_ub >= kShortField || in_ub % kBlockBytes)) {
    bad_argument(api, "`loop%d%sStride` is %lu bytes of UB, and must be a multiple of %u under %lu", number,
                 into_ub ? "Dst" : "Src", in_ub, kBlockBytes, kShortField);
  } else if (loop.count > 1 && in_gm >= kLongField) {
    bad_argument(api, "`loop%d%sStride` is %lu, and must be under %lu", number, into_ub ? "Src" : "Dst", in_gm,
                 kLongField);
  }
  return loop.count < kShortField && (loop.count <= 1 || (in_ub < kShortField && in_gm < kLongField));
}

}  // namespace

LoopMode& loop_mode(bool into_ub) { return this_core().local<LoopModes>().by_direction[into_ub]; }

void set_loop_mode(const char* api, bool into_ub, const CopyLoop& inner, const CopyLoop& outer) {
  if (check_loop(api, 1, inner, into_ub) && check_loop(api, 2, outer, into_ub))
    loop_mode(into_ub) = {{inner, outer}, here(api)};
}

}  // namespace kernscope
