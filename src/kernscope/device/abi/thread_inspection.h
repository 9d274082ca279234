// What the gdb extension reads about the threads of each core. It is flat, so that no debug information is needed.
#pragma once

#include <cstdint>

namespace kernscope::simt {

enum class State : uint32_t { Waiting, Running, AtBarrier, AtWarpCall, Paused, Ended };

// 48 bytes. All but `state` are set only while the thread is parked, which is in the three states before `Ended`.
struct ThreadView {
  State state;
  uint32_t site;
  uint64_t pc;  // the registers of a frame of the runtime, from which its stack can be unwound
  uint64_t stack;
  uint64_t frame;
  uint64_t stack_top;
  uint64_t unused;
};

// 32 bytes.
struct BlockView {
  ThreadView* threads;  // by their numbers, with x varying fastest; null unless the core is running threads
  uint32_t count;
  uint32_t running;
  uint32_t extents[3];
  uint32_t unused;
};

inline constexpr uint32_t kMostCores = 128;

}  // namespace kernscope::simt

// By core.
extern "C" kernscope::simt::BlockView kernscope_threads[kernscope::simt::kMostCores];
