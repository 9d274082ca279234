// The parts that every architecture is made of.
#pragma once

#include "support/basics.h"

namespace kernscope {

enum class Space : uint8_t {
  None,
#define KERNSCOPE_SPACE(name) name,
#include "arch/spaces.def"
#undef KERNSCOPE_SPACE
  End
};
inline constexpr int kSpaces = static_cast<int>(Space::End);

enum class Pipe : uint8_t {
#define KERNSCOPE_PIPE(name) name,
#include "arch/pipes.def"
#undef KERNSCOPE_PIPE
  End
};
inline constexpr int kPipes = static_cast<int>(Pipe::End);

enum class CoreKind : uint8_t { Vector, Cube };

// The flags that one pipe sets and another waits for.
struct Event {
  Pipe source;
  Pipe target;
};

inline constexpr uint32_t kBlockBytes = 32;
inline constexpr uint32_t kBlocksPerRepeat = 8;
inline constexpr uint32_t kRepeatBytes = kBlockBytes * kBlocksPerRepeat;
inline constexpr uint32_t kCacheLineBytes = 64;
inline constexpr int kEventIds = 8;

}  // namespace kernscope
